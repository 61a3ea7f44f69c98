package vistac.gpvtf;

import static vistac.gpvtf.Setting.CODE_WIDTH;

import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import vistac.array.Shape;
import vistac.autodiff.Concat;
import vistac.autodiff.SquaredDistances;
import vistac.autodiff.Tensor;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.nn.Layer;
import vistac.nn.Weights;

/** GPVTF as published: the encoders, the generators and the fused space's centres. Threads may share a trained one. */
public final class Gpvtf implements ClusterNetwork {
    public static final int VIEWS = 2;

    private static final String CENTRES = "centres";

    private final Backend backend;
    private final Settings settings;
    private final Equations equations;
    private final List<Integer> widths;
    private final Weights weights;
    private final List<Layer> encoders;
    private final List<Layer> generators; // none without the GANs
    private final Buffer centres; // [k, code width]
    private final Buffer usualDistance; // [1, 1]: the squared distance from its centre that few training rows exceed

    /** A model over views of these widths, with its parameters from the source. */
    public Gpvtf(Backend backend, Settings settings, List<Integer> widths, Weights.Source source) {
        this.backend = backend;
        this.settings = settings;
        this.widths = List.copyOf(widths);
        equations = new Equations(settings);
        weights = new Weights(backend, source);
        encoders = perView(m -> Networks.encoder(weights, settings, m, widths.get(m)));
        generators = settings.gans()
                ? perView(m -> Networks.generator(
                        weights,
                        settings,
                        m,
                        settings.count(CODE_WIDTH) + settings.count(Setting.NOISE_WIDTH) + settings.clusters()))
                : List.of();
        centres = weights.parameter(CENTRES, Shape.of(settings.clusters(), settings.count(CODE_WIDTH)))
                .buffer();
        usualDistance = weights.parameter("usual_distance", Shape.SCALAR).buffer();
    }

    static <T> List<T> perView(IntFunction<T> make) {
        return IntStream.range(0, VIEWS).mapToObj(make).toList();
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public Map<String, Buffer> parameters() {
        return weights.named();
    }

    Backend backend() {
        return backend;
    }

    Equations equations() {
        return equations;
    }

    Buffer centres() {
        return centres;
    }

    Buffer usualDistance() {
        return usualDistance;
    }

    Layer encoder(int m) {
        return encoders.get(m);
    }

    Layer generator(int m) {
        return generators.get(m);
    }

    /** Gₘ(ω, zᵐ). */
    Tensor generate(int m, Tensor z, Tensor omega) {
        return generator(m).apply(Concat.of(z, omega));
    }

    /** Σₘ φₘ Gₘ(ωₘ, zᵐ), which is 0 without the GANs. */
    Tensor generatedTerm(List<Tensor> z, IntFunction<Tensor> omega) {
        return settings.gans()
                ? equations.generatedTerm(perView(m -> generate(m, z.get(m), omega.apply(m))))
                : Tensor.filled(z.get(0).shape(), 0);
    }

    /** ω is at its mean. */
    @Override
    public Inference inference(int rows) {
        List<Buffer> inputs = perView(m -> backend.allocate(Shape.of(rows, widths.get(m))));
        List<Tensor> z = perView(m -> encoder(m).apply(Tensor.of(inputs.get(m))));
        Tensor fused = equations.fuse(z, generatedTerm(z, m -> Prior.mean(settings, rows)));
        Tensor distances = SquaredDistances.of(fused, Tensor.of(centres));
        return Inference.of(
                backend,
                inputs,
                presence -> {},
                fused,
                distances,
                distances.times(1 / usualDistance.toDoubles()[0]));
    }
}
