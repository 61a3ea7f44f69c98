package vistac.nn;

import java.util.List;
import vistac.autodiff.Tensor;

/** max(x, 0), as a layer. */
public record ReluLayer() implements Layer {
    @Override
    public Tensor apply(Tensor x) {
        return x.relu();
    }

    @Override
    public List<Tensor> parameters() {
        return List.of();
    }
}
