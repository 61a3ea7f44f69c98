package vistac.cli;

import java.util.function.Consumer;
import java.util.function.Function;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import vistac.gpvtf.Epoch;
import vistac.report.RunRecord;

/** What a command prints: results on standard output, progress on standard error. */
final class Console {
    private static final int BAR_WIDTH = 72;
    private static final int LINES_OF_PROGRESS = 5;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print no progress and no summary.")
    private boolean quiet;

    @Option(names = "--json", description = "Print the summary as JSON.")
    private boolean json;

    /** Runs a job that reports its epochs. A terminal gets a bar, and a log gets a few lines. */
    <T> T withProgress(int epochs, Function<Consumer<Epoch>, T> job) {
        if (quiet || epochs == 0) {
            return job.apply(epoch -> {});
        }
        if (!onTerminal()) {
            int every = Math.max(1, epochs / LINES_OF_PROGRESS);
            return job.apply(epoch -> {
                if (epoch.number() % every == 0) {
                    command.commandLine().getErr().println("epoch " + epoch.number() + " of " + epochs);
                }
            });
        }
        try (ProgressBar bar = new ProgressBarBuilder()
                .setTaskName("Epochs")
                .setInitialMax(epochs)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(100)
                .setConsumer(new ConsoleProgressBarConsumer(System.err, BAR_WIDTH))
                .build()) {
            return job.apply(epoch -> bar.step());
        }
    }

    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22
    private static boolean onTerminal() {
        return System.console() != null;
    }

    void finish(Summary summary, RunRecord record) {
        if (json) {
            command.commandLine().getOut().println(record.toJson());
        } else if (!quiet) {
            summary.lines().forEach(command.commandLine().getOut()::println);
        }
    }
}
