package vistac.metrics;

import java.util.stream.DoubleStream;

/** Order statistics. */
public final class Quantile {
    private Quantile() {}

    /** The least value that this share of them do not exceed. */
    public static double of(DoubleStream values, double share) {
        double[] sorted = values.sorted().toArray();
        return sorted[(int) Math.ceil(share * sorted.length) - 1];
    }
}
