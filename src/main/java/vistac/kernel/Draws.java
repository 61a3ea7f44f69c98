package vistac.kernel;

/**
 * A stream of random numbers with no state. A draw is a function of (seed, stream, step, index), so every back end and
 * every thread count sees the same noise.
 */
public record Draws(long key) {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    public static Draws seeded(long seed) {
        return new Draws(mix(seed, 0));
    }

    /** An independent stream under this one. */
    public Draws stream(String name) {
        return new Draws(mix(key, name.hashCode()));
    }

    /** Uniform on (0, 1), both ends excluded. */
    public double uniform(int step, int index) {
        return ((mix(mix(key, step), index) >>> 12) + 0.5) * 0x1p-52;
    }

    /** Uniform on 0 … bound − 1. */
    public int below(int step, int index, int bound) {
        return (int) (uniform(step, index) * bound);
    }

    /** Standard normal. */
    public double normal(int step, int index) {
        return normalQuantile(uniform(step, index));
    }

    /** Shuffles in place (Fisher-Yates). */
    public void shuffle(int step, int[] values) {
        for (int i = values.length - 1; i > 0; i--) {
            int j = below(step, i, i + 1);
            int held = values[i];
            values[i] = values[j];
            values[j] = held;
        }
    }

    /** Output number {@code position} of SplitMix64 from {@code state}. */
    private static long mix(long state, long position) {
        long z = state + (position + 1) * GOLDEN_RATIO;
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }

    /** Acklam's rational approximation, good to about 1e-9. Only the tails, 5% of draws, need a logarithm. */
    private static double normalQuantile(double p) {
        double q = p - 0.5;
        if (Math.abs(q) <= 0.47575) {
            double r = q * q;
            double above = (-39.69683028665376 * r + 220.9460984245205) * r - 275.9285104469687;
            above = ((above * r + 138.357751867269) * r - 30.66479806614716) * r + 2.506628277459239;
            double below = (-54.47609879822406 * r + 161.5858368580409) * r - 155.6989798598866;
            below = ((below * r + 66.80131188771972) * r - 13.28068155288572) * r + 1;
            return q * above / below;
        }
        double r = Math.sqrt(-2 * Math.log(Math.min(p, 1 - p)));
        double above = (-0.007784894002430293 * r - 0.3223964580411365) * r - 2.400758277161838;
        above = ((above * r - 2.549732539343734) * r + 4.374664141464968) * r + 2.938163982698783;
        double below = (0.007784695709041462 * r + 0.3224671290700398) * r + 2.445134137142996;
        below = (below * r + 3.754408661907416) * r + 1;
        return Math.copySign(above / below, q);
    }
}
