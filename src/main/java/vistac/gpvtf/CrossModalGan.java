package vistac.gpvtf;

import static vistac.gpvtf.Setting.DISCRIMINATOR_RATE;
import static vistac.gpvtf.Setting.GENERATOR1_RATE;
import static vistac.gpvtf.Setting.GENERATOR2_RATE;
import static vistac.gpvtf.Setting.GENERATOR_STEPS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import vistac.autodiff.Tensor;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Indices;
import vistac.kernel.Kernel;
import vistac.nn.Layer;
import vistac.nn.Weights;

/** Gₘ against Dₘ: from view m's code, Gₘ learns to make the other view's. All codes are constants here. */
final class CrossModalGan {
    final Loss generatorLoss;
    final Loss discriminatorLoss;

    private final Gpvtf model;
    private final int m;
    private final List<Buffer> codes;
    private final Layer discriminator;
    private final Prior prior;

    CrossModalGan(Gpvtf model, int m, List<Buffer> codes, Weights weights) {
        this.model = model;
        this.m = m;
        this.codes = codes;
        Backend backend = model.backend();
        Settings settings = model.settings();
        discriminator = Networks.discriminator(weights, settings, m);
        prior = new Prior(backend, settings, "gan" + (m + 1));
        double generatorRate = settings.get(m == 0 ? GENERATOR1_RATE : GENERATOR2_RATE);
        generatorLoss =
                new Loss(backend, "generator" + (m + 1), model.generator(m).parameters(), generatorRate);
        discriminatorLoss = new Loss(
                backend, "discriminator" + (m + 1), discriminator.parameters(), settings.get(DISCRIMINATOR_RATE));
    }

    /** Five generator steps and then one discriminator step, on a batch of complete rows. Each draws fresh noise. */
    Kernel round(Indices batch) {
        Tensor fake = model.generate(m, Tensor.rows(codes.get(m), batch), prior.sample(batch.length()));
        Tensor real = Tensor.rows(codes.get(1 - m), batch);
        Equations equations = model.equations();
        Kernel generatorStep = generatorLoss.step(equations.generatorLoss(discriminator, fake, real), prior.advance());
        List<Kernel> steps =
                new ArrayList<>(Collections.nCopies(model.settings().count(GENERATOR_STEPS), generatorStep));
        steps.add(discriminatorLoss.step(equations.discriminatorLoss(discriminator, fake, real), prior.advance()));
        return model.backend().sequence(steps);
    }
}
