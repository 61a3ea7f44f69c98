package vistac.gpvtf;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import vistac.array.Shape;
import vistac.autodiff.Tensor;
import vistac.cluster.Familiarity;
import vistac.cluster.KMeans;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Indices;
import vistac.kernel.Kernel;
import vistac.linalg.Dense;
import vistac.nn.Layer;
import vistac.plan.Batches;
import vistac.plan.Plan;
import vistac.plan.Update;
import vistac.warm.MaskedView;
import vistac.warm.WarmStart;

/** The default's networks: encoders learn the warm start's embedding, generators learn absent codes, and Eq. 4 refines. */
public final class WarmTraining {
    /** How often {@link #run} reports progress before its epochs. */
    public static final int STEPS = 2;

    private static final int ENCODER_STEPS = 300;
    private static final int GENERATOR_STEPS = 100;
    private static final int RESEEDING_ROUNDS = 10;
    private static final double REGRESSION_RATE = 1e-2;

    private final Backend backend;
    private final Dense dense;
    private final Settings settings;
    private final Equations equations;
    private final List<MaskedView> views;
    private final WarmGpvtf model;
    private final Blend blend;
    private final int rows;

    private WarmTraining(Backend backend, Settings settings, WarmStart start) {
        this.backend = backend;
        this.settings = settings;
        dense = new Dense(backend);
        equations = new Equations(settings);
        views = start.views();
        rows = start.embedding().rows();
        model = WarmGpvtf.startingFrom(backend, settings, start);
        blend = model.blend(rows);
        blend.write((row, view) -> views.get(view).has()[row]);
    }

    public static WarmGpvtf run(Backend backend, Settings asked, WarmStart start, Progress progress) {
        WarmTraining training =
                new WarmTraining(backend, asked.fittedTo(start.embedding().columns()), start);
        training.learnEmbedding(start.embedding());
        progress.step();
        training.learnToComplete();
        progress.step();
        training.refine(progress);
        training.learnWhatIsUsual(training.settle());
        return training.model;
    }

    private void learnEmbedding(Tensor embedding) {
        for (int m = 0; m < views.size(); m++) {
            Layer encoder = model.encoders.get(m);
            regress(
                    "encoder" + (m + 1),
                    encoder,
                    encoder::apply,
                    views.get(m).values(),
                    embedding,
                    views.get(m).present(),
                    ENCODER_STEPS);
        }
    }

    private void learnToComplete() {
        List<Tensor> codes = codes().stream().map(dense::evaluate).toList();
        for (int view = 0; view < model.generators.size(); view++) {
            int m = view;
            Blend others = model.blend(rows);
            others.write((row, v) -> v != m && views.get(v).has()[row]);
            int[] linked = Arrays.stream(views.get(m).present())
                    .filter(row ->
                            views.stream().filter(other -> other.has()[row]).count() > 1)
                    .toArray();
            regress(
                    "generator" + (m + 1),
                    model.generators.get(m),
                    x -> model.generate(m, x),
                    dense.evaluate(others.mean(codes)),
                    codes.get(m),
                    linked,
                    GENERATOR_STEPS);
        }
    }

    /** Eq. 6 for at least so many steps, in whole passes, at a rate that falls to 0. */
    private void regress(
            String name,
            Layer network,
            UnaryOperator<Tensor> apply,
            Tensor inputs,
            Tensor targets,
            int[] among,
            int steps) {
        Loss loss = new Loss(backend, name, network.parameters(), REGRESSION_RATE);
        Batches batches = evenBatches(
                among,
                batch -> loss.step(Equations.squaredError(
                        apply.apply(Tensor.rows(inputs.buffer(), batch)), Tensor.rows(targets.buffer(), batch))));
        int passes = (steps - 1) / batches.count() + 1;
        for (int pass = 0; pass < passes; pass++) {
            int done = pass * batches.count();
            batches.shuffle(settings.draws(name + " order"), pass);
            batches.run(
                    step -> loss.setRate(REGRESSION_RATE * (1 - (double) (done + step) / (passes * batches.count()))));
        }
    }

    /** A last batch of a few rows would take as large a step as the others, on a far noisier gradient. */
    private Batches evenBatches(int[] among, Function<Indices, Kernel> recorder) {
        int count = (among.length - 1) / settings.count(Setting.BATCH) + 1;
        return new Batches(backend, among, (among.length - 1) / count + 1, recorder);
    }

    private List<Tensor> codes() {
        return model.encode(views.stream().map(MaskedView::values).toList());
    }

    /** The fused term of Eq. 4, on the encoders. The centres are held, and P is renewed before each epoch. */
    private void refine(Progress progress) {
        Buffer fused = backend.allocate(Shape.of(rows, model.centres.columns()));
        Buffer target = backend.allocate(Shape.of(rows, settings.clusters()));
        Kernel retarget = backend.sequence(List.of(
                Plan.compile(backend, Update.store(model.fuse(codes(), blend), fused)),
                equations.target(backend, fused, model.centres.buffer(), target)));
        List<Tensor> parameters = model.encoders.stream()
                .flatMap(encoder -> encoder.parameters().stream())
                .toList();
        Loss loss = new Loss(backend, "encoders", parameters, settings.get(Setting.ENCODER_RATE));
        Batches batches = evenBatches(IntStream.range(0, rows).toArray(), batch -> {
            List<Tensor> codes = model.encode(
                    model.perView(m -> Tensor.rows(views.get(m).values().buffer(), batch)));
            return loss.step(
                    equations.kl(Tensor.rows(target, batch), model.fuse(codes, blend.rows(batch)), model.centres));
        });
        for (int number = 1; number <= settings.count(Setting.EPOCHS); number++) {
            long start = System.nanoTime();
            retarget.run();
            batches.shuffle(settings.draws("encoder order"), number);
            batches.run();
            Map<String, Double> losses = Map.of(loss.name(), loss.takeMean(batches.count(), number));
            progress.epoch(new Epoch(number, (System.nanoTime() - start) / 1e9, losses));
        }
    }

    /** Each row's cluster. If the networks have left one with no rows, k-means reseeds it. */
    private int[] settle() {
        Buffer fused = dense.evaluate(model.fuse(codes(), blend)).buffer(), centres = model.centres.buffer();
        Indices nearest = backend.indices(rows);
        backend.nearestCentre(fused, centres, nearest, backend.allocate(Shape.of(rows, 1)))
                .run();
        int[] labels = new int[rows];
        nearest.read(labels);
        if (Arrays.stream(labels).distinct().count() == centres.rows()) {
            return labels;
        }
        KMeans kMeans = new KMeans(backend, fused, centres.rows());
        kMeans.centres().write(centres.toFloats());
        kMeans.refine(RESEEDING_ROUNDS);
        centres.write(kMeans.centres().toFloats());
        return kMeans.labels();
    }

    private void learnWhatIsUsual(int[] labels) {
        int k = settings.clusters();
        double[] usual = new double[views.size()];
        for (int m = 0; m < views.size(); m++) {
            Tensor directions = views.get(m).values();
            Plan.compile(
                            backend,
                            Update.store(
                                    dense.meansBy(directions, labels, k).unitRows(),
                                    model.prototypes.get(m).buffer()))
                    .run();
            usual[m] = new Familiarity(
                            dense, dense.select(directions, views.get(m).present()))
                    .usualGap(model.prototypes.get(m));
        }
        model.usualGaps.write(usual);
    }
}
