package vistac.gpvtf;

import static vistac.gpvtf.Gpvtf.perView;
import static vistac.gpvtf.Setting.CODE_WIDTH;
import static vistac.gpvtf.Setting.ENCODER_RATE;

import java.util.List;
import java.util.stream.IntStream;
import vistac.array.Shape;
import vistac.autodiff.Tensor;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Indices;
import vistac.kernel.Kernel;
import vistac.nn.Weights;
import vistac.plan.Plan;
import vistac.plan.Update;

/** The state of a training run, and the steps that change it. Each method records its step for one batch of rows. */
final class Steps {
    final Gpvtf model;
    final List<Space> spaces; // view 1, view 2, fused
    final Loss encoderLoss;
    final List<CrossModalGan> gans;
    final List<Buffer> codes; // z¹, z²: [n, code width]
    final Buffer fusedCodes; // z³

    private final Backend backend;
    private final List<List<Buffer>> features; // per view, [n, width] in blocks
    private final Buffer generatedTerm; // Σₘ φₘ Gₘ(ω, zᵐ): [n, code width]
    private final List<Prior> priors;

    Steps(Backend backend, Settings settings, List<PartialView> views) {
        this.backend = backend;
        Weights.Source xavier = Weights.xavier(settings.draws("weights"));
        model = new Gpvtf(backend, settings, perView(m -> views.get(m).values().columns()), xavier);
        features = perView(m -> backend.adopt(views.get(m).values()));

        int n = views.get(0).values().rows();
        Shape codeShape = Shape.of(n, settings.count(CODE_WIDTH));
        codes = perView(m -> backend.allocate(codeShape));
        generatedTerm = backend.allocate(codeShape);
        fusedCodes = backend.allocate(codeShape);
        priors = perView(m -> new Prior(backend, settings, "fusion" + (m + 1)));

        Buffer scratch = backend.allocate(Shape.of(n, settings.clusters()));
        spaces = List.of(
                new Space(backend, model.equations(), codes.get(0), views.get(0).present(), scratch),
                new Space(backend, model.equations(), codes.get(1), views.get(1).present(), scratch),
                new Space(
                        backend,
                        model.equations(),
                        fusedCodes,
                        IntStream.range(0, n).toArray(),
                        scratch));

        List<Tensor> encoderWeights = perView(model::encoder).stream()
                .flatMap(e -> e.parameters().stream())
                .toList();
        encoderLoss = new Loss(backend, "encoders", encoderWeights, settings.get(ENCODER_RATE));
        Weights discriminatorWeights = new Weights(backend, xavier);
        gans = settings.gans() ? perView(m -> new CrossModalGan(model, m, codes, discriminatorWeights)) : List.of();
    }

    /** A step of both encoders down Eq. 4. The centres, P and the generated term are constants. */
    Kernel trainEncoders(Indices batch) {
        List<Tensor> z = encodings(batch);
        Tensor fused = model.equations().fuse(z, Tensor.rows(generatedTerm, batch));
        Tensor loss = model.equations()
                .encoderLoss(
                        spaces.get(0).kl(z.get(0), batch),
                        spaces.get(1).kl(z.get(1), batch),
                        spaces.get(2).kl(fused, batch));
        return encoderLoss.step(loss);
    }

    /** Stores z¹ and z². */
    Kernel encode(Indices batch) {
        List<Tensor> z = encodings(batch);
        return Plan.compile(backend, perView(m -> Update.scatter(z.get(m), batch, codes.get(m))));
    }

    /** A round of each GAN. They share nothing that changes, so they may run at once. */
    Kernel trainGans(Indices batch) {
        return backend.concurrently(gans.stream().map(gan -> gan.round(batch)).toList());
    }

    /** Stores the generated term and z³, from the stored z¹ and z². */
    Kernel fuse(Indices batch) {
        List<Tensor> z = perView(m -> Tensor.rows(codes.get(m), batch));
        Tensor generated = model.generatedTerm(z, m -> priors.get(m).sample(batch.length()));
        return Plan.compile(
                backend,
                Update.scatter(generated, batch, generatedTerm),
                Update.scatter(model.equations().fuse(z, generated), batch, fusedCodes),
                priors.get(0).advance(),
                priors.get(1).advance());
    }

    private List<Tensor> encodings(Indices batch) {
        return perView(m -> model.encoder(m).apply(Tensor.rows(features.get(m), batch)));
    }
}
