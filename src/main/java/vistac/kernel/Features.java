package vistac.kernel;

import java.util.List;
import vistac.array.Shape;

/**
 * Some rows of a data set, standardised as they are read, so that no copy of the set is needed. A value x in column j
 * becomes (f(x) − mean[j]) · scale[j], and NaN becomes 0.
 *
 * @param blocks the data set; every block but the last has the same number of rows
 * @param root whether f is the signed square root; otherwise f(x) = x
 * @param mean [1, columns]
 * @param scale [1, columns]
 */
public record Features(List<Buffer> blocks, Indices rows, boolean root, Buffer mean, Buffer scale) {
    public static float signedRoot(float x) {
        return Math.copySign((float) Math.sqrt(Math.abs(x)), x);
    }

    public Shape shape() {
        return Shape.of(rows.length(), columns());
    }

    public int columns() {
        return mean.columns();
    }

    public Features withRows(Indices others) {
        return new Features(blocks, others, root, mean, scale);
    }
}
