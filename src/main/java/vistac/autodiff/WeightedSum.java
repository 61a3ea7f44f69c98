package vistac.autodiff;

import java.util.List;
import vistac.array.Shape;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/** Σ wᵢ · xᵢ with constant weights: addition, subtraction and scaling. */
public record WeightedSum(List<Double> weights) implements Op {
    public static Tensor of(List<Double> weights, List<Tensor> terms) {
        Shape shape = terms.get(0).shape();
        terms.forEach(term -> Tensor.require(term.shape().equals(shape), "add", shape, term.shape()));
        return weights.equals(List.of(1.0)) ? terms.get(0) : new Tensor(new WeightedSum(weights), shape, terms);
    }

    @Override
    public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
        return backend.weightedSum(weights, inputs, out);
    }

    @Override
    public Tensor gradient(Tensor node, Tensor upstream, int input) {
        return upstream.times(weights.get(input));
    }
}
