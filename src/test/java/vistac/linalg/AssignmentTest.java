package vistac.linalg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import vistac.error.InputException;

class AssignmentTest {
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    @Property(tries = 600, seed = "3")
    void equalsBruteForce(
            @ForAll @IntRange(min = 1, max = 6) int rows,
            @ForAll @IntRange(min = 1, max = 6) int columns,
            @ForAll @IntRange(max = 3) int kind,
            @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double[][] cost = new double[rows][columns];
        for (double[] row : cost) {
            Arrays.setAll(row, j -> switch (kind) {
                case 0 -> random.nextDouble(-5, 5);
                case 1 -> (double) random.nextInt(3);
                case 2 -> 1 + random.nextInt(2) * Math.ulp(1.0);
                default -> random.nextInt(3) == 0 ? INFINITY : random.nextDouble();
            });
        }
        double best = bruteForce(cost, 0, 0, Math.min(rows, columns));
        if (best == INFINITY) {
            assertThrows(InputException.class, () -> Assignment.minimise(cost));
            return;
        }
        int[] match = Assignment.minimise(cost);
        assertEquals(
                Math.min(rows, columns),
                Arrays.stream(match).filter(j -> j >= 0).distinct().count());
        assertEquals(
                best,
                IntStream.range(0, rows)
                        .filter(i -> match[i] >= 0)
                        .mapToDouble(i -> cost[i][match[i]])
                        .sum(),
                1e-12);
    }

    private static double bruteForce(double[][] cost, int row, int taken, int pairsLeft) {
        if (pairsLeft == 0 || row == cost.length) {
            return pairsLeft == 0 ? 0 : INFINITY;
        }
        double best = bruteForce(cost, row + 1, taken, pairsLeft);
        for (int j = 0; j < cost[row].length; j++) {
            if ((taken >> j & 1) == 0) {
                best = Math.min(best, cost[row][j] + bruteForce(cost, row + 1, taken | 1 << j, pairsLeft - 1));
            }
        }
        return best;
    }

    @Test
    void infinityForbidsAPairAndNanIsAnError() {
        assertArrayEquals(new int[] {2, 0}, Assignment.minimise(new double[][] {{INFINITY, 11, 8}, {8, INFINITY, 7}}));
        assertThrows(InputException.class, () -> Assignment.minimise(new double[][] {{1, Double.NaN}}));
    }
}
