package vistac.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import vistac.ClusterModel;
import vistac.Dataset;
import vistac.Engine;
import vistac.Predictions;
import vistac.report.RunFolder;

@Command(
        name = "predict",
        description = "Gives new samples their clusters, from whichever views they have.",
        customSynopsis = "vistac predict MODEL VIEW... --out DIR [OPTIONS]",
        footer = "%nExample, from touch alone:%n  vistac predict run none touch.npy --out predicted")
final class PredictCommand implements Runnable {
    @Option(names = "--out", paramLabel = "DIR", required = true, description = "Folder for the results.")
    private Path out;

    @Option(names = "--labels", paramLabel = "REF", description = "True classes, used for scoring only.")
    private @Nullable String labels;

    @Mixin
    private ModelInput input;

    @Mixin
    private EngineOptions engineOptions;

    @Mixin
    private Console console;

    @Override
    public void run() {
        Job job = new Job("predict", console);
        engineOptions.addTo(job.record.option("out", out));
        try (Engine engine = engineOptions.open()) {
            ClusterModel model = input.load(engine);
            Dataset data = input.read(model, labels, job.record);
            RunFolder folder = RunFolder.forPredicting(out, data.files());
            job.record.engine(engine).inputs(data.files());
            Predictions predictions = model.predict(data.samples());
            job.report(predictions, data, model.settings().clusters());
            folder.write(predictions, job.record);
            job.finish(engine, out + ": labels.csv, mask.csv, run.json");
        }
    }
}
