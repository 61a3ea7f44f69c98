package vistac.experiment;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import vistac.AlignOptions;
import vistac.Blobs;
import vistac.Device;
import vistac.Engine;
import vistac.GroupedView;
import vistac.Labels;

class FoldsTest {
    private final Blobs blobs = Blobs.of(60, 12, 9);

    private List<GroupedView> views() {
        return blobs.samples().views().stream()
                .map(view -> GroupedView.of(view, blobs.truth()))
                .toList();
    }

    private static List<Integer> testRows(Folds folds, int fold) {
        List<String> groups = folds.training(fold).groups().names();
        return IntStream.range(0, groups.size())
                .filter(row -> groups.get(row).isEmpty())
                .boxed()
                .toList();
    }

    private byte[] model() throws IOException {
        try (Engine engine = Engine.open(Device.CPU, 1)) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            new AlignExperiment(engine, Folds.byRow(views(), 0), 0)
                    .fit(0, 1, AlignOptions.defaults(), 4)
                    .writeTo(bytes);
            return bytes.toByteArray();
        }
    }

    @Test
    void changingTestRowsLeavesTheModelUnchanged() throws IOException {
        byte[] before = model();
        List<Integer> test = testRows(Folds.byRow(views(), 0).get(0), 4);
        blobs.views().forEach(view -> test.forEach(row -> Arrays.fill(view[row], 1e6f)));
        assertArrayEquals(before, model());
        blobs.view(0)[
                IntStream.range(0, 60)
                        .filter(row -> !test.contains(row))
                        .findFirst()
                        .orElseThrow()][0]++;
        assertFalse(Arrays.equals(before, model()));
    }

    @Test
    void eachRowIsTestedOnceInBothViewsAndEachFoldHasEveryGroup() {
        List<Folds> folds = Folds.byRow(views(), 3);
        Set<Integer> tested = new HashSet<>();
        for (int fold = 0; fold < Folds.COUNT; fold++) {
            assertEquals(testRows(folds.get(0), fold), testRows(folds.get(1), fold));
            assertEquals(
                    List.of(6, 3),
                    List.of(
                            folds.get(0).test(fold).samples().size(),
                            folds.get(0).test(fold).groups().classes()));
            tested.addAll(testRows(folds.get(0), fold));
        }
        assertEquals(60, tested.size());
    }

    @Test
    void aUnitStaysOnOneSideInBothViews() {
        List<IntUnaryOperator> unitOf = List.of(row -> row % 30, row -> (row + 9) % 30);
        List<Folds> folds = Folds.byUnit(
                views(),
                unitOf.stream()
                        .map(unit -> Labels.of(IntStream.range(0, 60).map(unit).toArray()))
                        .toList(),
                0);
        for (int fold = 0; fold < Folds.COUNT; fold++) {
            List<Integer> first = testRows(folds.get(0), fold).stream()
                    .map(unitOf.get(0)::applyAsInt)
                    .sorted()
                    .toList();
            assertEquals(
                    first,
                    testRows(folds.get(1), fold).stream()
                            .map(unitOf.get(1)::applyAsInt)
                            .sorted()
                            .toList());
            assertEquals(
                    List.of(6L, 3L),
                    List.of((long) first.size(), first.stream().distinct().count()));
        }
    }
}
