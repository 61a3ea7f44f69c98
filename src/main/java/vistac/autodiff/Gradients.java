package vistac.autodiff;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import vistac.array.Shape;

/** Reverse-mode differentiation. It extends the graph, so a back end knows nothing of it. */
public final class Gradients {
    private Gradients() {}

    /** The gradient of a scalar loss by each of the parameters. All else is a constant. */
    public static List<Tensor> of(Tensor loss, List<Tensor> parameters) {
        Tensor.require(
                loss.shape().size() == 1, "differentiate: a loss is one number; compare", loss.shape(), Shape.SCALAR);
        List<Tensor> order = Tensor.inOrder(List.of(loss));
        Set<Tensor> varying = new HashSet<>(parameters);
        for (Tensor node : order) {
            if (node.inputs().stream().anyMatch(varying::contains)) {
                varying.add(node);
            }
        }

        Map<Tensor, Tensor> gradients = new HashMap<>();
        gradients.put(loss, Tensor.filled(loss.shape(), 1));
        for (int position = order.size() - 1; position >= 0; position--) {
            Tensor node = order.get(position);
            Tensor upstream = gradients.get(node);
            for (int i = 0; upstream != null && i < node.inputs().size(); i++) {
                if (varying.contains(node.input(i))) {
                    gradients.merge(node.input(i), node.op().gradient(node, upstream, i), Tensor::plus);
                }
            }
        }
        return parameters.stream()
                .map(parameter -> gradients.getOrDefault(parameter, Tensor.filled(parameter.shape(), 0)))
                .toList();
    }
}
