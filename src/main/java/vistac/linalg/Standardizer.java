package vistac.linalg;

import java.util.Arrays;
import vistac.array.Matrix;

/**
 * Z-scores columns. A NaN cell becomes 0, which fills it with its column's mean.
 *
 * @param means one per column
 * @param deviations one per column: the population deviation, or 0 for a constant column, which is then always 0
 */
@SuppressWarnings("ArrayRecordComponent")
public record Standardizer(float[] means, float[] deviations) {
    /** Measures the columns on the given rows. NaN cells are left out. */
    public static Standardizer fit(Matrix x, int[] rows) {
        int width = x.columns();
        // Sums are taken around a value of the column, so that a constant one gives exactly 0.
        float[] origin = new float[width];
        Arrays.fill(origin, Float.NaN);
        double[] sums = new double[width];
        double[] squares = new double[width];
        int[] counts = new int[width];
        for (int row : rows) {
            addRow(x.blockOf(row), x.offsetOf(row), origin, sums, squares, counts);
        }
        float[] means = new float[width];
        float[] deviations = new float[width];
        for (int j = 0; j < width; j++) {
            if (counts[j] > 0) {
                double shift = sums[j] / counts[j];
                means[j] = (float) (origin[j] + shift);
                deviations[j] = (float) Math.sqrt(Math.max(0, squares[j] / counts[j] - shift * shift));
            }
        }
        return new Standardizer(means, deviations);
    }

    private static void addRow(float[] values, int at, float[] origin, double[] sums, double[] squares, int[] counts) {
        for (int j = 0; j < origin.length; j++) {
            float value = values[at + j];
            if (!Float.isNaN(value)) {
                if (counts[j]++ == 0) {
                    origin[j] = value;
                }
                double gap = (double) value - origin[j];
                sums[j] += gap;
                squares[j] += gap * gap;
            }
        }
    }

    public int width() {
        return means.length;
    }

    /** Writes one row's z-scores to {@code out}, from {@code outAt} on. */
    public void apply(Matrix x, int row, float[] out, int outAt) {
        float[] values = x.blockOf(row);
        int at = x.offsetOf(row);
        for (int j = 0; j < means.length; j++) {
            float value = values[at + j];
            out[outAt + j] = Float.isNaN(value) || deviations[j] == 0 ? 0 : (value - means[j]) / deviations[j];
        }
    }
}
