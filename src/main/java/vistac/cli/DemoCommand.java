package vistac.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import vistac.ClusterOptions;
import vistac.Dataset;
import vistac.Engine;
import vistac.Samples;
import vistac.View;
import vistac.experiment.SimulatedFabrics;

@Command(
        name = "demo",
        description = "Clusters built-in simulated fabrics. It needs no data and no download.",
        footer = "%nExample:%n  vistac demo --out vistac-demo")
final class DemoCommand implements Runnable {
    private static final double MISSING_RATE = 0.1;

    @Option(names = "--out", paramLabel = "DIR", description = "Folder for the results. Default vistac-demo.")
    private Path out = Path.of("vistac-demo");

    @Option(names = "--seed", paramLabel = "N", description = "Seed of the data and of training. Default 0.")
    private long seed;

    @Mixin
    private EngineOptions engineOptions;

    @Mixin
    private Console console;

    @Override
    public void run() {
        Job job = new Job("demo", console);
        engineOptions.addTo(job.record.option("drop", MISSING_RATE).option("out", out));
        try (Engine engine = engineOptions.open()) {
            SimulatedFabrics fabrics = SimulatedFabrics.generate(seed);
            Samples samples = Samples.of(View.of("vision", fabrics.vision()), View.of("touch", fabrics.touch()))
                    .withDropped(MISSING_RATE, seed);
            String note = "the data is simulated (" + SimulatedFabrics.FABRICS
                    + " fabrics), so the scores say nothing about real sensors";
            Dataset data = new Dataset(samples, Optional.of(fabrics.fabrics()), List.of(), List.of(note));
            job.cluster(
                    engine,
                    data,
                    ClusterOptions.defaults(SimulatedFabrics.FABRICS).withSeed(seed),
                    out);
        }
    }
}
