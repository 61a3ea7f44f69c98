package vistac.kernel.cpu;

/** Scalar loops over a run of values, with a fixed order of summation. */
final class Rows {
    private Rows() {}

    static double sum(float[] x, int at, int count) {
        double sum = 0;
        for (int i = at; i < at + count; i++) {
            sum += x[i];
        }
        return sum;
    }

    /** Four running sums, so that each addition need not wait for the last. */
    static float squaredNorm(float[] x, int at, int count) {
        float s0 = 0, s1 = 0, s2 = 0, s3 = 0;
        int end = at + count;
        int i = at;
        for (; i < end - 3; i += 4) {
            s0 += x[i] * x[i];
            s1 += x[i + 1] * x[i + 1];
            s2 += x[i + 2] * x[i + 2];
            s3 += x[i + 3] * x[i + 3];
        }
        for (; i < end; i++) {
            s0 += x[i] * x[i];
        }
        return (s0 + s1) + (s2 + s3);
    }

    static void divide(float[] x, int at, int count, float divisor) {
        for (int i = at; i < at + count; i++) {
            x[i] /= divisor;
        }
    }
}
