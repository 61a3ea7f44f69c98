package vistac.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import vistac.Device;
import vistac.Engine;
import vistac.error.InputException;
import vistac.report.RunRecord;

/** The options that choose where to compute. */
final class EngineOptions {
    @Option(
            names = "--backend",
            paramLabel = "NAME",
            description = "auto (the default), cpu, cuda, cuda-tf32 or reference.")
    private Device device = Device.AUTO;

    @Option(names = "--threads", paramLabel = "N", description = "Threads to use; one per core by default.")
    private @Nullable Integer threads;

    Engine open() {
        if (threads != null && threads != 1 && device == Device.REFERENCE) {
            throw new InputException("--threads has no effect on the reference back end, which uses one");
        }
        if (threads != null) {
            Jvm.limitCommonPool(threads);
        }
        Jvm.loadVectorModule();
        return threads == null ? Engine.open(device) : Engine.open(device, threads);
    }

    void addTo(RunRecord record) {
        record.option("backend", device).option("threads", threads);
    }
}
