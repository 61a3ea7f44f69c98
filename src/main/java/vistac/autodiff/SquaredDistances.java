package vistac.autodiff;

import java.util.List;
import vistac.array.Shape;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/** d[i, j] = ‖points[i] − centres[j]‖². */
public record SquaredDistances() implements Op {
    public static Tensor of(Tensor points, Tensor centres) {
        Tensor.require(points.columns() == centres.columns(), "compare rows of", points.shape(), centres.shape());
        return new Tensor(new SquaredDistances(), Shape.of(points.rows(), centres.rows()), points, centres);
    }

    @Override
    public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
        return backend.squaredDistances(inputs.get(0), inputs.get(1), out);
    }

    /** ∂xᵢ = 2 Σⱼ ∂dᵢⱼ (xᵢ − yⱼ), and the same for the centres with ∂d transposed. */
    @Override
    public Tensor gradient(Tensor node, Tensor upstream, int input) {
        Tensor own = node.input(input);
        Tensor other = node.input(1 - input);
        boolean transpose = input == 1;
        Tensor totals = MatMul.of(upstream, transpose, Tensor.filled(Shape.of(other.rows(), 1), 1), false);
        Tensor pull = MatMul.of(upstream, transpose, other, false);
        return WeightedSum.of(List.of(2.0, -2.0), List.of(own.times(totals.broadcastTo(own.shape())), pull));
    }
}
