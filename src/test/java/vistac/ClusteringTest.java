package vistac;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static vistac.Blobs.assertRefused;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vistac.gpvtf.Epoch;
import vistac.gpvtf.Setting;
import vistac.metrics.Scores;

class ClusteringTest {
    private final Engine engine = Engine.open(Device.CPU, 2);
    private final Blobs blobs = Blobs.of(90, 20, 17);

    @AfterEach
    void close() {
        engine.close();
    }

    private float[][] codes(Samples samples, ClusterOptions options) {
        return engine.cluster(samples, options).model().embed(samples).toArrays();
    }

    private float[][] codes(Blobs data) {
        return codes(data.samples(), Blobs.quick());
    }

    @Test
    void findsTheGroupsAndEachLossIsReported() {
        List<Epoch> heard = new ArrayList<>();
        Clustering result =
                engine.cluster(blobs.samples(), ClusterOptions.paper(Blobs.K).with(Setting.EPOCHS, 4), heard::add);
        assertEquals(new Scores(1, 1, 1, 1, 1), result.predictions().score(blobs.truth()));
        assertEquals(heard, result.epochs());
        assertEquals(
                List.of("encoders", "generator1", "discriminator1", "generator2", "discriminator2"),
                List.copyOf(heard.get(3).losses().keySet()));
    }

    @Test
    void generatorsLearnTheOtherViewWhileTheEncodersStandStill() {
        ClusterOptions options = ClusterOptions.paper(Blobs.K)
                .with(Setting.EPOCHS, 5)
                .with(Setting.ENCODER_RATE, 1e-12)
                .with(Setting.LAMBDA, 100)
                .with(Setting.GENERATOR1_RATE, 1e-3);
        List<Epoch> epochs = engine.cluster(blobs.samples(), options).epochs();
        assertTrue(epochs.get(4).losses().get("generator1")
                < 0.2 * epochs.get(0).losses().get("generator1"));
    }

    @Test
    void theBackEndsAgreeOnAWholeRunAndOnEachOthersModels(@TempDir Path folder) {
        Samples samples = blobs.samples().withDropped(0.2, 0);
        Clustering onCpu = engine.cluster(samples, Blobs.quick());
        onCpu.model().save(folder.resolve("model.safetensors"));
        try (Engine reference = Engine.open(Device.REFERENCE)) {
            assertArrayEquals(
                    onCpu.predictions().numbers(),
                    reference.load(folder).predict(samples).numbers());
            Clustering onReference = reference.cluster(samples, Blobs.quick());
            assertEquals(
                    1,
                    Scores.of(
                                    onCpu.predictions().numbers(),
                                    onReference.predictions().numbers())
                            .acc());
            onReference
                    .epochs()
                    .get(1)
                    .losses()
                    .forEach((name, loss) ->
                            assertEquals(loss, onCpu.epochs().get(1).losses().get(name), 1e-4, name));
        }
    }

    @Test
    void everySettingChangesTheRun() {
        Blobs noise = Blobs.of(90, 20, 17);
        Random random = new Random(1);
        noise.views().stream()
                .flatMap(Arrays::stream)
                .forEach(row -> IntStream.range(0, row.length).forEach(j -> row[j] = random.nextFloat()));
        ClusterOptions base = Blobs.quick().with(Setting.ENCODER_RATE, 0.01);
        List<ClusterOptions> variants = new ArrayList<>(List.of(base, base.withSeed(1), base.withoutFusedKl()));
        for (Setting setting : Setting.values()) {
            variants.add(
                    base.with(setting, setting.isWhole() ? 1 : base.settings().get(setting) * 3));
        }
        List<String> results = variants.stream()
                .map(options -> Arrays.deepToString(codes(noise.samples(), options)))
                .toList();
        for (int i = 0; i < results.size(); i++) {
            assertEquals(
                    i,
                    results.indexOf(results.get(i)),
                    variants.get(i).settings().toString());
        }
    }

    @Test
    void theAblationsAreThePapers() {
        Samples samples = blobs.samples();
        assertArrayEquals(
                codes(samples, Blobs.quick().with(Setting.BETA, 0)),
                codes(samples, Blobs.quick().withoutFusedKl()));
        ClusterOptions paper = ClusterOptions.paper(Blobs.K).with(Setting.EPOCHS, 1);
        assertArrayEquals(
                codes(samples, paper.with(Setting.PHI1, 0).with(Setting.PHI2, 0)), codes(samples, paper.withoutGans()));
        assertEquals(
                Set.of("encoders"),
                engine.cluster(samples, paper.withoutGans())
                        .epochs()
                        .get(0)
                        .losses()
                        .keySet());
        assertRefused(() -> paper.withoutGans().with(Setting.LAMBDA, 1).settings(), "lambda has no effect");
        assertRefused(() -> paper.with(Setting.BETA, 2).withoutFusedKl().settings(), "beta has no effect");
        assertRefused(() -> paper.with(Setting.EPOCHS, 0).with(Setting.BATCH, 8).settings(), "batch has no effect");
        assertRefused(() -> paper.with(Setting.ALPHA, Double.NaN), "alpha must be from 0 to 1");
    }

    @Test
    void theScaleOfAViewDoesNotMatter() {
        float[][] expected = codes(blobs);
        for (int view = 0; view < 2; view++) {
            for (float[] row : blobs.view(view)) {
                for (int j = 0; j < row.length; j++) {
                    row[j] = Math.scalb(row[j], view == 0 ? -14 : 14);
                }
            }
        }
        assertArrayEquals(expected, codes(blobs));
    }

    @Test
    void theValuesOfAConstantColumnOrAMaskedRowDoNotMatter() {
        boolean[][] mask = IntStream.range(0, 90)
                .mapToObj(row -> new boolean[] {row != 4, true})
                .toArray(boolean[][]::new);
        Arrays.stream(blobs.view(0)).forEach(row -> row[2] = 0.1f);
        float[][] expected = codes(blobs.samples().withMask(mask), Blobs.quick());
        Arrays.stream(blobs.view(0)).forEach(row -> row[2] = 777);
        Arrays.fill(blobs.view(0)[4], 1e9f);
        assertArrayEquals(expected, codes(blobs.samples().withMask(mask), Blobs.quick()));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 20, 65})
    void shortBatchesTrain(int rows) {
        Blobs few = Blobs.of(rows, rows, 1);
        Clustering result = engine.cluster(few.samples(), Blobs.quick());
        assertEquals(1, result.predictions().score(few.truth()).acc());
    }

    @Test
    void aRowWithNoViewGetsNoClusterAndChangesNothing() {
        Samples without = blobs.samples().withDropped(0.3, 5);
        List<View> views = new ArrayList<>();
        for (View view : without.views()) {
            List<float[]> rows = new ArrayList<>(List.of(view.values().toArrays()));
            rows.add(0, new float[view.columns()]);
            Arrays.fill(rows.get(0), Float.NaN);
            views.add(View.of(view.name(), rows.toArray(float[][]::new)));
        }
        Samples with = Samples.of(views).withDropped(0.3, 5);
        Clustering result = engine.cluster(with, Blobs.quick());
        float[][] codes = result.model().embed(with).toArrays();
        assertEquals(Predictions.NONE, result.predictions().number(0));
        assertTrue(Float.isNaN(codes[0][0]));
        assertArrayEquals(codes(without, Blobs.quick()), Arrays.copyOfRange(codes, 1, codes.length));
    }

    @Test
    void impossibleJobsAreRefused() {
        Samples samples = blobs.samples();
        assertRefused(() -> engine.cluster(samples, ClusterOptions.paper(1)), "k is 1", "90");
        assertRefused(() -> engine.cluster(samples, ClusterOptions.paper(91)), "k is 91", "90");
        assertRefused(
                () -> engine.cluster(samples.withDropped(0.5, 0), ClusterOptions.paper(80)), "k is 80", "only 67");
        assertRefused(
                () -> engine.cluster(samples.withDropped(1, 0), Blobs.quick()), "no sample has both views", "align");
        assertRefused(
                () -> engine.cluster(Samples.of(samples.views().get(0), View.none()), Blobs.quick()),
                "exactly 2 views");
        blobs.views().forEach(view -> Arrays.setAll(view, row -> view[row % 2]));
        assertRefused(() -> engine.cluster(blobs.samples(), Blobs.quick()), "k is 3", "distinct rows, 2");
        Arrays.fill(blobs.view(1), blobs.view(1)[0]);
        assertRefused(() -> engine.cluster(blobs.samples(), Blobs.quick()), "touch has the same values in every row");
    }

    @Test
    void divergenceStopsTheRunAndSaysWhere() {
        ClusterOptions wild =
                ClusterOptions.paper(Blobs.K).with(Setting.GENERATOR1_RATE, 1e6).with(Setting.PHI1, 1e6);
        assertRefused(() -> engine.cluster(blobs.samples(), wild), "diverged", "epoch 1");
    }
}
