package vistac.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.stat.correlation.PearsonsCorrelation;
import org.apache.commons.math3.stat.inference.ChiSquareTest;
import org.junit.jupiter.api.Test;

class DrawsTest {
    private final Draws draws = Draws.seeded(7);

    @Test
    void normalIsTheQuantileOfTheUniformDraw() {
        NormalDistribution oracle = new NormalDistribution();
        for (int i = 0; i < 20_000; i++) {
            assertEquals(oracle.inverseCumulativeProbability(draws.uniform(3, i)), draws.normal(3, i), 1e-8);
        }
    }

    @Test
    void seedsStreamsStepsAndIndicesAreUncorrelated() {
        double[][] table = new double[20_000][];
        Arrays.setAll(table, i -> new double[] {
            draws.uniform(0, i),
            draws.uniform(1, i),
            draws.uniform(0, i + 1),
            draws.uniform(i + 2, 0),
            draws.stream("a").uniform(0, i),
            Draws.seeded(8).uniform(0, i)
        });
        double[][] correlation =
                new PearsonsCorrelation(table).getCorrelationMatrix().getData();
        for (int i = 0; i < correlation.length; i++) {
            for (int j = 0; j < i; j++) {
                assertEquals(0, correlation[i][j], 0.03, i + " with " + j);
            }
        }
    }

    @Test
    void everyOrderIsEquallyLikely() {
        Map<String, Long> counts = new HashMap<>();
        for (int step = 0; step < 24_000; step++) {
            int[] values = {0, 1, 2, 3};
            draws.shuffle(step, values);
            counts.merge(Arrays.toString(values), 1L, Long::sum);
        }
        assertEquals(24, counts.size());
        double[] expected = DoubleStream.generate(() -> 1000).limit(24).toArray();
        assertTrue(new ChiSquareTest()
                        .chiSquareTest(
                                expected,
                                counts.values().stream().mapToLong(c -> c).toArray())
                > 0.001);
    }
}
