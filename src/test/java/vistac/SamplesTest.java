package vistac;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static vistac.Blobs.assertRefused;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import vistac.Samples.Presence;

class SamplesTest {
    private final Blobs blobs = Blobs.of(50, 16, 15);

    @Test
    void eachWayOfBeingAbsentIsToldApart() {
        Arrays.fill(blobs.view(0)[0], Float.NaN);
        Arrays.fill(blobs.view(0)[1], -0f);
        Arrays.fill(blobs.view(1)[2], 0);
        blobs.view(0)[3][5] = Float.NaN;
        Samples samples = blobs.samples();
        assertEquals(
                Map.of(Presence.PRESENT, 48, Presence.NAN_ROW, 1, Presence.ZERO_ROW, 1), samples.presenceCounts(0));
        assertEquals(Map.of(Presence.PRESENT, 50), samples.presenceCounts(1)); // too narrow for zeros to mean absence
        assertEquals(1, samples.filledCells(0));
        assertFalse(samples.withZeroRows(ZeroRows.ABSENT).has(2, 1));
        assertTrue(samples.withZeroRows(ZeroRows.DATA).has(1, 0));

        boolean[][] mask = IntStream.range(0, 50)
                .mapToObj(row -> new boolean[] {row != 3, true})
                .toArray(boolean[][]::new);
        assertEquals(
                Map.of(Presence.PRESENT, 48, Presence.NAN_ROW, 1, Presence.MASKED, 1),
                samples.withMask(mask).presenceCounts(0));
        assertEquals(0, samples.withMask(mask).filledCells(0));
    }

    @Property(tries = 50, seed = "6")
    void droppingTakesOneViewFromItsShareOfCompleteSamples(@ForAll @IntRange(max = 49) int count, @ForAll long seed) {
        Arrays.fill(blobs.view(0)[7], Float.NaN);
        Samples samples = blobs.samples().withDropped(count / 50.0, seed);
        assertEquals((count + 1) / 2, samples.presenceCounts(0).getOrDefault(Presence.DROPPED, 0));
        assertEquals(count / 2, samples.presenceCounts(1).getOrDefault(Presence.DROPPED, 0));
        assertTrue(IntStream.range(0, 50).allMatch(row -> samples.viewCount(row) > 0));
    }

    @Test
    void badValuesAndSizesAreNamed() {
        assertRefused(() -> blobs.samples().withDropped(1.5, 0), "from 0 to 1");
        assertRefused(() -> blobs.samples().withMask(new boolean[50][3]), "50 x 3", "2 views");
        assertRefused(
                () -> Samples.of(View.of("a", new float[3][2]), View.of("b", new float[4][2])),
                "a is 3 x 2",
                "b is 4 x 2");
        assertRefused(() -> View.of("a", new float[][] {{1, 2}, {3}}), "row 2 has 1");
        blobs.view(1)[6][2] = Float.NEGATIVE_INFINITY;
        assertRefused(blobs::samples, "touch: row 7, column 3 is infinite");
    }
}
