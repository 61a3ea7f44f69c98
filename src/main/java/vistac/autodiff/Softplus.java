package vistac.autodiff;

import java.util.List;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;
import vistac.kernel.Pointwise;

/** log(1 + eˣ), whose slope is the sigmoid of x. */
record Softplus() implements Op {
    @Override
    public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
        return backend.map(Pointwise.SOFTPLUS, inputs.get(0), out);
    }

    @Override
    public Tensor gradient(Tensor node, Tensor upstream, int input) {
        return upstream.times(node.input(0).map(Pointwise.SIGMOID));
    }
}
