package vistac.dmca;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import vistac.autodiff.Tensor;
import vistac.cluster.Neighbours;
import vistac.linalg.Dense;
import vistac.metrics.Quantile;

/** How far from every group a row of one view may lie before it is called novel. */
final class Familiarity {
    private static final int MOST_ROWS = 2048;
    private static final double FAMILIAR_SHARE = 0.99;
    private static final double LEAST_GAP = 0.01;

    private final Dense dense;
    private final Tensor rows;

    /** Takes the training rows' codes. */
    Familiarity(Dense dense, Tensor codes) {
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
     * familiar while it is no farther from its group than groups usually are from the next.
     */
    double usualGap(Tensor groups) {
        double ofRows = Quantile.of(gaps(Neighbours.of(dense, rows, groups, 1)), FAMILIAR_SHARE);
        double betweenGroups = Quantile.of(gaps(Neighbours.of(dense, evenSample(dense, groups), groups, 2)), 0.5);
        return Math.max(LEAST_GAP, Math.max(ofRows, Double.parseDouble(System.getProperty("f", "1")) * betweenGroups));
    }

    private static DoubleStream gaps(Neighbours near) {
        return IntStream.range(0, near.queries()).mapToDouble(row -> 1 - near.score(row, near.count() - 1));
    }
}
