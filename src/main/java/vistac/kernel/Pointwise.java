package vistac.kernel;

/** Functions of one value. Their order is known to values.cu. */
public enum Pointwise {
    /** log(1 + eˣ). */
    SOFTPLUS,
    /** 1 / (1 + e⁻ˣ). */
    SIGMOID,
    /** e^−|x|. */
    DECAY,
    /** asinh x: x near 0, and a logarithm far from it. */
    ASINH;

    public double at(double x) {
        return switch (this) {
            case SOFTPLUS -> Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
            case SIGMOID -> 1 / (1 + Math.exp(-x));
            case DECAY -> Math.exp(-Math.abs(x));
            case ASINH -> Math.copySign(Math.log(Math.abs(x) + Math.sqrt(x * x + 1)), x);
        };
    }
}
