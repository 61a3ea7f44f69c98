package vistac.nn;

import java.util.ArrayList;
import java.util.List;
import vistac.autodiff.Tensor;

/** Layers, one after another. */
public record Sequential(List<Layer> layers) implements Layer {
    /** Linear layers from each width to the next, with ReLU between them. */
    public static Sequential perceptron(Weights weights, String name, int... widths) {
        List<Layer> layers = new ArrayList<>();
        for (int i = 1; i < widths.length; i++) {
            if (i > 1) {
                layers.add(new ReluLayer());
            }
            layers.add(new Linear(weights, name + "." + i, widths[i - 1], widths[i]));
        }
        return new Sequential(List.copyOf(layers));
    }

    @Override
    public Tensor apply(Tensor x) {
        Tensor value = x;
        for (Layer layer : layers) {
            value = layer.apply(value);
        }
        return value;
    }

    @Override
    public List<Tensor> parameters() {
        return layers.stream().flatMap(layer -> layer.parameters().stream()).toList();
    }
}
