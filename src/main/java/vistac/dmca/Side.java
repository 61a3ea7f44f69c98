package vistac.dmca;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import vistac.array.Shape;
import vistac.autodiff.Tensor;
import vistac.kernel.Buffer;
import vistac.kernel.Features;
import vistac.linalg.CrossProduct;
import vistac.linalg.Dense;
import vistac.linalg.Standardizer;

/** One view as the alternation sees it: the matrix H, with a row per position of its layout. */
final class Side implements CrossProduct.RowSource {
    final GroupedRows layout;

    private final Dense dense;
    private final Features features;
    private final int[] storedRows;

    /** The z-scores of the rows, read in place. */
    Side(Dense dense, GroupedRows layout, Standardizer standardizer) {
        this(dense, layout, standardizer.features(dense.backend(), layout.values(), layout.rows()), layout.rows());
    }

    private Side(Dense dense, GroupedRows layout, Features features, int[] storedRows) {
        this.dense = dense;
        this.layout = layout;
        this.features = features;
        this.storedRows = storedRows;
    }

    int width() {
        return features.columns();
    }

    @Override
    public Tensor rows(int[] positions) {
        return Tensor.standardized(features.withRows(dense.backend()
                .indices(Arrays.stream(positions).map(i -> storedRows[i]).toArray())));
    }

    /** H·W. */
    Tensor times(Tensor weights) {
        return dense.evaluate(Tensor.projected(features, weights));
    }

    /** The side whose matrix is H·W. */
    Side mappedBy(Tensor weights) {
        return over(dense, layout, times(weights));
    }

    /** A side with these rows, one per position. */
    static Side over(Dense dense, GroupedRows layout, Tensor rows) {
        int[] all = IntStream.range(0, rows.rows()).toArray();
        Shape perColumn = Shape.of(1, rows.columns());
        Features plain = new Features(
                List.of(dense.evaluate(rows).buffer()),
                dense.backend().indices(all),
                false,
                dense.backend().allocate(perColumn),
                dense.evaluate(Tensor.filled(perColumn, 1)).buffer());
        return new Side(dense, layout, plain, all);
    }

    /** [groups, width], with zeros for an empty group. */
    Tensor groupMeans() {
        Buffer means = dense.backend().allocate(Shape.of(layout.groups(), width()));
        dense.backend()
                .groupMeans(features, dense.backend().indices(layout.starts()), means)
                .run();
        return Tensor.of(means);
    }
}
