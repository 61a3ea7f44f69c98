package vistac.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import vistac.Engine;
import vistac.Predictions;
import vistac.Samples;
import vistac.View;
import vistac.metrics.Scores;
import vistac.report.RunRecord;

/** The few lines that a command ends with. */
final class Summary {
    private final List<String> lines = new ArrayList<>();

    List<String> lines() {
        return lines;
    }

    Summary add(String topic, String text) {
        lines.add((topic + " ".repeat(Math.max(1, 10 - topic.length())) + text).replaceAll("\\p{Cc}", " "));
        return this;
    }

    Summary samples(Samples samples, List<String> notes) {
        long empty = IntStream.range(0, samples.size())
                .filter(row -> samples.viewCount(row) == 0)
                .count();
        add("Samples", samples.size() + (empty == 0 ? "" : ", of which " + empty + " have no view and get no result"));
        for (int index = 0; index < samples.views().size(); index++) {
            add("View " + (index + 1), describe(samples, index));
        }
        notes.forEach(note -> add("Note", note));
        return this;
    }

    private static String describe(Samples samples, int index) {
        View view = samples.views().get(index);
        if (view.isNone()) {
            return "none";
        }
        StringJoiner absent = new StringJoiner(", ", "; absent: ", "").setEmptyValue("");
        samples.presenceCounts(index).forEach((presence, count) -> {
            switch (presence) {
                case NAN_ROW -> absent.add(count + " empty or NaN");
                case MASKED -> absent.add(count + " by the mask");
                case ZERO_ROW -> absent.add(count + " all zeros");
                case DROPPED -> absent.add(count + " dropped");
                case PRESENT, NOT_GIVEN -> {}
            }
        });
        long filled = samples.filledCells(index);
        return view.name() + ", " + view.rows() + " x " + view.columns() + absent
                + (filled == 0 ? "" : "; " + filled + " empty cells filled with their column's mean");
    }

    Summary clusters(Predictions predictions, int k) {
        IntSummaryStatistics sizes = Arrays.stream(predictions.clusters())
                .filter(cluster -> cluster != Predictions.NONE)
                .boxed()
                .collect(Collectors.groupingBy(cluster -> cluster, Collectors.counting()))
                .values()
                .stream()
                .mapToInt(Long::intValue)
                .summaryStatistics();
        String used = sizes.getCount() == k ? Integer.toString(k) : sizes.getCount() + " of the " + k;
        return add(
                "Clusters",
                sizes.getCount() == 0
                        ? used
                        : used + ", with " + sizes.getMin() + " to " + sizes.getMax() + " samples each");
    }

    Summary scores(Scores scores) {
        return add(
                "Scores",
                String.format(
                        Locale.ROOT,
                        "ACC %.1f%%, NMI %.1f%%, ARI %.1f%%",
                        100 * scores.acc(),
                        100 * scores.nmi(),
                        100 * scores.ari()));
    }

    Summary done(Engine engine, RunRecord record, String written) {
        add(
                "Time",
                String.format(
                        Locale.ROOT, "%.1f s on %s (%s)", record.seconds(), engine.backend(), engine.description()));
        return add("Wrote", written);
    }
}
