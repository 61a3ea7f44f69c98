package vistac.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import vistac.autodiff.Stored;
import vistac.autodiff.Tensor;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;

/** The buffers of one plan. A value's storage passes to another value after its last reader. */
final class Workspace {
    private final Backend backend;
    private final Map<Tensor, Integer> readsLeft;
    private final Map<Tensor, Buffer> storage = new HashMap<>();
    private final List<Buffer> free = new ArrayList<>();

    /** The roots are never released: updates read them last of all. */
    Workspace(Backend backend, List<Tensor> roots) {
        this.backend = backend;
        readsLeft = Plan.countReads(roots);
    }

    /** The smallest free buffer that holds the node's value, or a new one. */
    Buffer claim(Tensor node) {
        Buffer buffer = free.stream()
                .filter(candidate -> candidate.size() >= node.shape().size())
                .min(Comparator.comparingInt(Buffer::size))
                .orElseGet(() -> backend.allocate(node.shape()));
        free.remove(buffer);
        storage.put(node, buffer);
        return bufferOf(node);
    }

    /** Notes one read of the node. */
    void release(Tensor node) {
        if (readsLeft.merge(node, -1, Integer::sum) == 0 && storage.containsKey(node)) {
            free.add(storage.remove(node));
        }
    }

    List<Buffer> buffersOf(List<Tensor> nodes) {
        return nodes.stream().map(this::bufferOf).toList();
    }

    private Buffer bufferOf(Tensor node) {
        return node.op() instanceof Stored
                ? node.buffer()
                : Objects.requireNonNull(storage.get(node)).view(node.shape());
    }
}
