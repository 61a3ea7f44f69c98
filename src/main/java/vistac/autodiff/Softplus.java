package vistac.autodiff;

import java.util.List;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/** log(1 + eˣ), whose slope is the sigmoid of x. */
record Softplus() implements Op {
    @Override
    public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
        return backend.softplus(inputs.get(0), out);
    }

    @Override
    public Tensor gradient(Tensor node, Tensor upstream, int input) {
        Op sigmoid = (backend, inputs, out) -> backend.sigmoid(inputs.get(0), out);
        return upstream.times(new Tensor(sigmoid, node.shape(), node.input(0)));
    }
}
