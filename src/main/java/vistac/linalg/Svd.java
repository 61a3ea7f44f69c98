package vistac.linalg;

import vistac.autodiff.Tensor;

/**
 * Leading singular triples, largest first: A · right = left · diag(values).
 *
 * @param left [A's rows, count], with orthonormal columns
 * @param right [A's columns, count], with orthonormal columns
 */
@SuppressWarnings("ArrayRecordComponent")
public record Svd(Tensor left, double[] values, Tensor right) {
    public int count() {
        return values.length;
    }

    Svd transposed() {
        return new Svd(right, values, left);
    }
}
