package vistac.autodiff;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.SplittableRandom;
import vistac.array.Shape;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;
import vistac.plan.Plan;
import vistac.plan.Update;

/** Holds a graph's gradients against central differences of its value. */
public final class FiniteDifferences {
    private static final double STEP = 1e-6;

    private FiniteDifferences() {}

    public static double[] evaluate(Backend backend, Tensor value) {
        return Plan.evaluate(backend, value).toDoubles();
    }

    public static Tensor random(Backend backend, SplittableRandom random, int rows, int columns) {
        Buffer buffer = backend.allocate(Shape.of(rows, columns));
        buffer.write(random.doubles((long) rows * columns, -1, 1).toArray());
        return Tensor.of(buffer);
    }

    /** Returns the largest slope, so that a caller can see that something was checked. */
    public static double check(Backend backend, Tensor loss, List<Tensor> parameters) {
        List<Tensor> gradients = Gradients.of(loss, parameters);
        Buffer value = backend.allocate(Shape.SCALAR);
        Kernel forward = Plan.compile(backend, Update.store(loss, value));
        double largest = 0;
        for (int p = 0; p < parameters.size(); p++) {
            Buffer parameter = parameters.get(p).buffer();
            double[] gradient = evaluate(backend, gradients.get(p));
            double[] original = parameter.toDoubles();
            for (int i = 0; i < original.length; i++) {
                double slope = 0;
                for (int sign : new int[] {1, -1}) {
                    double[] moved = original.clone();
                    moved[i] += sign * STEP;
                    parameter.write(moved);
                    forward.run();
                    slope += sign * value.toDoubles()[0] / (2 * STEP);
                }
                assertEquals(slope, gradient[i], 1e-6 * (1 + Math.abs(slope)), "parameter " + p + ", value " + i);
                largest = Math.max(largest, Math.abs(slope));
            }
            parameter.write(original);
        }
        return largest;
    }
}
