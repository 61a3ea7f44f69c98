package vistac.linalg;

import java.util.Arrays;
import vistac.array.Shape;
import vistac.autodiff.Tensor;
import vistac.kernel.Buffer;
import vistac.plan.Plan;
import vistac.plan.Update;

/** Aᵀ B for two matrices that are read by rows, in whichever form is smaller: the product itself, or its factors. */
public final class CrossProduct {
    private static final int BATCH_ROWS = 4096;

    /** A matrix that gives any of its rows. */
    @FunctionalInterface
    public interface RowSource {
        Tensor rows(int[] positions);
    }

    private CrossProduct() {}

    /** The sum over i of row a[i] of A times row b[i] of B. Where both are one object, its rows are read once. */
    public static Operator of(Dense dense, RowSource first, int[] a, RowSource second, int[] b) {
        boolean square = first.equals(second) && Arrays.equals(a, b);
        long width = first.rows(Arrays.copyOf(a, 1)).columns();
        long otherWidth = second.rows(Arrays.copyOf(b, 1)).columns();
        if (a.length * (width + (square ? 0 : otherWidth)) <= width * otherWidth) {
            Tensor left = dense.evaluate(first.rows(a));
            return new Operator.Factored(left, square ? left : dense.evaluate(second.rows(b)));
        }
        Buffer total = dense.backend().allocate(Shape.of((int) width, (int) otherWidth));
        for (int from = 0; from < a.length; from += BATCH_ROWS) {
            int to = Math.min(a.length, from + BATCH_ROWS);
            Tensor left = first.rows(Arrays.copyOfRange(a, from, to));
            Tensor right = square ? left : second.rows(Arrays.copyOfRange(b, from, to));
            Plan.compile(dense.backend(), Update.accumulate(left.transposeTimes(right), total))
                    .run();
        }
        return new Operator.Whole(Tensor.of(total));
    }
}
