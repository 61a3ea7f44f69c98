package vistac.gpvtf;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import vistac.array.Shape;
import vistac.autodiff.FiniteDifferences;
import vistac.autodiff.Gradients;
import vistac.autodiff.Tensor;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.reference.ReferenceBackend;
import vistac.nn.Layer;
import vistac.nn.Weights;

class EquationsTest {
    private static final int ROWS = 5, FEATURES = 4, CODE = 3, CLUSTERS = 2;

    private final Backend backend = new ReferenceBackend();
    private final SplittableRandom random = new SplittableRandom(11);
    private final Settings settings = Settings.paper(
            CLUSTERS,
            0,
            true,
            Map.of(
                    Setting.ENCODER_WIDTH,
                    6.0,
                    Setting.CODE_WIDTH,
                    (double) CODE,
                    Setting.GENERATOR_WIDTH,
                    5.0,
                    Setting.DISCRIMINATOR_WIDTH,
                    4.0,
                    Setting.NOISE_WIDTH,
                    2.0,
                    Setting.BETA,
                    0.7,
                    Setting.GAMMA,
                    2.0));
    private final Equations equations = new Equations(settings);

    /** Biases too are random, which keeps ReLU's inputs off their kink. */
    private final Weights.Source source =
            (name, shape) -> any(shape.rows(), shape.columns()).buffer().toFloats();

    private final Gpvtf model = new Gpvtf(backend, settings, List.of(FEATURES, FEATURES), source);
    private final Layer discriminator = Networks.discriminator(new Weights(backend, source), settings, 0);

    private Tensor any(int rows, int columns) {
        return FiniteDifferences.random(backend, random, rows, columns);
    }

    @Test
    void onePassGivesEachEncoderTheGradientOfItsOwnEquation4() {
        List<Tensor> z = Gpvtf.perView(m -> model.encoder(m).apply(any(ROWS, FEATURES)));
        List<Tensor> kl = Stream.of(z.get(0), z.get(1), equations.fuse(z, any(ROWS, CODE)))
                .map(code -> equations.kl(any(ROWS, CLUSTERS).softplus(), code, any(CLUSTERS, CODE)))
                .toList();
        Tensor joint = equations.encoderLoss(kl.get(0), kl.get(1), kl.get(2));
        for (int m = 0; m < 2; m++) {
            List<Tensor> parameters = model.encoder(m).parameters();
            assertTrue(FiniteDifferences.check(backend, joint, parameters) > 0.01);
            Tensor own = kl.get(m).plus(kl.get(2).times(0.7));
            assertArrayEquals(
                    FiniteDifferences.evaluate(
                            backend, Gradients.of(own, parameters).get(0)),
                    FiniteDifferences.evaluate(
                            backend, Gradients.of(joint, parameters).get(0)),
                    1e-12);
        }
    }

    @Test
    void theGanLossesHaveTheirGradients() {
        Tensor fake = model.generate(0, any(ROWS, CODE), new Prior(backend, settings, "test").sample(ROWS));
        Tensor real = any(ROWS, CODE);
        assertTrue(FiniteDifferences.check(
                        backend,
                        equations.generatorLoss(discriminator, fake, real),
                        model.generator(0).parameters())
                > 0.01);
        assertTrue(FiniteDifferences.check(
                        backend, equations.discriminatorLoss(discriminator, fake, real), discriminator.parameters())
                > 0.01);
    }

    @Test
    void equations2And3OnAWorkedExample() {
        Buffer z = backend.adopt(Shape.of(2, 1), new float[] {0, 1});
        Buffer centres = backend.adopt(Shape.of(2, 1), new float[] {0, 2});
        Buffer out = backend.allocate(Shape.of(2, 2));
        Equations paper = new Equations(Settings.paper(2, 0, true, Map.of()));
        paper.assignment(backend, z, centres, out).run();
        assertArrayEquals(new double[] {5.0 / 6, 1.0 / 6, 0.5, 0.5}, out.toDoubles(), 1e-12);
        paper.target(backend, z, centres, out).run(); // the clusters' frequencies are 4/3 and 2/3
        assertArrayEquals(new double[] {25.0 / 27, 2.0 / 27, 1.0 / 3, 2.0 / 3}, out.toDoubles(), 1e-12);
    }
}
