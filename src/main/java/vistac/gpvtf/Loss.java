package vistac.gpvtf;

import java.util.ArrayList;
import java.util.List;
import vistac.array.Shape;
import vistac.autodiff.Tensor;
import vistac.error.InputException;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;
import vistac.optim.Adam;
import vistac.plan.Plan;
import vistac.plan.Update;

/** One network's optimiser, with the running total of its loss. The total stays on the device until it is read. */
final class Loss {
    private final Backend backend;
    private final String name;
    private final Adam adam;
    private final Buffer total;

    Loss(Backend backend, String name, List<Tensor> parameters, double rate) {
        this.backend = backend;
        this.name = name;
        adam = new Adam(backend, parameters, rate);
        total = backend.allocate(Shape.SCALAR);
    }

    String name() {
        return name;
    }

    /** One step down the loss, followed by any further updates. */
    Kernel step(Tensor value, Update... further) {
        List<Update> updates = new ArrayList<>(List.of(Update.accumulate(value, total)));
        updates.addAll(adam.minimise(value));
        updates.addAll(List.of(further));
        return Plan.compile(backend, updates);
    }

    void setRate(double rate) {
        adam.setRate(rate);
    }

    /** The mean over so many steps since the last call. It stops a run that has diverged. */
    double takeMean(double steps, int epoch) {
        double mean = takeTotal() / steps;
        requireFinite(mean, "the loss of " + name, epoch);
        return mean;
    }

    static void requireFinite(double value, String what, int epoch) {
        if (!Double.isFinite(value)) {
            throw new InputException("training diverged: " + what + " became " + value + " in epoch " + epoch
                    + "; lower the learning rates or the loss weights");
        }
    }

    /** The total since the last call. */
    double takeTotal() {
        double sum = total.toDoubles()[0];
        total.write(new double[1]);
        return sum;
    }
}
