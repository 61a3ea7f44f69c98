package vistac.nn;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import vistac.array.Shape;
import vistac.autodiff.Tensor;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Draws;

/** Where a network's parameters come from: a seed, or a saved model. It keeps them by name. */
public final class Weights {
    /** Supplies a parameter's first values. */
    @FunctionalInterface
    public interface Source {
        float[] values(String name, Shape shape);
    }

    private final Backend backend;
    private final Source source;
    private final Map<String, Buffer> named = new LinkedHashMap<>();

    public Weights(Backend backend, Source source) {
        this.backend = backend;
        this.source = source;
    }

    /** Xavier uniform (Glorot and Bengio 2010): within ±√(6 / (inputs + outputs)). Biases start at zero. */
    public static Source xavier(Draws draws) {
        return (name, shape) -> {
            float[] values = new float[shape.size()];
            if (!name.endsWith(".bias")) {
                Draws stream = draws.stream(name);
                double bound = Math.sqrt(6.0 / (shape.rows() + shape.columns()));
                for (int i = 0; i < values.length; i++) {
                    values[i] = (float) (bound * (2 * stream.uniform(0, i) - 1));
                }
            }
            return values;
        };
    }

    public Tensor parameter(String name, Shape shape) {
        Buffer buffer = backend.adopt(shape, source.values(name, shape));
        if (named.putIfAbsent(name, buffer) != null) {
            throw new IllegalArgumentException("two parameters are named " + name);
        }
        return Tensor.of(buffer);
    }

    /** All parameters so far, in the order in which they were made. */
    public Map<String, Buffer> named() {
        return Collections.unmodifiableMap(named);
    }
}
