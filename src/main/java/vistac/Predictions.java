package vistac;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import vistac.metrics.Scores;

/** A cluster or a group for each sample. Rows count from 0; clusters and groups count from 1. */
public final class Predictions {
    /** The number for a sample that has no view at all. */
    public static final int NONE = 0;

    private final Samples samples;
    private final boolean grouped;
    private final List<String> names;
    private final int[] numbers;
    private final float[] confidences;

    private final boolean[] novel;

    private Predictions(Samples samples, boolean grouped, List<String> names) {
        this.samples = samples;
        this.grouped = grouped;
        this.names = names;
        numbers = new int[samples.size()];
        confidences = new float[samples.size()];
        novel = new boolean[samples.size()];
    }

    static Predictions ofClusters(Samples samples, int clusters) {
        return new Predictions(
                samples,
                false,
                IntStream.rangeClosed(1, clusters).mapToObj(Integer::toString).toList());
    }

    static Predictions ofGroups(Samples samples, List<String> groups) {
        return new Predictions(samples, true, groups);
    }

    /** For the model, before it hands them out. */
    void set(int row, Ranking ranking, boolean isNovel) {
        numbers[row] = ranking.nearest();
        confidences[row] = ranking.confidence();
        novel[row] = isNovel;
    }

    /** The samples as the model took them. */
    public Samples samples() {
        return samples;
    }

    /** What the model gives: "cluster" or "group". */
    public String kind() {
        return grouped ? "group" : "cluster";
    }

    /** How many clusters or groups the model has. */
    public int choices() {
        return names.size();
    }

    public int[] numbers() {
        return numbers.clone();
    }

    public int number(int row) {
        return numbers[row];
    }

    /** The group's name or the cluster's number, as in {@code labels.csv}. It is empty for a sample with no view. */
    public String label(int row) {
        return numbers[row] == NONE ? "" : names.get(numbers[row] - 1);
    }

    /** From 0 to 1. It ranks rows; it is not the chance of being right. */
    public float confidence(int row) {
        return confidences[row];
    }

    /** Whether the row is unlike all that the model knows. It still gets the nearest cluster or group. */
    public boolean isNovel(int row) {
        return novel[row];
    }

    public int novelCount() {
        return samples.rowsWhere(this::isNovel).length;
    }

    /** Clusters are matched with the classes in the best way. A group must be the class's own name to be right. */
    public Scores score(Labels truth) {
        Scores matched =
                Scores.of(Arrays.stream(numbers).map(number -> number - 1).toArray(), truth.numbered());
        if (!grouped) {
            return matched;
        }
        List<String> expected = Grouping.spelledAs(names, truth.names());
        double right = IntStream.range(0, numbers.length)
                .filter(row -> !expected.get(row).isEmpty())
                .mapToDouble(row -> label(row).equals(expected.get(row)) ? 1 : 0)
                .average()
                .orElseThrow();
        return new Scores(right, matched.nmi(), matched.ari(), matched.purity(), matched.fScore());
    }
}
