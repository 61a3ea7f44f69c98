package vistac.autodiff;

import java.util.List;
import vistac.array.Shape;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/** KL(p ‖ q) of each row, where q is the Student-t assignment of some squared distances and p is a constant. */
public record StudentTKl(double gamma) implements Op {
    /** [n, k] and [n, k] → [n, 1]. A row of zeros in p has no loss and no gradient. */
    public static Tensor of(Tensor distances, Tensor p, double gamma) {
        Tensor.require(distances.shape().equals(p.shape()), "compare", distances.shape(), p.shape());
        return new Tensor(new StudentTKl(gamma), Shape.of(p.rows(), 1), distances, p);
    }

    @Override
    public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
        return backend.studentTKl(inputs.get(0), inputs.get(1), gamma, out);
    }

    @Override
    public Tensor gradient(Tensor node, Tensor upstream, int input) {
        if (input != 0) {
            return Op.super.gradient(node, upstream, input);
        }
        Op slope = (backend, inputs, out) ->
                backend.studentTKlGradient(inputs.get(0), inputs.get(1), gamma, inputs.get(2), out);
        return new Tensor(slope, node.input(0).shape(), node.input(0), node.input(1), upstream);
    }
}
