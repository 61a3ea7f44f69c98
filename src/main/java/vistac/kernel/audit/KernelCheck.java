package vistac.kernel.audit;

/**
 * How far one case of the kernel table is from the reference back end.
 *
 * @param error the largest difference, as a share of the output's largest value; NaN if a value is
 */
public record KernelCheck(String name, double error, double tolerance) {
    public boolean passed() {
        return error <= tolerance;
    }
}
