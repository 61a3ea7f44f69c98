package vistac.warm;

import java.util.stream.IntStream;
import vistac.autodiff.Tensor;
import vistac.cluster.Graph;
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

    /** ⟨Z, PˢZ⟩ / ⟨Z, Z⟩ for the centred rows Z: how much of them s steps of a walk among the present rows leave. It is at least 0. */
    double keptBy(Dense dense, Graph walk, int steps) {
        Tensor mean = dense.meanRow(dense.select(values, present()));
        Tensor z = of(dense, values.minusRow(mean), has).values;
        Tensor walked = z;
        for (int step = 0; step < steps; step++) {
            walked = walk.times(walked);
        }
        double kept = dense.dot(z, walked);
        return kept > 0 ? kept / dense.dot(z, z) : 0;
    }

    /** The same, among the rows that the other has too. */
    MaskedView sharedWith(MaskedView other) {
        boolean[] both = has.clone();
        IntStream.range(0, both.length).forEach(row -> both[row] &= other.has[row]);
        return new MaskedView(values, both);
    }

    /** Mapped, with each row of length 1. */
    MaskedView directions(Dense dense, Tensor map) {
        return new MaskedView(dense.evaluate(values.matMul(map).unitRows()), has);
    }
}
