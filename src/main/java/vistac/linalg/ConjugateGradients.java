package vistac.linalg;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import vistac.array.Shape;
import vistac.autodiff.Tensor;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;
import vistac.plan.Plan;
import vistac.plan.Update;

/** Solves A X = B for a symmetric positive definite A. The columns go their own ways, but share each product with A. */
public final class ConjugateGradients {
    private static final double TOLERANCE = 1e-4;
    private static final int MOST_STEPS = 1000;

    private ConjugateGradients() {}

    /** Ends when each column's residual is within 1e-4 of its length in B. */
    public static Tensor solve(Dense dense, UnaryOperator<Tensor> timesA, Tensor b) {
        Backend backend = dense.backend();
        Shape perColumn = Shape.of(1, b.columns());
        Tensor x = Tensor.of(backend.allocate(b.shape()));
        Tensor residual = Tensor.of(backend.allocate(b.shape()));
        Tensor direction = Tensor.of(backend.allocate(b.shape()));
        Tensor image = Tensor.of(backend.allocate(b.shape())); // A · direction
        Buffer factors = backend.allocate(perColumn);
        Buffer dots = backend.allocate(perColumn);
        Tensor factor = Tensor.of(factors).broadcastTo(b.shape());

        Tensor turned = residual.plus(direction.times(factor));
        Tensor product = timesA.apply(turned);
        Kernel turn = Plan.compile(
                backend,
                Update.store(turned, direction.buffer()),
                Update.store(product, image.buffer()),
                Update.store(turned.times(product).sumTo(perColumn), dots));
        Tensor left = residual.minus(image.times(factor));
        Kernel move = Plan.compile(
                backend,
                Update.accumulate(direction.times(factor), x.buffer()),
                Update.store(left, residual.buffer()),
                Update.store(left.times(left).sumTo(perColumn), dots));

        Plan.compile(backend, Update.store(b, residual.buffer())).run();
        double[] squares = dense.columnDots(residual, residual);
        double[] goals = Arrays.stream(squares)
                .map(square -> TOLERANCE * TOLERANCE * square)
                .toArray();
        for (int step = 0; step < MOST_STEPS && !allWithin(squares, goals); step++) {
            turn.run();
            factors.write(ratios(squares, dots.toDoubles(), squares, goals));
            move.run();
            double[] before = squares;
            squares = dots.toDoubles();
            factors.write(ratios(squares, before, squares, goals));
        }
        return x;
    }

    private static boolean allWithin(double[] squares, double[] goals) {
        return IntStream.range(0, goals.length).allMatch(j -> squares[j] <= goals[j]);
    }

    /** A column that has reached its goal gets 0, and so stays where it is. */
    private static double[] ratios(double[] above, double[] below, double[] squares, double[] goals) {
        return IntStream.range(0, above.length)
                .mapToDouble(j -> squares[j] <= goals[j] ? 0 : above[j] / below[j])
                .toArray();
    }
}
