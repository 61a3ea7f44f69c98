package vistac.kernel.cpu;

import static vistac.kernel.AdamState.BETA1;
import static vistac.kernel.AdamState.BETA2;
import static vistac.kernel.AdamState.EPSILON;

import vistac.kernel.AdamState;
import vistac.kernel.HostIndices;
import vistac.kernel.Kernel;

/** Adam's arrays, and the bias corrections folded into two factors: w −= stepSize · m / (√v + epsilon). */
final class AdamUpdate {
    static final float KEEP_M = (float) BETA1;
    static final float TAKE_M = (float) (1 - BETA1);
    static final float KEEP_V = (float) BETA2;
    static final float TAKE_V = (float) (1 - BETA2);

    /** Added to both moments, so that those of a dead unit never decay into slow subnormal numbers. */
    static final float FLOOR = 1e-30f;

    final float[] weights;
    final float[] m;
    final float[] v;
    float stepSize;
    float epsilon;

    private final int[] step;
    private final float[] rate;

    AdamUpdate(AdamState state) {
        weights = Floats.of(state.weights());
        m = Floats.of(state.m());
        v = Floats.of(state.v());
        step = HostIndices.valuesOf(state.step());
        rate = Floats.of(state.rate());
    }

    /** A kernel that reads the step count and the rate, and then runs the loop that uses this update. */
    Kernel before(Kernel loop) {
        return () -> {
            double rootCorrection = Math.sqrt(1 - Math.pow(BETA2, step[0]));
            stepSize = (float) (rate[0] * rootCorrection / (1 - Math.pow(BETA1, step[0])));
            epsilon = (float) (EPSILON * rootCorrection);
            loop.run();
        };
    }
}
