package vistac.linalg;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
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
            sums.add(x, Arrays.copyOfRange(rows, part * ROWS_PER_TASK, (int)
                    Math.min(rows.length, (part + 1L) * ROWS_PER_TASK)));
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

    /** Counts and rectified features have none, and a square root evens out their spread. */
    public static boolean hasNoNegativeValue(Backend backend, Matrix x, int[] rows) {
        AtomicBoolean found = new AtomicBoolean();
        backend.onHostThreads((rows.length + ROWS_PER_TASK - 1) / ROWS_PER_TASK, part -> {
            for (int i = part * ROWS_PER_TASK; i < rows.length && i / ROWS_PER_TASK == part && !found.get(); i++) {
                if (anyNegative(x.blockOf(rows[i]), x.offsetOf(rows[i]), x.columns())) {
                    found.set(true);
                }
            }
        });
        return !found.get();
    }

    private static boolean anyNegative(float[] x, int at, int count) {
        for (int i = at; i < at + count; i++) {
            if (x[i] < 0) {
                return true;
            }
        }
        return false;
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

        /** Four rows at a time where it can, which spares most of the reads and writes of the sums. */
        void add(Matrix x, int[] rows) {
            int i = 0;
            for (; i + 4 <= rows.length; i += 4) {
                addFour(x, rows, i);
            }
            for (; i < rows.length; i++) {
                for (int j = 0; j < origin.length; j++) {
                    add(j, gap(x.get(rows[i], j), j));
                }
            }
        }

        private void addFour(Matrix x, int[] rows, int i) {
            float[] w = x.blockOf(rows[i]),
                    v = x.blockOf(rows[i + 1]),
                    y = x.blockOf(rows[i + 2]),
                    z = x.blockOf(rows[i + 3]);
            int wAt = x.offsetOf(rows[i]),
                    vAt = x.offsetOf(rows[i + 1]),
                    yAt = x.offsetOf(rows[i + 2]),
                    zAt = x.offsetOf(rows[i + 3]);
            for (int j = 0; j < origin.length; j++) {
                double a = gap(w[wAt + j], j), b = gap(v[vAt + j], j), c = gap(y[yAt + j], j), d = gap(z[zAt + j], j);
                double sum = (a + b) + (c + d);
                if (Double.isNaN(sum)) {
                    add(j, a);
                    add(j, b);
                    add(j, c);
                    add(j, d);
                } else {
                    gaps[j] += sum;
                    squares[j] += (a * a + b * b) + (c * c + d * d);
                }
            }
        }

        private double gap(float value, int j) {
            return (double) transform(value, root) - origin[j];
        }

        private void add(int j, double gap) {
            if (Double.isNaN(gap)) {
                missing[j]++;
            } else {
                gaps[j] += gap;
                squares[j] += gap * gap;
            }
        }
    }

    private static float transform(float value, boolean root) {
        return root ? Features.signedRoot(value) : value;
    }

    public int width() {
        return means.length;
    }

    public boolean ignoresEveryColumn() {
        return IntStream.range(0, width()).allMatch(j -> deviations[j] == 0);
    }

    /** Writes one row's z-scores to {@code out}, from {@code outAt} on. */
    public void apply(Matrix x, int row, float[] out, int outAt) {
        float[] values = x.blockOf(row);
        int at = x.offsetOf(row);
        for (int j = 0; j < means.length; j++) {
            out[outAt + j] = score(values[at + j], j);
        }
    }

    /** The z-score of a value in column j. */
    public float score(float raw, int j) {
        float value = transform(raw, root);
        return Float.isNaN(value) || deviations[j] == 0 ? 0 : (value - means[j]) / deviations[j];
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
