package vistac.cli;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import vistac.DatasetReader;
import vistac.Labels;
import vistac.metrics.Scores;

@Command(
        name = "score",
        description = "Rates any tool's clustering against the true classes.",
        customSynopsis = "vistac score CLUSTERS --labels REF",
        footer = "%nExample:%n  vistac score run/labels.csv --labels data.npz:object")
final class ScoreCommand implements Runnable {
    private static final String NOISE = "-1";

    @Parameters(
            paramLabel = "CLUSTERS",
            description = "A cluster per row. An empty cell, or -1 among numbers from 0, is a row with no cluster.")
    private String clusters;

    @Option(names = "--labels", paramLabel = "REF", required = true, description = "True classes.")
    private String labels;

    @Mixin
    private Console console;

    @Override
    public void run() {
        List<Labels> both = new DatasetReader().readLabels(List.of(labels, clusters));
        List<String> given = both.get(1).names();
        boolean marksNoise = given.contains("0"); // as scikit-learn does; two clusters may also be called -1 and 1
        List<String> names = given.stream()
                .map(name -> marksNoise && name.equals(NOISE) ? "" : name)
                .toList();
        Scores scores = new Labels(names).score(both.get(0));
        int without = Collections.frequency(names, "");
        Summary summary = new Summary()
                .add(
                        "Samples",
                        names.size()
                                + (without == 0 ? "" : ", of which " + without + " have no cluster and count as wrong"))
                .scores(scores)
                .add(
                        "",
                        "purity " + Summary.percent(scores.purity()) + ", F-score " + Summary.percent(scores.fScore()));
        console.print(
                summary.lines(),
                () -> new TreeMap<>(Map.of(
                        "samples", names.size(), "samples_with_no_cluster", without, "metrics", scores.byName())));
    }
}
