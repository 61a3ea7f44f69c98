package vistac.warm;

import java.util.stream.IntStream;
import vistac.autodiff.Tensor;
import vistac.linalg.Dense;

/**
 * One view of the samples.
 *
 * @param values stored, with a row of zeros for a sample that lacks it
 */
@SuppressWarnings("ArrayRecordComponent")
public record MaskedView(Tensor values, boolean[] has) {
    /** Clears the absent rows. */
    public static MaskedView of(Dense dense, Tensor values, boolean[] has) {
        return new MaskedView(dense.evaluate(dense.scaleRows(values, row -> has[row] ? 1 : 0)), has);
    }

    public int[] present() {
        return IntStream.range(0, has.length).filter(row -> has[row]).toArray();
    }

    int[] absent() {
        return IntStream.range(0, has.length).filter(row -> !has[row]).toArray();
    }

    /** Mapped, with each row of length 1. */
    MaskedView directions(Dense dense, Tensor map) {
        return new MaskedView(dense.evaluate(values.matMul(map).unitRows()), has);
    }
}
