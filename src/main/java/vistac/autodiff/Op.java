package vistac.autodiff;

import java.util.List;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/** An operation of the graph: the kernel that gives its value, and the rule that gives its gradient. */
@FunctionalInterface
public interface Op {
    Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out);

    /**
     * The loss's gradient by one of the node's inputs, built from ordinary operations.
     *
     * @param upstream the loss's gradient by the node
     */
    default Tensor gradient(Tensor node, Tensor upstream, int input) {
        throw new UnsupportedOperationException(getClass().getSimpleName() + " has no gradient by input " + input);
    }
}
