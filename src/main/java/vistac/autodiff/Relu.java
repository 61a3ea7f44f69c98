package vistac.autodiff;

import java.util.List;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/** max(x, 0). */
public record Relu() implements Op {
    /** Its first input where its second is positive, and 0 elsewhere. */
    public record Gate() implements Op {
        @Override
        public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
            return backend.gate(inputs.get(0), inputs.get(1), out);
        }
    }

    @Override
    public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
        return backend.gate(inputs.get(0), inputs.get(0), out);
    }

    /** Gated by the output, not the input, so that the input need never be stored. */
    @Override
    public Tensor gradient(Tensor node, Tensor upstream, int input) {
        return new Tensor(new Gate(), node.shape(), upstream, node);
    }
}
