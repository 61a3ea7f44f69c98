package vistac.kernel.cuda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static vistac.Blobs.assertRefused;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vistac.AlignOptions;
import vistac.Alignment;
import vistac.Blobs;
import vistac.ClusterOptions;
import vistac.Clustering;
import vistac.Device;
import vistac.Engine;
import vistac.GroupedView;
import vistac.Model;
import vistac.Samples;
import vistac.array.Shape;
import vistac.autodiff.Tensor;
import vistac.gpvtf.PytorchParityTest;
import vistac.gpvtf.Setting;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Features;
import vistac.kernel.Indices;
import vistac.linalg.Dense;

/** What {@link CudaIT} runs in a JVM that finds the stand-ins. They end it if an engine closes with anything unfreed. */
final class CudaScenarios {
    private CudaScenarios() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("memory")) {
            memoryIsReclaimedAndRunningOutIsExplained();
            return;
        }
        try (Backend cuda = Cuda.open(2, false)) {
            PytorchParityTest.assertTwentyStepsMatch(cuda);
            copiesLargerThanTheRingKeepTheirOrder(cuda);
            featuresAreProjectedInPieces(cuda);
        }
        try (Engine gpu = Engine.open();
                Engine cpu = Engine.open(Device.CPU)) {
            assertEquals("cuda", gpu.backend());
            clusteringTracksTheProcessor(gpu, cpu, Path.of(arguments[1]));
            alignmentFindsTheSamePairs(gpu, cpu, Path.of(arguments[1]));
            theDefaultFindsTheSameClusters(gpu, cpu, Path.of(arguments[1]));
        }
    }

    private static void copiesLargerThanTheRingKeepTheirOrder(Backend cuda) {
        int[] values = IntStream.range(0, 9_000_001).toArray(), back = new int[values.length - 1];
        Indices indices = cuda.indices(back.length);
        indices.write(values, 1);
        indices.read(back);
        assertArrayEquals(Arrays.copyOfRange(values, 1, values.length), back);
    }

    private static void featuresAreProjectedInPieces(Backend cuda) {
        int width = 1 << 12, rows = 4100;
        Dense dense = new Dense(cuda);
        Buffer ones = dense.matrix(1, width, (i, j) -> 1).buffer();
        Features features = new Features(
                List.of(dense.matrix(7, width, (i, j) -> i).buffer()),
                cuda.indices(IntStream.range(0, rows).map(i -> i % 7).toArray()),
                false,
                ones,
                ones);
        assertArrayEquals(
                IntStream.range(0, rows).mapToDouble(i -> (i % 7 - 1.0) * width).toArray(),
                dense.evaluate(Tensor.projected(features, dense.matrix(width, 1, (i, j) -> 1)))
                        .buffer()
                        .toDoubles());
    }

    private static void clusteringTracksTheProcessor(Engine gpu, Engine cpu, Path folder) {
        Samples samples = Blobs.of(200, 20, 18).samples().withDropped(0.2, 0);
        ClusterOptions options = Blobs.quick().with(Setting.EPOCHS, 5);
        Clustering onGpu = gpu.cluster(samples, options), onCpu = cpu.cluster(samples, options);
        for (int epoch = 0; epoch < 5; epoch++) {
            Map<String, Double> losses = onGpu.epochs().get(epoch).losses();
            onCpu.epochs()
                    .get(epoch)
                    .losses()
                    .forEach((name, loss) -> assertEquals(loss, losses.get(name), 1e-4 * loss, name));
        }
        assertArrayEquals(onCpu.predictions().numbers(), onGpu.predictions().numbers());
        assertTravels(onGpu.model(), cpu, samples, folder);
        assertTravels(onCpu.model(), gpu, samples, folder);
    }

    private static void theDefaultFindsTheSameClusters(Engine gpu, Engine cpu, Path folder) {
        Blobs blobs = Blobs.of(24, 20, 3);
        Samples samples = blobs.samples().withDropped(0.2, 0);
        Clustering onGpu = gpu.cluster(
                samples,
                ClusterOptions.defaults(Blobs.K).with(Setting.ENCODER_WIDTH, 16).with(Setting.GENERATOR_WIDTH, 16));
        assertEquals(1, onGpu.predictions().score(blobs.truth()).acc());
        assertTravels(onGpu.model(), cpu, samples, folder);
    }

    private static void alignmentFindsTheSamePairs(Engine gpu, Engine cpu, Path folder) {
        Blobs blobs = Blobs.of(24, 20, 18);
        List<GroupedView> views = blobs.samples().views().stream()
                .map(view -> GroupedView.of(view, blobs.truth()))
                .toList();
        for (AlignOptions options : List.of(AlignOptions.paper(), AlignOptions.defaults())) {
            Alignment onGpu = gpu.align(views.get(0), views.get(1), options),
                    onCpu = cpu.align(views.get(0), views.get(1), options);
            double objective = onCpu.objective().get(onCpu.objective().size() - 1);
            assertEquals(objective, onGpu.objective().get(onGpu.objective().size() - 1), 1e-4 * objective);
            assertEquals(rowsOf(onCpu), rowsOf(onGpu));
            assertTravels(onGpu.model(), cpu, blobs.samples(), folder);
            assertTravels(onCpu.model(), gpu, blobs.samples(), folder);
        }
    }

    private static List<List<Integer>> rowsOf(Alignment alignment) {
        return alignment.pairs().stream()
                .map(pair -> List.of(pair.row1(), pair.row2()))
                .toList();
    }

    /** The loaded model answers on several threads at once, none of which made the context. */
    private static void assertTravels(Model model, Engine other, Samples samples, Path folder) {
        model.save(folder.resolve("model.safetensors"));
        Model loaded = other.load(folder);
        int[] expected = model.predict(samples).numbers();
        Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> loaded.predict(samples).numbers(), task -> new Thread(task).start()))
                .limit(3)
                .toList()
                .forEach(answer -> assertArrayEquals(expected, answer.join()));
        assertArrayEquals(model.embed(samples).row(1), loaded.embed(samples).row(1), 1e-5f);
    }

    /** The device has 128 MiB, and cuBLAS's workspaces take half. */
    private static void memoryIsReclaimedAndRunningOutIsExplained() throws Exception {
        Backend cuda = Cuda.open(1, false);
        Buffer kept = cuda.adopt(Shape.SCALAR, new float[] {7});
        for (int i = 0; i < 10; i++) {
            cuda.allocate(Shape.of(10, 1 << 20));
        }
        assertRefused(
                () -> cuda.allocate(Shape.of(25, 1 << 20)),
                "out of memory",
                "holds 0 of its 128 MiB",
                "100 MiB",
                "cpu");
        assertEquals(7, kept.toFloats()[0]);
        cuda.close();
        assertThrows(IllegalStateException.class, kept::toFloats);
    }
}
