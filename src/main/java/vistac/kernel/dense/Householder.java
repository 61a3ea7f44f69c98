package vistac.kernel.dense;

import vistac.kernel.Buffer;

/** Reflections I − u uᵀ in float64, and the QR decomposition that they give. It is stable at any rank. */
public final class Householder {
    private Householder() {}

    /** Sets q to the Q of a = Q R, where R's diagonal is not negative. */
    public static void orthonormalize(Buffer a, Buffer q) {
        int n = a.columns();
        double[] values = a.toDoubles();
        double[][] columns = new double[n][a.rows()];
        for (int i = 0; i < values.length; i++) {
            columns[i % n][i / n] = values[i];
        }
        double[] diagonal = new double[n];
        for (int j = 0; j < n; j++) {
            diagonal[j] = makeReflector(columns[j], j);
            for (int later = j + 1; later < n; later++) {
                reflect(columns[j], columns[later], j);
            }
        }
        for (int j = 0; j < n; j++) {
            double[] column = new double[a.rows()];
            column[j] = diagonal[j] < 0 ? -1 : 1;
            for (int earlier = j; earlier >= 0; earlier--) {
                reflect(columns[earlier], column, earlier);
            }
            for (int i = 0; i < column.length; i++) {
                values[i * n + j] = column[i];
            }
        }
        q.write(values);
    }

    /** Replaces x[from …] by the u that reflects it onto its first axis, and returns its coordinate there. */
    static double makeReflector(double[] x, int from) {
        double norm = Math.sqrt(Vectors.dot(x, x, from));
        double image = -Math.copySign(norm, x[from]); // the far side, so that nothing cancels
        double scale = norm == 0 ? 0 : 1 / Math.sqrt(norm * (norm + Math.abs(x[from])));
        x[from] -= image;
        for (int i = from; i < x.length; i++) {
            x[i] *= scale;
        }
        return image;
    }

    static void reflect(double[] u, double[] x, int from) {
        Vectors.addScaled(-Vectors.dot(u, x, from), u, x, from);
    }
}
