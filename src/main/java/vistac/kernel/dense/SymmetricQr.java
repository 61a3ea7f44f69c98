package vistac.kernel.dense;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import vistac.kernel.Eigen;

/** Eigenvectors of a symmetric float64 matrix: reflections make it tridiagonal, and implicit QR steps make that diagonal. */
public final class SymmetricQr {
    private static final double EPSILON = Math.ulp(1.0);
    private static final int MOST_STEPS_PER_VALUE = 50;

    private final int n;
    private final double[] diagonal;
    private final double[] beside; // beside[i] couples i and i + 1
    private final double[][] vectors;

    private SymmetricQr(double[][] matrix) {
        n = matrix.length;
        diagonal = new double[n];
        beside = new double[n];
        vectors = new double[n][n];
        tridiagonalize(Arrays.stream(matrix).map(double[]::clone).toArray(double[][]::new));
        diagonalize();
    }

    public static Eigen of(double[][] matrix) {
        SymmetricQr solved = new SymmetricQr(matrix);
        List<Integer> order = IntStream.range(0, solved.n)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -solved.diagonal[i]))
                .toList();
        return new Eigen(
                order.stream().mapToDouble(i -> solved.diagonal[i]).toArray(),
                order.stream().map(i -> solved.vectors[i]).toArray(double[][]::new));
    }

    /** Row k of a ends as the reflector of step k. */
    private void tridiagonalize(double[][] a) {
        double[] w = new double[n];
        for (int k = 0; k < n - 1; k++) {
            double[] u = a[k];
            beside[k] = Householder.makeReflector(u, k + 1);
            // Reflecting on both sides is A − u wᵀ − w uᵀ, with w = A u − ½ (uᵀ A u) u.
            for (int i = k + 1; i < n; i++) {
                w[i] = Vectors.dot(a[i], u, k + 1);
            }
            Vectors.addScaled(-Vectors.dot(u, w, k + 1) / 2, u, w, k + 1);
            for (int i = k + 1; i < n; i++) {
                Vectors.addScaled(-u[i], w, a[i], k + 1);
                Vectors.addScaled(-w[i], u, a[i], k + 1);
            }
        }
        for (int i = 0; i < n; i++) {
            diagonal[i] = a[i][i];
            vectors[i][i] = 1;
            for (int k = i - 1; k >= 0; k--) {
                Householder.reflect(a[k], vectors[i], k + 1);
            }
        }
    }

    private void diagonalize() {
        double size = IntStream.range(0, n)
                .mapToDouble(i -> Math.abs(diagonal[i]) + Math.abs(beside[i]))
                .max()
                .orElse(0);
        double negligible = EPSILON * size;
        int steps = 0;
        for (int last = n - 1; last > 0; ) {
            int first = last;
            while (first > 0 && !(Math.abs(beside[first - 1]) <= negligible)) {
                first--;
            }
            if (first == last) {
                last--;
            } else if (steps++ < MOST_STEPS_PER_VALUE * n && Double.isFinite(size)) {
                step(first, last);
            } else {
                throw new ArithmeticException("the eigenvalues did not converge; the matrix is not finite");
            }
        }
    }

    /** One QR step with Wilkinson's shift, by chasing a bulge down the block with plane rotations. */
    private void step(int first, int last) {
        double gap = (diagonal[last - 1] - diagonal[last]) / 2;
        double coupling = beside[last - 1];
        double shift = diagonal[last] - coupling * coupling / (gap + Math.copySign(Math.hypot(gap, coupling), gap));
        double x = diagonal[first] - shift;
        double bulge = beside[first];
        for (int k = first; k < last; k++) {
            double length = Math.sqrt(x * x + bulge * bulge);
            double c = length == 0 ? 1 : x / length;
            double s = length == 0 ? 0 : bulge / length;
            if (k > first) {
                beside[k - 1] = length;
            }
            double upper = diagonal[k], lower = diagonal[k + 1], between = beside[k];
            diagonal[k] = c * c * upper + 2 * c * s * between + s * s * lower;
            diagonal[k + 1] = upper + lower - diagonal[k];
            beside[k] = c * s * (lower - upper) + (c * c - s * s) * between;
            x = beside[k];
            if (k + 1 < last) {
                bulge = s * beside[k + 1];
                beside[k + 1] *= c;
            }
            rotate(vectors[k], vectors[k + 1], c, s);
        }
    }

    private static void rotate(double[] x, double[] y, double c, double s) {
        for (int i = 0; i < x.length; i++) {
            double old = x[i];
            x[i] = c * old + s * y[i];
            y[i] = c * y[i] - s * old;
        }
    }
}
