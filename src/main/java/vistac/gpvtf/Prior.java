package vistac.gpvtf;

import static vistac.gpvtf.Setting.NOISE_WIDTH;
import static vistac.gpvtf.Setting.SIGMA;

import vistac.array.Shape;
import vistac.autodiff.Concat;
import vistac.autodiff.Op;
import vistac.autodiff.Tensor;
import vistac.kernel.Backend;
import vistac.kernel.Draws;
import vistac.kernel.Indices;
import vistac.plan.Update;

/** The generators' noise ω: normal values, followed by a uniformly drawn one-hot vector of length k. */
final class Prior {
    private final Settings settings;
    private final Draws draws;
    private final Indices step;

    Prior(Backend backend, Settings settings, String purpose) {
        this.settings = settings;
        draws = settings.draws(purpose);
        step = backend.indices(1);
    }

    /** The mean of ω, which makes a result repeatable. */
    static Tensor mean(Settings settings, int rows) {
        return Concat.of(
                Tensor.filled(Shape.of(rows, settings.count(NOISE_WIDTH)), 0),
                Tensor.filled(Shape.of(rows, settings.clusters()), 1.0 / settings.clusters()));
    }

    /** ω for a batch. It changes with each {@link #advance}. */
    Tensor sample(int rows) {
        Op normal = (backend, inputs, out) -> backend.normal(draws.stream("normal"), step, settings.get(SIGMA), out);
        Op oneHot = (backend, inputs, out) -> backend.oneHot(draws.stream("one-hot"), step, out);
        return Concat.of(
                new Tensor(normal, Shape.of(rows, settings.count(NOISE_WIDTH))),
                new Tensor(oneHot, Shape.of(rows, settings.clusters())));
    }

    Update advance() {
        return Update.increment(step);
    }
}
