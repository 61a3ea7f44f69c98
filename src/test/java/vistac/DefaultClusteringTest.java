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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import vistac.gpvtf.ClusterNetwork;
import vistac.gpvtf.Setting;

class DefaultClusteringTest {
    private final Engine engine = Engine.open(Device.CPU, 2);

    @AfterEach
    void close() {
        engine.close();
    }

    private static Samples samples(List<float[][]> views) {
        return Samples.of(IntStream.range(0, views.size())
                .mapToObj(v -> View.of("v" + v, views.get(v)))
                .toList());
    }

    private static float[][] noise(int rows, int columns, long seed) {
        Random random = new Random(seed);
        float[][] values = new float[rows][columns];
        Arrays.stream(values)
                .forEach(row -> IntStream.range(0, columns).forEach(j -> row[j] = (float) random.nextGaussian()));
        return values;
    }

    private static boolean[][] mask(int rows, int views, ClusterNetwork.Presence presence) {
        boolean[][] mask = new boolean[rows][views];
        IntStream.range(0, rows * views).forEach(i -> mask[i / views][i % views] = presence.has(i / views, i % views));
        return mask;
    }

    private Clustering fit(Samples samples) {
        return engine.cluster(samples, ClusterOptions.defaults(Blobs.K));
    }

    @ParameterizedTest
    @CsvSource({"3, 3, 1", "20, 20, 2", "65, 1, 1", "129, 300, 6"})
    void oddShapesAreClustered(int rows, int first, int second) {
        Blobs blobs = Blobs.of(rows, first, second);
        assertEquals(1, fit(blobs.samples()).predictions().score(blobs.truth()).acc());
    }

    @Test
    void equalColumnsDoNoHarm() {
        Blobs blobs = Blobs.of(90, 20, 5);
        blobs.views().stream().flatMap(Arrays::stream).forEach(row -> row[1] = row[0]);
        assertEquals(1, fit(blobs.samples()).predictions().score(blobs.truth()).acc());
    }

    @Test
    void noRowNeedsEveryViewAndNewRowsNeedOnlyOne() {
        Blobs blobs = Blobs.of(150, 20, 5, 30, 8);
        Samples all = samples(blobs.views());
        Clustering result = fit(all.withMask(mask(150, 4, (row, view) -> Math.floorMod(view - row / 3 % 3, 4) < 2)));
        assertEquals(1, result.predictions().score(blobs.truth()).acc());
        for (int only = 0; only < 4; only++) {
            int kept = only;
            assertArrayEquals(
                    result.predictions().numbers(),
                    result.model()
                            .predict(all.withMask(mask(150, 4, (row, view) -> view == kept)))
                            .numbers());
        }
        assertRefused(
                () -> fit(all.withMask(mask(150, 4, (row, view) -> view / 2 == row % 2))),
                "no sample links v2 with v0",
                "align");
    }

    @Test
    void aViewOfNoiseIsSwitchedOff() {
        Blobs blobs = Blobs.of(150, 20, 18);
        Clustering result = fit(samples(List.of(blobs.view(0), noise(150, 40, 1), blobs.view(1)))
                .withDropped(0.3, 0));
        List<Double> weights = result.model().viewWeights();
        assertTrue(
                Math.pow(weights.get(1), 2) < 0.01 && weights.get(0) > 0.5 && weights.get(2) > 0.5, weights.toString());
        assertEquals(1, result.predictions().score(blobs.truth()).acc());
    }

    @Test
    void aViewOfNoiseLeavesTheBalanceOfTheOthers() {
        Blobs blobs = Blobs.of(150, 20, 18);
        float[][] blur = noise(150, 18, 2);
        IntStream.range(0, 150 * 18)
                .forEach(i -> blur[i / 18][i % 18] = blobs.view(1)[i / 18][i % 18] + 5 * blur[i / 18][i % 18]);
        List<Double> two = fit(samples(List.of(blobs.view(0), blur))).model().viewWeights();
        List<Double> three = fit(samples(List.of(blobs.view(0), blur, noise(150, 40, 1))))
                .model()
                .viewWeights();
        assertEquals(two.get(1) / two.get(0), three.get(1) / three.get(0), 0.03);
    }

    @Test
    void ringsThatNoLinearMapPartsAreFound() {
        Random random = new Random(0);
        float[][][] views = new float[2][400][];
        for (int i = 0; i < 800; i++) {
            double angle = 2 * Math.PI * random.nextDouble(), radius = 1 + 3 * (i % 2) + 0.1 * random.nextGaussian();
            views[i / 400][i % 400] =
                    new float[] {(float) (radius * Math.cos(angle)), (float) (radius * Math.sin(angle))};
        }
        Labels truth = Labels.of(IntStream.range(0, 400).map(i -> i % 2).toArray());
        assertEquals(
                1,
                engine.cluster(samples(List.of(views)), ClusterOptions.defaults(2))
                        .predictions()
                        .score(truth)
                        .acc());
    }

    @Test
    void kClustersComeBackEvenWhereMostHaveOneRow() {
        Samples samples = samples(List.of(noise(40, 12, 1), noise(40, 9, 2))).withDropped(0.2, 0);
        for (int k : new int[] {15, 30, 40}) {
            assertEquals(
                    k,
                    Arrays.stream(engine.cluster(samples, ClusterOptions.defaults(k))
                                    .predictions()
                                    .numbers())
                            .distinct()
                            .count());
        }
    }

    @Test
    void withoutKTheDataDecides() {
        Clustering result =
                engine.cluster(Blobs.of(120, 20, 18).samples().withDropped(0.2, 0), ClusterOptions.defaults());
        assertEquals(Blobs.K, result.model().settings().clusters());
        assertTrue(
                result.candidates().get(0).score() > result.candidates().get(1).score());
    }

    @Test
    void scaleConstantColumnsEqualRowsAndEmptyRowsChangeNothing() {
        Blobs blobs = Blobs.of(90, 20, 17);
        Arrays.stream(blobs.view(0)).forEach(row -> row[2] = 5);
        int[] expected = fit(blobs.samples()).predictions().numbers();
        Arrays.stream(blobs.view(0)).forEach(row -> row[2] = -7);
        Arrays.stream(blobs.view(1))
                .forEach(row -> IntStream.range(0, row.length).forEach(j -> row[j] = Math.scalb(row[j], 14)));
        List<float[][]> longer = blobs.views().stream()
                .map(view -> Stream.concat(Stream.of(new float[view[0].length]), Stream.of(view))
                        .toArray(float[][]::new))
                .toList();
        int[] found = fit(samples(longer)).predictions().numbers();
        assertEquals(Predictions.NONE, found[0]);
        assertArrayEquals(expected, Arrays.copyOfRange(found, 1, 91));

        blobs.views().forEach(view -> Arrays.setAll(view, row -> view[row % 3]));
        assertEquals(1, fit(blobs.samples()).predictions().score(blobs.truth()).acc());
    }

    @Test
    void rowsBetweenClustersAreLessCertainAndStrangersAreNovel() {
        Blobs blobs = Blobs.of(150, 40, 30);
        List<GroupedView> grouped = blobs.samples().views().stream()
                .map(view -> GroupedView.of(view, blobs.truth()))
                .toList();
        float[][] x = blobs.view(0);
        float[] between = new float[40], stranger = noise(1, 40, 3)[0], offTheScale = new float[40];
        for (int j = 0; j < 40; j++) {
            between[j] = (x[0][j] + x[1][j]) / 2;
            offTheScale[j] = 50 * x[0][j];
            stranger[j] = (x[0][j] + x[1][j] + x[2][j]) / 3 + 6 * stranger[j];
        }
        Samples rows = Samples.of(View.of("vision", new float[][] {x[3], between, offTheScale, stranger}), View.none());
        for (Model model : List.of(
                fit(blobs.samples()).model(),
                engine.cluster(blobs.samples(), Blobs.quick()).model(),
                engine.align(grouped.get(0), grouped.get(1), AlignOptions.defaults())
                        .model())) {
            Predictions found = model.predict(rows);
            assertTrue(found.confidence(0) > found.confidence(1), model.toString());
            assertTrue(found.isNovel(2));
            assertTrue(model.predict(blobs.samples()).novelCount() <= 3);
        }
        assertTrue(fit(blobs.samples()).model().predict(rows).isNovel(3));
    }

    @Test
    void threadsChangeNoBitAndASavedModelRepeatsOnAnotherBackEnd(@TempDir Path folder) {
        Samples samples = Blobs.of(100, 30, 3).samples().withDropped(0.3, 0);
        ClusterModel model = fit(samples).model();
        model.save(folder.resolve("m"));
        try (Engine single = Engine.open(Device.CPU, 1);
                Engine reference = Engine.open(Device.REFERENCE)) {
            float[][] codes = model.embed(samples).toArrays();
            assertArrayEquals(
                    codes,
                    single.cluster(samples, ClusterOptions.defaults(Blobs.K))
                            .model()
                            .embed(samples)
                            .toArrays());
            assertArrayEquals(
                    codes, single.load(folder.resolve("m")).embed(samples).toArrays());
            assertArrayEquals(
                    model.predict(samples).numbers(),
                    reference.load(folder.resolve("m")).predict(samples).numbers());
        }
    }

    @Test
    void everySettingChangesTheRunOrIsRefused() {
        Samples samples = samples(List.of(noise(60, 9, 1), noise(60, 8, 2))).withDropped(0.3, 0);
        ClusterOptions base = ClusterOptions.defaults(7);
        List<ClusterOptions> variants =
                new ArrayList<>(List.of(base, base.withSeed(1), base.withoutGans(), base.withoutFusedKl()));
        for (Setting setting : Setting.values()) {
            if (setting.defaultValue().isPresent()) {
                variants.add(base.with(setting, setting.isWhole() ? 1 : 3 * setting.paperValue()));
            } else {
                assertRefused(() -> base.with(setting, 1).settings(), setting.key() + " has no effect");
            }
        }
        assertEquals(
                variants.size(),
                variants.stream()
                        .map(options -> Arrays.deepToString(engine.cluster(samples, options)
                                .model()
                                .embed(samples)
                                .toArrays()))
                        .distinct()
                        .count());
    }
}
