package vistac.gpvtf;

import static vistac.gpvtf.Setting.CODE_WIDTH;

import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import vistac.array.Shape;
import vistac.autodiff.Concat;
import vistac.autodiff.Tensor;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;
import vistac.nn.Layer;
import vistac.nn.Weights;
import vistac.plan.Plan;
import vistac.plan.Update;

/** A GPVTF model: the encoders, the generators and the fused space's centres. Threads may share a trained one. */
public final class Gpvtf {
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

    /** A model over views of these widths, with its parameters from the source. */
    public Gpvtf(Backend backend, Settings settings, List<Integer> widths, Weights.Source source) {
        this.backend = backend;
        this.settings = settings;
        this.widths = List.copyOf(widths);
        equations = new Equations(settings);
        weights = new Weights(backend, source);
        encoders = perView(m -> Networks.encoder(weights, settings, m, widths.get(m)));
        generators = settings.gans() ? perView(m -> Networks.generator(weights, settings, m)) : List.of();
        centres = weights.parameter(CENTRES, Shape.of(settings.clusters(), settings.count(CODE_WIDTH)))
                .buffer();
    }

    static <T> List<T> perView(IntFunction<T> make) {
        return IntStream.range(0, VIEWS).mapToObj(make).toList();
    }

    public Settings settings() {
        return settings;
    }

    /** By name, all that a later {@link Weights.Source} must supply. */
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

    /** Plans the model's answer for a fixed number of rows, with ω at its mean. Each thread needs its own. */
    public Inference inference(int rows) {
        List<Buffer> inputs = perView(m -> backend.allocate(Shape.of(rows, widths.get(m))));
        List<Tensor> z = perView(m -> encoder(m).apply(Tensor.of(inputs.get(m))));
        Tensor fused = equations.fuse(z, generatedTerm(z, m -> Prior.mean(settings, rows)));
        Buffer codes = backend.allocate(fused.shape());
        Buffer q = backend.allocate(Shape.of(rows, settings.clusters()));
        Kernel embed = Plan.compile(backend, Update.store(fused, codes));
        return new Inference(
                inputs, backend.sequence(List.of(embed, equations.assignment(backend, codes, centres, q))), codes, q);
    }

    /**
     * Write the inputs, run the kernel, read the results.
     *
     * @param inputs per view, [rows, width]: z-scores, with zeros for an absent view
     * @param codes z³, [rows, code width]
     * @param q q³, [rows, k]; a row's cluster is its largest value
     */
    public record Inference(List<Buffer> inputs, Kernel kernel, Buffer codes, Buffer q) {}
}
