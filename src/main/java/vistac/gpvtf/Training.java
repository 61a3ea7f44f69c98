package vistac.gpvtf;

import static vistac.gpvtf.Setting.BATCH;
import static vistac.gpvtf.Setting.EPOCHS;
import static vistac.gpvtf.Setting.GENERATOR_STEPS;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import vistac.cluster.Familiarity;
import vistac.kernel.Backend;
import vistac.metrics.Quantile;
import vistac.plan.Batches;

/** Algorithm 1 of the GPVTF paper: the order of the {@link Steps}, and the rows that each one sees. */
public final class Training {
    /** Rows at a time where nothing is trained. It is fixed because the noise is drawn per batch. */
    private static final int PASS_BATCH = 384;

    private static final double LEAST_USUAL_DISTANCE = 1e-3;

    private final Settings settings;
    private final Steps steps;
    private final Batches trainEncoders;
    private final Batches encode;
    private final Batches trainGans;
    private final Batches fuse;

    /** Initialises the networks, and the centres and targets of all three spaces. */
    Training(Backend backend, Settings settings, List<PartialView> views) {
        this.settings = settings;
        steps = new Steps(backend, settings, views);
        int[] all = IntStream.range(0, views.get(0).values().rows()).toArray();
        int[] complete = Arrays.stream(views.get(0).present())
                .filter(row -> Arrays.binarySearch(views.get(1).present(), row) >= 0)
                .toArray();
        trainEncoders = new Batches(backend, all, settings.count(BATCH), steps::trainEncoders);
        encode = new Batches(backend, all, PASS_BATCH, steps::encode);
        trainGans = new Batches(backend, complete, settings.count(BATCH), steps::trainGans);
        fuse = new Batches(backend, all, PASS_BATCH, steps::fuse);

        encode.run();
        fuse.run();
        for (int m = 0; m < steps.spaces.size(); m++) {
            steps.spaces.get(m).start(settings.draws("k-means" + (m + 1)));
        }
    }

    /**
     * Trains a model. Every row must have a view, some row must have both, and each view needs at least k rows.
     *
     * @param listener hears of each epoch as it ends
     */
    public static Gpvtf run(Backend backend, Settings settings, List<PartialView> views, Consumer<Epoch> listener) {
        Training training = new Training(backend, settings, views);
        for (int number = 1; number <= settings.count(EPOCHS); number++) {
            listener.accept(training.epoch(number));
        }
        Gpvtf model = training.steps.model;
        model.centres().write(training.steps.spaces.get(Gpvtf.VIEWS).centres().toDoubles());
        double usual = Quantile.of(training.steps.spaces.get(Gpvtf.VIEWS).distances(), Familiarity.FAMILIAR_SHARE);
        model.usualDistance().write(new double[] {Math.max(LEAST_USUAL_DISTANCE, usual)});
        return model;
    }

    Epoch epoch(int number) {
        long start = System.nanoTime();
        Map<String, Double> losses = new LinkedHashMap<>();

        trainEncoders.shuffle(settings.draws("encoder order"), number);
        trainEncoders.run();
        takeMean(steps.encoderLoss, trainEncoders.count(), number, losses);

        encode.run();

        trainGans.shuffle(settings.draws("gan order"), number);
        trainGans.run();
        for (CrossModalGan gan : steps.gans) {
            takeMean(gan.generatorLoss, trainGans.count() * settings.get(GENERATOR_STEPS), number, losses);
            takeMean(gan.discriminatorLoss, trainGans.count(), number, losses);
        }

        fuse.run();
        for (Space space : steps.spaces) {
            Loss.requireFinite(space.follow(), "the distance to the centres", number);
        }
        return new Epoch(number, (System.nanoTime() - start) / 1e9, Collections.unmodifiableMap(losses));
    }

    private static void takeMean(Loss loss, double stepCount, int epoch, Map<String, Double> losses) {
        losses.put(loss.name(), loss.takeMean(stepCount, epoch));
    }
}
