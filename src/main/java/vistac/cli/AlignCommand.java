package vistac.cli;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import vistac.AlignOptions;
import vistac.DatasetReader;
import vistac.Engine;
import vistac.error.InputException;

@Command(
        name = "align",
        description = "Finds a space that two views share, when only each row's group is known (DMCA).",
        customSynopsis = "vistac align VIEW VIEW (--groups REF REF | --paired) --out DIR [OPTIONS]",
        footer =
                "%nExample:%n  vistac align vision.npy touch.npy --groups vision-cloth.csv touch-cloth.csv --out shared")
final class AlignCommand implements Runnable {
    @Parameters(
            paramLabel = "VIEW",
            arity = "1..*",
            description = "FILE or FILE:NAME (.npy, .npz, .mat, .csv). The views may differ in their numbers of rows.")
    private List<String> views;

    @Option(
            names = "--groups",
            paramLabel = "REF",
            arity = "2",
            description = "For each view, its rows' groups: numbers or words.")
    private @Nullable List<String> groups;

    @Option(names = "--paired", description = "Row i of both views is the same sample: plain MCA.")
    private boolean paired;

    @Option(names = "--out", paramLabel = "DIR", required = true, description = "Folder for the results.")
    private Path out;

    @Option(
            names = "--dim",
            paramLabel = "Q",
            description =
                    "Axes of the shared space. Default: one fewer than the groups, from 2 to 128; 20 with --preset paper or --paired.")
    private @Nullable Integer dim;

    @Option(
            names = "--preset",
            paramLabel = "NAME",
            description = "paper: DMCA as published. The default conditions each view by its groups first.")
    private Preset preset = Preset.DEFAULT;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Seed of the SVD's start on wide views; it moves only the last digits. Default 0.")
    private long seed;

    @Mixin
    private InputOptions input;

    @Mixin
    private EngineOptions engineOptions;

    @Mixin
    private Console console;

    @Override
    public void run() {
        if (paired == (groups != null)) {
            throw new InputException(
                    "give either --groups REF REF, or --paired if row i of both views is the same sample");
        }
        AlignOptions preferred = preset == Preset.PAPER ? AlignOptions.paper() : AlignOptions.defaults();
        AlignOptions options = (dim == null ? preferred : preferred.withDim(dim)).withSeed(seed);
        Job job = new Job("align", console);
        job.record
                .option("preset", preset)
                .option("groups", groups)
                .option("paired", paired)
                .option("dim", dim)
                .option("seed", seed)
                .option("out", out);
        engineOptions.addTo(job.record);
        try (Engine engine = engineOptions.open()) {
            job.align(
                    engine,
                    groups == null
                            ? List.of(input.read(new DatasetReader(), views, job.record))
                            : input.readGrouped(views, groups, job.record),
                    options,
                    out);
        }
        job.print();
    }
}
