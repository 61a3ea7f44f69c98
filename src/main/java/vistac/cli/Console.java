package vistac.cli;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import vistac.io.Json;

/** What a command prints: results on standard output, progress on standard error. */
final class Console {
    /** For a number of steps that is not known in advance. */
    static final int UNKNOWN = -1;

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

    /** Runs a job that reports each of its steps. A terminal gets a bar, and a log gets a few lines. */
    <T> T withProgress(String step, int steps, Function<Runnable, T> job) {
        if (quiet || steps == 0) {
            return job.apply(() -> {});
        }
        if (!onTerminal()) {
            int every = steps == UNKNOWN ? LINES_OF_PROGRESS : Math.max(1, steps / LINES_OF_PROGRESS);
            AtomicInteger done = new AtomicInteger();
            return job.apply(() -> {
                if (done.incrementAndGet() % every == 0) {
                    command.commandLine()
                            .getErr()
                            .println(step + " " + done + (steps == UNKNOWN ? "" : " of " + steps));
                }
            });
        }
        try (ProgressBar bar = new ProgressBarBuilder()
                .setTaskName(step)
                .setInitialMax(steps)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(100)
                .setConsumer(new ConsoleProgressBarConsumer(System.err, BAR_WIDTH))
                .build()) {
            return job.apply(bar::step);
        }
    }

    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22
    private static boolean onTerminal() {
        return System.console() != null;
    }

    void print(List<String> summary, Supplier<Object> record) {
        if (json) {
            command.commandLine().getOut().println(Json.of(record.get()));
        } else if (!quiet) {
            summary.forEach(command.commandLine().getOut()::println);
        }
    }
}
