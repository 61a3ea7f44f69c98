package vistac.dmca;

import java.util.Arrays;
import vistac.autodiff.Tensor;
import vistac.kernel.Eigen;
import vistac.linalg.Dense;

/**
 * The default's last step. Orthonormal projections can only rotate one view's groups onto the other's, so what is left of
 * their difference spoils recognition across views. A ridge regression over the shared groups takes up that rest.
 */
final class GroupTransfer {
    private static final double RIDGE = 0.1;

    private GroupTransfer() {}

    /**
     * Where the other view would put each of this view's groups: own · B, with B minimising ‖own · B − other‖² + λ ‖B − I‖²
     * over the shared groups. Moving the groups towards the rows, and not the rows towards the groups, keeps the rows' noise
     * from being stretched.
     */
    static Tensor across(Dense dense, Tensor own, Tensor other, int[] shared) {
        Tensor from = dense.evaluate(dense.select(own, shared));
        Eigen eigen = dense.eigen(from.transposeTimes(from));
        double lambda = RIDGE * Arrays.stream(eigen.values()).average().orElseThrow();
        Tensor axes = dense.leading(eigen, own.columns());
        Tensor pull = axes.transposeTimes(
                from.transposeTimes(dense.select(other, shared).minus(from)));
        Tensor change =
                axes.matMul(dense.scaleRows(pull, i -> lambda == 0 ? 0 : 1 / (eigen.values()[i] + lambda))); // B − I
        return dense.evaluate(own.plus(own.matMul(change)).unitRows());
    }
}
