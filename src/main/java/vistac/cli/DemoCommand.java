package vistac.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import vistac.AlignModel;
import vistac.AlignOptions;
import vistac.ClusterOptions;
import vistac.Dataset;
import vistac.Engine;
import vistac.Labels;
import vistac.Samples;
import vistac.View;
import vistac.experiment.SimulatedFabrics;
import vistac.metrics.Scores;

@Command(
        name = "demo",
        description = "Runs both methods on built-in simulated fabrics. It needs no data and no download.",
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
        SimulatedFabrics fabrics = SimulatedFabrics.generate(seed);
        Job clustering = job("cluster", out);
        try (Engine engine = engineOptions.open()) {
            Samples samples = Samples.of(View.of("vision", fabrics.vision()), View.of("touch", fabrics.touch()));
            String note = "the data is simulated (" + SimulatedFabrics.FABRICS
                    + " fabrics), so the scores say nothing about real sensors";
            clustering.record.option("drop", MISSING_RATE);
            clustering.cluster(
                    engine,
                    dataset(samples.withDropped(MISSING_RATE, seed), fabrics.fabrics(), List.of(note)),
                    ClusterOptions.defaults(SimulatedFabrics.FABRICS).withSeed(seed),
                    out);
            Job alignment = align(engine, fabrics);
            print(clustering, alignment);
        }
    }

    /** Vision has the first third of the samples and touch the second. The last third is the test. */
    private Job align(Engine engine, SimulatedFabrics fabrics) {
        Path folder = out.resolve("align");
        Job job = job("align", folder);
        SimulatedFabrics seen = fabrics.third(0), felt = fabrics.third(1), test = fabrics.third(2);
        List<Dataset> data = List.of(
                dataset(Samples.of(View.of("vision", seen.vision())), seen.fabrics(), List.of()),
                dataset(Samples.of(View.of("touch", felt.touch())), felt.fabrics(), List.of()));
        AlignModel model = job.align(engine, data, AlignOptions.defaults().withSeed(seed), folder)
                .model();
        Scores scores = model.against(1)
                .predict(Samples.of(View.none(), View.of("touch", test.touch())))
                .score(test.fabrics());
        job.summary.add(
                "Test",
                Summary.percent(scores.acc())
                        + " of new touches were matched with the right fabric as vision knows it");
        return job;
    }

    private void print(Job clustering, Job alignment) {
        List<String> lines = new ArrayList<>(List.of("Clustering, where some samples lack a sense (GPVTF)"));
        lines.addAll(clustering.summary.lines());
        lines.addAll(List.of("", "A shared space, from rows that are not paired (DMCA)"));
        lines.addAll(alignment.summary.lines());
        Map<String, Object> record = clustering.record.toMap();
        record.put("align", alignment.record.toMap());
        console.print(lines, () -> record);
    }

    private Job job(String method, Path folder) {
        Job job = new Job("demo", console);
        engineOptions.addTo(
                job.record.option("method", method).option("seed", seed).option("out", folder));
        return job;
    }

    private static Dataset dataset(Samples samples, Labels fabrics, List<String> notes) {
        return new Dataset(samples, Optional.of(fabrics), List.of(), notes);
    }
}
