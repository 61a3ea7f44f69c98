package vistac.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import vistac.Device;
import vistac.error.InputException;
import vistac.io.Json;
import vistac.kernel.audit.KernelCheck;

@Command(
        name = "audit",
        description =
                "Checks every kernel against its float64 definition, on each back end that works here. Exits 1 if one is off.",
        footer = "%nExample:%n  vistac audit --backend cuda")
final class AuditCommand implements Callable<Integer> {
    private static final List<Device> AUDITED = List.of(Device.CPU, Device.CUDA, Device.CUDA_TF32);

    @Spec
    private CommandSpec spec;

    @Option(names = "--backend", paramLabel = "NAME", description = "Check only this one: cpu, cuda or cuda-tf32.")
    private @Nullable Device only;

    @Option(names = "--json", description = "Print the table as JSON.")
    private boolean json;

    private final Map<Device, List<KernelCheck>> checks = new LinkedHashMap<>();
    private final List<String> skipped = new ArrayList<>();

    @Override
    public Integer call() {
        if (only != null && !AUDITED.contains(only)) {
            throw new InputException("audit compares cpu, cuda or cuda-tf32 with the reference, not " + only);
        }
        Jvm.loadVectorModule();
        for (Device device : only == null ? AUDITED : List.of(only)) {
            try {
                checks.put(device, device.audit());
            } catch (InputException unavailable) {
                if (only != null) {
                    throw unavailable;
                }
                skipped.add(String.valueOf(unavailable.getMessage()));
            }
        }
        long failed = checks.values().stream()
                .flatMap(List::stream)
                .filter(check -> !check.passed())
                .count();
        (json ? List.of(asJson(failed)) : asTable(failed))
                .forEach(spec.commandLine().getOut()::println);
        return failed == 0 ? 0 : 1;
    }

    private List<String> asTable(long failed) {
        List<KernelCheck> cases = checks.values().iterator().next();
        List<String> lines = new ArrayList<>(List.of("Largest error, as a share of the output's largest value"));
        lines.add(row("kernel", Device::toString));
        for (int i = 0; i < cases.size(); i++) {
            int index = i;
            lines.add(row(cases.get(i).name(), device -> {
                KernelCheck check = of(device).get(index);
                return number(check.error()) + (check.passed() ? "" : " FAILED");
            }));
        }
        lines.add(row("tolerance", device -> number(of(device).get(0).tolerance())));
        skipped.forEach(reason -> lines.add("Skipped: " + reason));
        lines.add(failed == 0 ? "All " + cases.size() * checks.size() + " checks passed." : failed + " failed.");
        return lines;
    }

    private List<KernelCheck> of(Device device) {
        return Objects.requireNonNull(checks.get(device));
    }

    private String row(String name, Function<Device, String> cell) {
        return checks.keySet().stream()
                .map(device -> String.format("%-16s", cell.apply(device)))
                .collect(Collectors.joining("", String.format("%-24s", name), ""))
                .stripTrailing();
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, "%.1e", value);
    }

    private String asJson(long failed) {
        List<Map<String, Object>> rows = new ArrayList<>();
        checks.forEach((device, list) -> list.forEach(check -> rows.add(new TreeMap<>(Map.of(
                "backend", device.toString(),
                "kernel", check.name(),
                "error", check.error(),
                "tolerance", check.tolerance(),
                "passed", check.passed())))));
        return Json.of(new TreeMap<>(Map.of("checks", rows, "skipped", skipped, "failed", failed)));
    }
}
