package vistac;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static vistac.Blobs.assertRefused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JoinTest {
    @TempDir
    Path folder;

    private String file(String lines) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "", ".csv"), lines.replace(' ', '\n'))
                .toString();
    }

    /** The first column of each view, with NaN where it is absent. */
    private static String firstColumns(Dataset data) {
        return data.samples().views().stream()
                .map(view -> Arrays.toString(view.values().transposed().row(0)))
                .collect(Collectors.joining());
    }

    @Test
    void anIdThatAViewLacksIsAnAbsentViewAndLabelsAndMasksFollow() throws IOException {
        Dataset data = new DatasetReader()
                .labels(file("id,label d,silk b,felt a,wool z,none"))
                .mask(file("id,v,t d,1,1 c,1,0 b,1,1 a,1,1"))
                .read(file("id,x a,1.5 b,2.5 c,3.5"), file("ID,y1 D,40.5 C,30.5 A,10.5"));
        assertEquals(List.of("a", "b", "c", "D"), data.samples().ids());
        assertEquals("[1.5, 2.5, 3.5, NaN][10.5, NaN, 30.5, 40.5]", firstColumns(data));
        assertEquals(
                List.of("wool", "felt", "", "silk"), data.labels().orElseThrow().names());
        assertEquals(Samples.Presence.MASKED, data.samples().presence(2, 1));
    }

    @Test
    void anIndexThatOnlyCountsIsNoIdUnlessAnotherPointsIntoIt() throws IOException {
        String pandas = file(",x 0,1.5 1,2.5 2,3.5");
        assertEquals(
                "[1.5, 2.5, 3.5][0.5, 0.25, 0.75]",
                firstColumns(new DatasetReader().read(pandas, file(",t 1,0.5 2,0.25 3,0.75"))));
        assertEquals(
                "[1.5, 2.5, 3.5][0.5, 0.25, 0.75]",
                firstColumns(new DatasetReader().read(pandas, file("id,t c,0.5 a,0.25 b,0.75"))));
        assertEquals(
                "[1.5, 2.5, 3.5][0.25, NaN, 0.5]",
                firstColumns(new DatasetReader().read(pandas, file(",t 2,0.5 0,0.25"))));
        String reset = file(",t 0,0.5 1,0.25");
        assertRefused(() -> new DatasetReader().read(pandas, reset), "one row per sample");
    }

    @Test
    void whatCannotBeJoinedIsRefusedWithItsCause() throws IOException {
        String first = file("id,x a,1.5 b,2.5"), swapped = file("id,t b,1.5 a,2.5"), plain = file("t 1.5 2.5");
        String twice = file("id,t a,1.5 a,2.5"),
                foreign = file("id,t a.jpg,1.5 b.jpg,2.5"),
                labels = file("label felt silk");
        assertRefused(() -> new DatasetReader().read(first, twice), "the id a twice");
        assertRefused(() -> new DatasetReader().read(first, foreign), "share no id", "a.jpg");
        assertRefused(() -> new DatasetReader().read(first, swapped, plain), "has none to be joined by");
        assertRefused(() -> new DatasetReader().labels(labels).read(first, swapped), "order of", "not known");
    }

    @Test
    void listsOfLabelsAreJoinedToo() throws IOException {
        List<Labels> lists = new DatasetReader()
                .readLabels(List.of(file("id,label a,felt b,silk c,felt"), file("id,cluster c,1 a,2")));
        assertEquals(List.of("2", "", "1"), lists.get(1).names());
    }
}
