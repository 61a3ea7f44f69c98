package vistac.linalg;

import java.util.stream.IntStream;
import vistac.array.Matrix;
import vistac.array.Shape;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Features;

/**
 * Z-scores columns. A NaN cell becomes 0, which fills it with its column's mean.
 *
 * @param root whether values are first replaced by their signed square roots
 * @param means one per column
 * @param deviations one per column: the population deviation, or 0 for a constant column, which is then always 0
 */
@SuppressWarnings("ArrayRecordComponent")
public record Standardizer(boolean root, float[] means, float[] deviations) {
    /** Rows whose sums one task takes. It is fixed, so that the thread count changes no sum. */
    private static final int ROWS_PER_TASK = 4096;

    /** Measures the columns on the given rows. NaN cells are left out. */
    public static Standardizer fit(Backend backend, Matrix x, int[] rows, boolean root) {
        // Sums are taken around a value of the column, so that a constant one gives exactly 0.
        float[] origin = new float[x.columns()];
        for (int j = 0; j < origin.length; j++) {
            origin[j] = Float.NaN;
            for (int i = 0; i < rows.length && Float.isNaN(origin[j]); i++) {
                origin[j] = transform(x.get(rows[i], j), root);
            }
        }
        Sums[] parts = new Sums[(rows.length + ROWS_PER_TASK - 1) / ROWS_PER_TASK];
        backend.onHostThreads(parts.length, part -> {
            Sums sums = new Sums(origin, root);
            for (int i = part * ROWS_PER_TASK; i < Math.min(rows.length, (part + 1L) * ROWS_PER_TASK); i++) {
                sums.add(x.blockOf(rows[i]), x.offsetOf(rows[i]));
            }
            parts[part] = sums;
        });
        Standardizer result = new Standardizer(root, new float[origin.length], new float[origin.length]);
        for (int j = 0; j < origin.length; j++) {
            double count = rows.length, sum = 0, squares = 0;
            for (Sums part : parts) {
                count -= part.missing[j];
                sum += part.gaps[j];
                squares += part.squares[j];
            }
            if (count > 0) {
                result.means[j] = (float) (origin[j] + sum / count);
                float deviation = (float) Math.sqrt(Math.max(0, squares - sum * sum / count) / count);
                result.deviations[j] = deviation < Float.MIN_NORMAL ? 0 : deviation;
            }
        }
        return result;
    }

    private static final class Sums {
        final float[] origin;
        final boolean root;
        final double[] gaps;
        final double[] squares;
        final int[] missing;

        Sums(float[] origin, boolean root) {
            this.origin = origin;
            this.root = root;
            gaps = new double[origin.length];
            squares = new double[origin.length];
            missing = new int[origin.length];
        }

        void add(float[] values, int at) {
            for (int j = 0; j < origin.length; j++) {
                double gap = (double) transform(values[at + j], root) - origin[j];
                if (Double.isNaN(gap)) {
                    missing[j]++;
                } else {
                    gaps[j] += gap;
                    squares[j] += gap * gap;
                }
            }
        }
    }

    private static float transform(float value, boolean root) {
        return root ? Features.signedRoot(value) : value;
    }

    public int width() {
        return means.length;
    }

    /** Writes one row's z-scores to {@code out}, from {@code outAt} on. */
    public void apply(Matrix x, int row, float[] out, int outAt) {
        float[] values = x.blockOf(row);
        int at = x.offsetOf(row);
        for (int j = 0; j < means.length; j++) {
            float value = transform(values[at + j], root);
            out[outAt + j] = Float.isNaN(value) || deviations[j] == 0 ? 0 : (value - means[j]) / deviations[j];
        }
    }

    /** These rows' z-scores for a back end's kernels, which compute them as they read. */
    public Features features(Backend backend, Matrix x, int[] rows) {
        Shape shape = Shape.of(1, width());
        Buffer scale = backend.allocate(shape);
        scale.write(IntStream.range(0, width())
                .mapToDouble(j -> deviations[j] == 0 ? 0 : 1.0 / deviations[j])
                .toArray());
        return new Features(backend.adopt(x), backend.indices(rows), root, backend.adopt(shape, means), scale);
    }
}
