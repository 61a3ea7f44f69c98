package vistac.cli;

import java.nio.file.Path;
import vistac.ClusterOptions;
import vistac.Clustering;
import vistac.Dataset;
import vistac.Engine;
import vistac.Predictions;
import vistac.Samples;
import vistac.gpvtf.Setting;
import vistac.gpvtf.Settings;
import vistac.report.RunFolder;
import vistac.report.RunRecord;

/** One command's record and summary, which tell the same things to a program and to a person. */
final class Job {
    final RunRecord record;
    final Summary summary = new Summary();

    private final Console console;

    Job(String command, Console console) {
        this.console = console;
        record = new RunRecord(command);
    }

    /** Fits a model and writes its run. */
    void cluster(Engine engine, Dataset data, ClusterOptions options, Path out) {
        Settings settings = options.settings();
        RunFolder folder = RunFolder.forFitting(out, data.files());
        record.inputs(data.files()).settings(settings);
        Clustering clustering = console.withProgress(
                settings.count(Setting.EPOCHS), progress -> engine.cluster(data.samples(), options, progress));
        report(clustering.predictions(), data, settings.clusters());
        folder.write(clustering, record.engine(engine).epochs(clustering.epochs()));
        finish(engine, out + ": labels.csv, mask.csv, model.safetensors, run.json");
    }

    void report(Samples samples, Dataset data) {
        record.samples(samples, data.notes());
        summary.samples(samples, data.notes());
    }

    void report(Predictions predictions, Dataset data, int k) {
        report(predictions.samples(), data);
        summary.clusters(predictions, k);
        data.labels().map(predictions::score).ifPresent(scores -> {
            record.scores(scores);
            summary.scores(scores);
        });
    }

    void finish(Engine engine, String written) {
        console.finish(summary.done(engine, record, written), record);
    }
}
