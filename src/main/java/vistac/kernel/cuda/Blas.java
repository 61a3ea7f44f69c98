package vistac.kernel.cuda;

import static vistac.kernel.cuda.DeviceFloats.blockOf;

import jcuda.Pointer;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasMath;
import jcuda.jcublas.cublasOperation;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;
import vistac.kernel.Product;

/**
 * Matrix products through cuBLAS. It is column-major, and so sees each matrix transposed: it is asked for Cᵀ = Bᵀ Aᵀ.
 *
 * @param tf32 whether tensor cores may round the factors to 10 bits
 */
record Blas(Gpu gpu, boolean tf32) {
    private static final Pointer ONE = Pointer.to(new float[] {1});
    private static final Pointer ZERO = Pointer.to(new float[] {0});

    /** Stores the product in {@code out}, from a row on. */
    Kernel multiply(Product product, Buffer out, int firstRow) {
        return new Work(gpu, lane -> {
            JCublas2.cublasSetMathMode(
                    lane.blas(), tf32 ? cublasMath.CUBLAS_TF32_TENSOR_OP_MATH : cublasMath.CUBLAS_DEFAULT_MATH);
            JCublas2.cublasSgemm(
                    lane.blas(),
                    operation(product.transposeB()),
                    operation(product.transposeA()),
                    product.columns(),
                    product.rows(),
                    product.depth(),
                    ONE,
                    blockOf(product.b()).start(),
                    product.b().columns(),
                    blockOf(product.a()).start(),
                    product.a().columns(),
                    ZERO,
                    blockOf(out).at((long) firstRow * out.columns()),
                    out.columns());
        });
    }

    private static int operation(boolean transposed) {
        return transposed ? cublasOperation.CUBLAS_OP_T : cublasOperation.CUBLAS_OP_N;
    }
}
