package vistac.autodiff;

import java.util.List;
import vistac.array.Shape;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/** Repeats a row, a column or one value over a larger matrix. */
public record Broadcast() implements Op {
    static Tensor of(Tensor x, Shape larger) {
        Tensor.require(repeatsTo(x.shape(), larger), "broadcast between", x.shape(), larger);
        return new Tensor(new Broadcast(), larger, x);
    }

    static boolean repeatsTo(Shape small, Shape large) {
        return (small.rows() == 1 || small.rows() == large.rows())
                && (small.columns() == 1 || small.columns() == large.columns());
    }

    @Override
    public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
        return backend.broadcast(inputs.get(0), out);
    }

    @Override
    public Tensor gradient(Tensor node, Tensor upstream, int input) {
        return upstream.sumTo(node.input(0).shape());
    }
}
