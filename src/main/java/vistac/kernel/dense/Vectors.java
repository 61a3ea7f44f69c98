package vistac.kernel.dense;

/** Loops over float64 vectors, from one position to the end. */
public final class Vectors {
    private Vectors() {}

    /** Four running sums, so that each addition need not wait for the last. */
    public static double dot(double[] x, double[] y, int from) {
        double s0 = 0, s1 = 0, s2 = 0, s3 = 0;
        int i = from;
        for (; i < x.length - 3; i += 4) {
            s0 += x[i] * y[i];
            s1 += x[i + 1] * y[i + 1];
            s2 += x[i + 2] * y[i + 2];
            s3 += x[i + 3] * y[i + 3];
        }
        for (; i < x.length; i++) {
            s0 += x[i] * y[i];
        }
        return (s0 + s1) + (s2 + s3);
    }

    /** y += factor · x. */
    static void addScaled(double factor, double[] x, double[] y, int from) {
        for (int i = from; i < x.length; i++) {
            y[i] += factor * x[i];
        }
    }
}
