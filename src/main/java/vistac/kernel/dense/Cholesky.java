package vistac.kernel.dense;

import java.util.Arrays;
import java.util.Optional;

/** The Cholesky factor G = Rᵀ R of a small float64 matrix. */
public final class Cholesky {
    private Cholesky() {}

    /** R⁻¹, row-major, or nothing if G is not positive definite. */
    public static Optional<double[]> inverseFactor(double[][] gram) {
        int n = gram.length;
        // Eliminating in [G | I] leaves [R | R⁻ᵀ].
        double[][] rows = new double[n][];
        double[] inverse = new double[n * n];
        for (int i = 0; i < n; i++) {
            double[] row = Arrays.copyOf(gram[i], 2 * n);
            row[n + i] = 1;
            for (int k = 0; k < i; k++) {
                Vectors.addScaled(-rows[k][i], rows[k], row, i);
            }
            if (!(row[i] > 0)) {
                return Optional.empty();
            }
            double scale = 1 / Math.sqrt(row[i]);
            for (int j = i; j < 2 * n; j++) {
                row[j] *= scale;
            }
            for (int j = 0; j <= i; j++) {
                inverse[j * n + i] = row[n + j];
            }
            rows[i] = row;
        }
        return Optional.of(inverse);
    }
}
