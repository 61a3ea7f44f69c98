package vistac.kernel.cpu;

import java.util.List;
import java.util.Optional;
import vistac.array.Shape;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Epilogue;
import vistac.kernel.Kernel;
import vistac.kernel.Product;
import vistac.kernel.dense.Cholesky;
import vistac.kernel.dense.Householder;

/**
 * QR of a tall matrix on the matrix product: Q ← Q R⁻¹ with Rᵀ R = Qᵀ Q, repeated until Q is orthonormal. While it is far
 * from that, a shift keeps rounding from making Qᵀ Q indefinite (Fukaya et al. 2020).
 */
final class CholeskyQr implements Kernel {
    private static final int MOST_PASSES = 6;
    private static final double SHIFT = 3e-5;

    /** From an error this small, one unshifted pass reaches the precision of float32. */
    private static final double NEARLY_ORTHONORMAL = 0.5;

    private final Buffer a;
    private final Buffer q;
    private final Buffer gram;
    private final Buffer inverse;
    private final Kernel measure;
    private final Kernel improve;

    CholeskyQr(Backend backend, Buffer a, Buffer q) {
        this.a = a;
        this.q = q;
        gram = backend.allocate(Shape.of(a.columns(), a.columns()));
        inverse = backend.allocate(gram.shape());
        Buffer next = backend.allocate(a.shape());
        measure = backend.matMul(new Product(q, true, q, false), Epilogue.NONE, gram);
        improve = backend.sequence(List.of(
                backend.matMul(new Product(q, false, inverse, false), Epilogue.NONE, next),
                () -> q.write(Floats.of(next))));
    }

    @Override
    public void run() {
        q.write(Floats.of(a));
        for (int pass = 0; pass < MOST_PASSES; pass++) {
            measure.run();
            double[][] g = gram.toRows();
            boolean last = error(g) < NEARLY_ORTHONORMAL;
            for (int i = 0; !last && i < g.length; i++) {
                g[i][i] *= 1 + SHIFT;
            }
            Optional<double[]> factor = Cholesky.inverseFactor(g);
            if (factor.isEmpty()) {
                break;
            }
            inverse.write(factor.get());
            improve.run();
            if (last) {
                return;
            }
        }
        Householder.orthonormalize(a, q); // the columns are dependent
    }

    /** The Frobenius norm of the cosines between different columns. */
    private static double error(double[][] g) {
        double sum = 0;
        for (int i = 0; i < g.length; i++) {
            for (int j = 0; j < i; j++) {
                sum += 2 * g[i][j] * g[i][j] / (g[i][i] * g[j][j]);
            }
        }
        return Math.sqrt(sum);
    }
}
