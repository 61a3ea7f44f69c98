package vistac.nn;

import java.util.List;
import vistac.array.Shape;
import vistac.autodiff.Closeness;
import vistac.autodiff.Concat;
import vistac.autodiff.Tensor;

/**
 * Appends to each row how close it lies to the batch's other rows, once per learned kernel (Salimans et al. 2016).
 * A discriminator can then see that a generator repeats itself. [n, inputs] → [n, inputs + kernels].
 */
public final class MinibatchDiscrimination implements Layer {
    private final Tensor projection; // [inputs, kernels · kernel width]
    private final int kernels;

    public MinibatchDiscrimination(Weights weights, String name, int inputs, int kernels, int kernelWidth) {
        projection = weights.parameter(name + ".weight", Shape.of(inputs, kernels * kernelWidth));
        this.kernels = kernels;
    }

    @Override
    public Tensor apply(Tensor x) {
        return Concat.of(x, Closeness.of(x.matMul(projection), kernels));
    }

    @Override
    public List<Tensor> parameters() {
        return List.of(projection);
    }
}
