package vistac.cluster;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import vistac.autodiff.Tensor;
import vistac.linalg.Dense;
import vistac.metrics.Quantile;

/** How far from every group or cluster a row of one view may lie before it is called novel. */
public final class Familiarity {
    /** The share of training rows that a model does not call novel. */
    public static final double FAMILIAR_SHARE = 0.99;

    private static final int MOST_ROWS = 2048;

    private static final double SHARE_OF_THE_WAY = 0.7;
    private static final double LEAST_GAP = 0.01;

    private final Dense dense;
    private final Tensor rows;

    /** Takes the training rows' codes. */
    public Familiarity(Dense dense, Tensor codes) {
        this.dense = dense;
        rows = evenSample(dense, codes);
    }

    private static Tensor evenSample(Dense dense, Tensor x) {
        int count = Math.min(MOST_ROWS, x.rows());
        return dense.evaluate(dense.select(
                        x,
                        IntStream.range(0, count)
                                .map(i -> (int) ((long) i * x.rows() / count))
                                .toArray())
                .unitRows());
    }

    /**
     * A cosine distance. The training rows alone would set it too low, because the space was fitted to them. So a row is also
     * familiar until it is most of the way as far from its group as groups usually are from the next.
     */
    public double usualGap(Tensor groups) {
        double ofRows = Quantile.of(gaps(Neighbours.of(dense, rows, groups, 1)), FAMILIAR_SHARE);
        double betweenGroups = Quantile.of(gaps(Neighbours.of(dense, evenSample(dense, groups), groups, 2)), 0.5);
        return Math.max(LEAST_GAP, Math.max(ofRows, SHARE_OF_THE_WAY * betweenGroups));
    }

    private static DoubleStream gaps(Neighbours near) {
        return IntStream.range(0, near.queries()).mapToDouble(row -> 1 - near.score(row, near.count() - 1));
    }
}
