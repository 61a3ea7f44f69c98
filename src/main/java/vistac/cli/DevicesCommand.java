package vistac.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import vistac.Device;
import vistac.Engine;
import vistac.io.Json;

@Command(
        name = "devices",
        description = "Lists the back ends that work here, and why the others do not.",
        footer = "%nExample:%n  vistac devices")
final class DevicesCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Option(names = "--json", description = "Print the list as JSON.")
    private boolean json;

    @Override
    public void run() {
        Jvm.loadVectorModule();
        Map<String, String> devices = new LinkedHashMap<>();
        for (Device device : Device.values()) {
            devices.put(
                    device.toString(),
                    device.obstacle().map(reason -> "not available: " + reason).orElseGet(() -> describe(device)));
        }
        Summary summary = new Summary();
        devices.forEach(summary::add);
        (json ? List.of(Json.of(devices)) : summary.lines())
                .forEach(spec.commandLine().getOut()::println);
    }

    private static String describe(Device device) {
        try (Engine engine = Engine.open(device)) {
            return device == Device.AUTO ? "chooses " + engine.backend() : engine.description();
        }
    }
}
