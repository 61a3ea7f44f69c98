package vistac.optim;

import java.util.ArrayList;
import java.util.List;
import vistac.array.Shape;
import vistac.autodiff.Gradients;
import vistac.autodiff.Tensor;
import vistac.kernel.AdamState;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Indices;
import vistac.plan.Update;

/** Adam over some parameters. Its state is apart from any plan, so plans for several batch sizes can share it. */
public final class Adam {
    private final List<Tensor> parameters;
    private final List<AdamState> states;
    private final Indices step;
    private final Buffer rate;

    public Adam(Backend backend, List<Tensor> parameters, double learningRate) {
        this.parameters = List.copyOf(parameters);
        step = backend.indices(1);
        rate = backend.allocate(Shape.SCALAR);
        setRate(learningRate);
        states = parameters.stream()
                .map(p ->
                        new AdamState(p.buffer(), backend.allocate(p.shape()), backend.allocate(p.shape()), step, rate))
                .toList();
    }

    public void setRate(double learningRate) {
        rate.write(new double[] {learningRate});
    }

    /** The updates of one step down the loss. */
    public List<Update> minimise(Tensor loss) {
        List<Tensor> gradients = Gradients.of(loss, parameters);
        List<Update> updates = new ArrayList<>(List.of(Update.increment(step)));
        for (int i = 0; i < states.size(); i++) {
            updates.add(new Update.Descent(gradients.get(i), states.get(i)));
        }
        return updates;
    }
}
