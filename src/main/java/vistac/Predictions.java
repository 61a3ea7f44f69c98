package vistac;

import java.util.Arrays;
import vistac.metrics.Scores;

/** A cluster for each sample. Rows count from 0; clusters count from 1, as in {@code labels.csv}. */
public final class Predictions {
    /** The cluster of a sample that has no view at all. */
    public static final int NONE = 0;

    private final Samples samples;
    private final int[] clusters;
    private final float[] confidences;

    Predictions(Samples samples, int[] clusters, float[] confidences) {
        this.samples = samples;
        this.clusters = clusters;
        this.confidences = confidences;
    }

    /** The samples as the model took them. */
    public Samples samples() {
        return samples;
    }

    public int[] clusters() {
        return clusters.clone();
    }

    public int cluster(int row) {
        return clusters[row];
    }

    /** The soft assignment q³ to the chosen cluster, from 0 to 1. It ranks rows; it is not the chance of being right. */
    public float confidence(int row) {
        return confidences[row];
    }

    public Scores score(Labels truth) {
        return Scores.of(Arrays.stream(clusters).map(cluster -> cluster - 1).toArray(), truth.numbered());
    }
}
