package vistac.kernel;

/**
 * One parameter under Adam (Kingma and Ba 2015). With gradient g at step t:
 *
 * <pre>
 * m ← β₁ m + (1 − β₁) g,   v ← β₂ v + (1 − β₂) g²,   w ← w − rate · (m / (1 − β₁ᵗ)) / (√(v / (1 − β₂ᵗ)) + ε)
 * </pre>
 *
 * @param step t, counted from 1
 * @param rate [1, 1]
 */
public record AdamState(Buffer weights, Buffer m, Buffer v, Indices step, Buffer rate) {
    public static final double BETA1 = 0.9;
    public static final double BETA2 = 0.999;
    public static final double EPSILON = 1e-8;
}
