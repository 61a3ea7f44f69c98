package vistac.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import vistac.array.Shape;
import vistac.autodiff.Broadcast;
import vistac.autodiff.MatMul;
import vistac.autodiff.Op;
import vistac.autodiff.Relu;
import vistac.autodiff.Stored;
import vistac.autodiff.Tensor;
import vistac.autodiff.WeightedSum;
import vistac.kernel.AdamState;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Epilogue;
import vistac.kernel.Kernel;

/** Folds what follows a matrix product into it: a bias, ReLU, ReLU's gradient, or Adam. */
final class Fusion {
    /** Its inputs are the two factors, then the bias if there is one, then the gate if there is one. */
    private record FusedProduct(MatMul matMul, boolean biased, boolean relu, boolean gated) implements Op {
        @Override
        public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
            Epilogue epilogue =
                    new Epilogue(biased ? inputs.get(2) : null, relu, gated ? inputs.get(inputs.size() - 1) : null);
            return backend.matMul(matMul.product(inputs), epilogue, out);
        }
    }

    private final Map<Tensor, Integer> reads;
    private final Map<Tensor, Tensor> replacements = new HashMap<>();

    private Fusion(List<Tensor> roots) {
        reads = Plan.countReads(roots);
        for (Tensor node : Tensor.inOrder(roots)) {
            replacements.put(node, rewrite(node));
        }
    }

    /** The same updates, on a graph with fewer nodes. */
    static List<Update.Effect> apply(List<Update> updates) {
        Fusion fusion = new Fusion(
                updates.stream().flatMap(update -> update.inputs().stream()).toList());
        return updates.stream().map(fusion::rewrite).toList();
    }

    private Tensor rewrite(Tensor node) {
        List<Tensor> inputs = replaced(node.inputs());
        FusedProduct product = inputs.isEmpty() ? null : openProduct(node.input(0));
        if (product != null) {
            if (node.op() instanceof Relu) {
                return extend(node, new FusedProduct(product.matMul, product.biased, true, false), List.of());
            }
            if (node.op() instanceof Relu.Gate) {
                return extend(
                        node, new FusedProduct(product.matMul, product.biased, false, true), inputs.subList(1, 2));
            }
            if (!product.biased && addsBias(node)) {
                return extend(
                        node,
                        new FusedProduct(product.matMul, true, false, false),
                        inputs.get(1).inputs());
            }
        }
        Op op = node.op() instanceof MatMul matMul ? new FusedProduct(matMul, false, false, false) : node.op();
        return new Tensor(op, node.shape(), inputs);
    }

    /** The product that gives this node, if it has one reader and can take a further stage. */
    private @Nullable FusedProduct openProduct(Tensor node) {
        return Objects.equals(reads.get(node), 1)
                        && replaced(node).op() instanceof FusedProduct product
                        && !product.relu
                        && !product.gated
                ? product
                : null;
    }

    private static boolean addsBias(Tensor node) {
        return node.op().equals(new WeightedSum(List.of(1.0, 1.0)))
                && node.input(1).op() instanceof Broadcast
                && node.input(1).input(0).shape().equals(Shape.of(1, node.columns()));
    }

    private Tensor extend(Tensor node, FusedProduct product, List<Tensor> moreInputs) {
        List<Tensor> inputs = new ArrayList<>(replaced(node.input(0)).inputs());
        inputs.addAll(moreInputs);
        return new Tensor(product, node.shape(), inputs);
    }

    private Update.Effect rewrite(Update update) {
        if (update instanceof Update.Descent descent) {
            return descend(descent.gradient(), descent.state());
        }
        return new Update.Effect(replaced(update.inputs()), ((Update.Effect) update).binding());
    }

    /**
     * A gradient that is one product is computed inside its update. That delays the product until other updates have run,
     * so neither factor may be a stored value, which one of them could have changed.
     */
    private Update.Effect descend(Tensor gradient, AdamState state) {
        FusedProduct product = openProduct(gradient);
        List<Tensor> factors = replaced(gradient).inputs();
        if (product != null && !product.biased && factors.stream().noneMatch(factor -> factor.op() instanceof Stored)) {
            return new Update.Effect(
                    factors, (backend, inputs) -> backend.matMulAdam(product.matMul.product(inputs), state));
        }
        return new Update.Effect(List.of(replaced(gradient)), (backend, inputs) -> backend.adam(inputs.get(0), state));
    }

    private Tensor replaced(Tensor node) {
        return Objects.requireNonNull(replacements.get(node));
    }

    private List<Tensor> replaced(List<Tensor> nodes) {
        return nodes.stream().map(this::replaced).toList();
    }
}
