package vistac.autodiff;

import java.util.List;
import vistac.array.Shape;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/** Sums a matrix down to a row, a column or one value. */
record Sum() implements Op {
    static Tensor of(Tensor x, Shape smaller) {
        Tensor.require(Broadcast.repeatsTo(smaller, x.shape()), "sum between", x.shape(), smaller);
        return new Tensor(new Sum(), smaller, x);
    }

    @Override
    public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
        return backend.sum(inputs.get(0), out);
    }

    @Override
    public Tensor gradient(Tensor node, Tensor upstream, int input) {
        return upstream.broadcastTo(node.input(0).shape());
    }
}
