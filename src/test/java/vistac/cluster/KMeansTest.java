package vistac.cluster;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import vistac.array.Shape;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Draws;
import vistac.kernel.reference.ReferenceBackend;
import vistac.metrics.Scores;

class KMeansTest {
    private final Backend backend = new ReferenceBackend();

    private Buffer line(double... positions) {
        Buffer points = backend.allocate(Shape.of(positions.length, 1));
        points.write(positions);
        return points;
    }

    @Property(tries = 40, seed = "4")
    void endsWithEachPointAtItsNearestCentreAndEachCentreAtItsMean(
            @ForAll @IntRange(min = 1, max = 8) int k, @ForAll long seed) {
        double[] x = new SplittableRandom(seed).doubles(40).toArray();
        KMeans kMeans = new KMeans(backend, line(x), k);
        double inertia = kMeans.fit(2, Draws.seeded(seed));
        double[] centres = kMeans.centres().toDoubles();
        int[] labels = kMeans.labels();
        for (int j = 0; j < k; j++) {
            int cluster = j;
            assertEquals(
                    IntStream.range(0, x.length)
                            .filter(i -> labels[i] == cluster)
                            .mapToDouble(i -> x[i])
                            .average()
                            .orElseThrow(),
                    centres[j],
                    1e-12);
        }
        assertEquals(
                Arrays.stream(x)
                        .map(p -> Arrays.stream(centres)
                                .map(c -> (p - c) * (p - c))
                                .min()
                                .orElseThrow())
                        .sum(),
                inertia,
                1e-6);
    }

    @Test
    void oneGreedyStartFindsManyWellSeparatedGroups() {
        double[] x = IntStream.range(0, 200)
                .mapToDouble(i -> 100.0 * (i % 40) + i / 200.0)
                .toArray();
        KMeans kMeans = new KMeans(backend, line(x), 40);
        kMeans.fit(1, Draws.seeded(0));
        assertEquals(
                1,
                Scores.of(
                                kMeans.labels(),
                                IntStream.range(0, 200).map(i -> i % 40).toArray())
                        .acc());
    }

    @Test
    void moreStartsAreNeverWorseAndSometimesBetter() {
        Buffer points = line(new SplittableRandom(1).doubles(150).toArray());
        int improved = 0;
        for (int seed = 0; seed < 12; seed++) {
            double one = new KMeans(backend, points, 12).fit(1, Draws.seeded(seed));
            double six = new KMeans(backend, points, 12).fit(6, Draws.seeded(seed));
            assertTrue(six <= one);
            improved += six < one ? 1 : 0;
        }
        assertTrue(improved > 6, "the first of six starts should seldom be the best");
    }

    @Test
    void aWarmStartKeepsItsNumberingAndStopsAfterItsRounds() {
        KMeans kMeans = new KMeans(backend, line(0, 1, 2, 10, 11), 2);
        kMeans.centres().write(new double[] {1.5, 0});
        kMeans.refine(1);
        assertArrayEquals(new double[] {6, 0}, kMeans.centres().toDoubles());
        kMeans.refine(10);
        assertArrayEquals(new double[] {10.5, 1}, kMeans.centres().toDoubles());
    }

    @Test
    void emptyClustersAreReseededEvenAmongEqualPoints() {
        KMeans kMeans = new KMeans(backend, line(0, 0, 0, 5, 9), 4);
        kMeans.centres().write(new double[] {0, 100, 200, 300});
        assertEquals(0, kMeans.refine(10));
        assertEquals(4, Arrays.stream(kMeans.labels()).distinct().count());
    }
}
