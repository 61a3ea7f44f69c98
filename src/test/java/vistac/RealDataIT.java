package vistac;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Public data that cannot be shipped. The folder is named by -Dvistac.data; without it these tests are skipped. */
class RealDataIT {
    private static final Path DATA = Path.of(System.getProperty("vistac.data", "data"));

    /** The floors lie several deviations of a 3-seed mean below PyTorch's results in docs/results.md. */
    @ParameterizedTest
    @CsvSource({
        "robot100/robot100.npz, vision, touch, object, 100, 0.48",
        "benchmarks/cub_googlenet_doc2vec_c10.mat, X{1}, X{2}, gt, 10, 0.53"
    })
    void thePaperPresetKeepsItsAccuracy(String file, String first, String second, String labels, int k, double floor) {
        assumeTrue(Files.exists(DATA.resolve(file)), "no " + DATA.resolve(file));
        String prefix = DATA.resolve(file) + ":";
        Dataset data = new DatasetReader().labels(prefix + labels).read(prefix + first, prefix + second);
        try (Engine engine = Engine.open()) {
            double mean = IntStream.range(0, 3)
                    .mapToObj(seed -> engine.cluster(
                            data.samples().withDropped(0.1, seed),
                            ClusterOptions.paper(k).withSeed(seed)))
                    .mapToDouble(result -> result.predictions()
                            .score(data.labels().orElseThrow())
                            .acc())
                    .average()
                    .orElseThrow();
            assertTrue(mean > floor, "ACC " + mean);
        }
    }
}
