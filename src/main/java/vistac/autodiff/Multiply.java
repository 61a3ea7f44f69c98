package vistac.autodiff;

import java.util.List;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/** x · y, value by value. */
record Multiply() implements Op {
    static Tensor of(Tensor x, Tensor y) {
        Tensor.require(x.shape().equals(y.shape()), "multiply", x.shape(), y.shape());
        return new Tensor(new Multiply(), x.shape(), x, y);
    }

    @Override
    public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
        return backend.multiply(inputs.get(0), inputs.get(1), out);
    }

    @Override
    public Tensor gradient(Tensor node, Tensor upstream, int input) {
        return upstream.times(node.input(1 - input));
    }
}
