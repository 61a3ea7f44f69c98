package vistac.autodiff;

import java.util.List;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/** A leaf: weights, data or any other value that outlives a step. A plan reads its buffer in place. */
public record Stored(Buffer buffer) implements Op {
    @Override
    public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
        throw new IllegalStateException("a stored value is read, not computed");
    }
}
