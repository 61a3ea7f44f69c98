package vistac.metrics;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ScoresTest {
    @Property(tries = 200, seed = "5")
    void equalTheirDefinitions(@ForAll @IntRange(min = 12, max = 30) int n, @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int[] a = random.ints(n, 0, 4).toArray(), b = random.ints(n, 0, 3).toArray();
        Scores scores =
                Scores.of(Arrays.stream(a).map(cluster -> 7 * cluster + 1).toArray(), b);

        long mostRight = 0;
        for (int code = 0; code < 64; code++) {
            int[] clusterOf = {code & 3, code >> 2 & 3, code >> 4};
            if (Arrays.stream(clusterOf).distinct().count() == 3) {
                mostRight = Math.max(
                        mostRight,
                        IntStream.range(0, n)
                                .filter(i -> clusterOf[b[i]] == a[i])
                                .count());
            }
        }
        assertEquals((double) mostRight / n, scores.acc(), 1e-12);

        double information = 0, entropies = 0;
        double[][] pairs = new double[2][2];
        for (int i = 0; i < n; i++) {
            double inA = 0, inB = 0, inBoth = 0;
            for (int j = 0; j < n; j++) {
                int sameA = a[i] == a[j] ? 1 : 0, sameB = b[i] == b[j] ? 1 : 0;
                inA += sameA;
                inB += sameB;
                inBoth += sameA * sameB;
                pairs[sameA][sameB] += i == j ? 0 : 1;
            }
            information += Math.log(inBoth * n / (inA * inB));
            entropies += Math.log(n / inA) + Math.log(n / inB);
        }
        assertEquals(2 * information / entropies, scores.nmi(), 1e-12);
        double tp = pairs[1][1], tn = pairs[0][0], fp = pairs[1][0], fn = pairs[0][1];
        assertEquals(2 * (tp * tn - fp * fn) / ((tp + fn) * (fn + tn) + (tp + fp) * (fp + tn)), scores.ari(), 1e-12);
    }

    @Test
    void aRowWithNoClusterIsWrongAndOneWithNoClassIsLeftOut() {
        assertEquals(
                0.5, Scores.of(new int[] {-1, -1, 0, 0}, new int[] {0, 0, 1, 1}).acc());
        assertEquals(new Scores(1, 1, 1, 1, 1), Scores.of(new int[] {0, 0, 1, 1, 0}, new int[] {3, 3, 5, 5, -1}));
        assertEquals(new Scores(1, 1, 1, 1, 1), Scores.of(new int[] {0, 0}, new int[] {3, 3}));
    }
}
