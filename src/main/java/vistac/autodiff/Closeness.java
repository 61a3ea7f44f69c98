package vistac.autodiff;

import java.util.List;
import vistac.array.Shape;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/** For each row and each group of columns: the sum over the other rows of exp(−L1 distance within the group). */
public record Closeness() implements Op {
    /** [n, groups · width] → [n, groups]. */
    public static Tensor of(Tensor x, int groups) {
        Shape shape = Shape.of(x.rows(), groups);
        Tensor.require(x.columns() % groups == 0, "group columns evenly between", x.shape(), shape);
        return new Tensor(new Closeness(), shape, x);
    }

    @Override
    public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
        return backend.closeness(inputs.get(0), out);
    }

    @Override
    public Tensor gradient(Tensor node, Tensor upstream, int input) {
        Op slope = (backend, inputs, out) -> backend.closenessGradient(inputs.get(0), inputs.get(1), out);
        return new Tensor(slope, node.input(0).shape(), node.input(0), upstream);
    }
}
