package vistac;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static vistac.Blobs.assertRefused;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvInputTest {
    private static final float NAN = Float.NaN;
    private static final float[][] VALUES = {{1.5f, -2, 300}, {NAN, NAN, NAN}, {4, NAN, 0.25f}};

    @TempDir
    Path folder;

    private String file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "table", ".csv"), text)
                .toString();
    }

    private float[][] view(String text) throws IOException {
        return new DatasetReader()
                .read(file(text))
                .samples()
                .views()
                .get(0)
                .values()
                .toArrays();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.5,-2,300\n,,\n4,,0.25\n",
                "a,b,c\r\n1.5,-2,3e2\r\nNA,nan,NaN\r\n4,N/A,.25",
                "\ufeff\"a\";\"b\";\"c\"\n1,5;-2;300\n;;\n4;;0,25\n",
                "a\tb\tc\n 1.5 \t-2\t300\n\t\t\n4\t\t0.25\n",
                "1.5e+00 -2.0e+00  3.0e+02\nnan nan nan\n4.0e+00 nan 2.5e-01\n",
                "My measurements\n\na,b,c\n1.5,-2,300\n\n,,\n4,,0.25\n\n\n",
                "My measurements,,\n,,\na,b,c\n1.5,-2,300\n,,\n4,,0.25\n",
                "index,Y,c\n1.5,-2.0000000001,300\n,,\n4,,0.25\n",
                "a,b,c,\n1.5,-2,300,\n,,,\n4,,0.25,\n",
                "0,1,2\n1.5,-2,300\n,,\n4,,0.25\n",
                ",0,1,2\n0,1.5,-2,300\n1,,,\n2,4,,0.25\n",
                "0,1,2,0\n1.5,-2,300,7\n,,,7\n4,,0.25,8\n",
                "ID,a,b,c,Label\n17,1.5,-2,300,1\n,,,,\n12,,,,2\n40,4,,0.25,1\n",
                "id,a,b,c\nx,1.5,-2,300\ny,,,\nz,4,,0.25\nTotal,5.5,-2,300.25\n",
                "cup,1.5,-2,300\nbox,,,\npen,4,,0.25\n"
            })
    void formsThatPeopleSaveGiveTheSameMatrix(String text) throws IOException {
        assertArrayEquals(VALUES, view(text));
    }

    @Test
    void columnsThatAreLeftOutAreReported() throws IOException {
        Dataset data = new DatasetReader().read(file("id,width,colour,y\n7,1.5,red,1\n9,2.5,blue,0\n"));
        assertEquals(1, data.samples().views().get(0).columns());
        assertTrue(data.notes().get(0).endsWith("id, colour, y"), data.notes().toString());
    }

    @Test
    void aColumnThatIsUsedAsLabelsIsNoFeature() throws IOException {
        String table = file("a,b,material\n1.5,2,7\n3,4.5,8\n");
        assertEquals(
                2,
                new DatasetReader()
                        .labels(table + ":material")
                        .read(table)
                        .samples()
                        .views()
                        .get(0)
                        .columns());
    }

    @Test
    void aModelTakesNamedColumnsInAnyOrder() throws IOException {
        String touch = file("1.5\n7\n3\n9\n");
        Samples samples = new DatasetReader()
                .read(file("a,b\n1,5\n2,9\n4,7\n8,1\n"), touch)
                .samples();
        Samples swapped = new DatasetReader()
                .read(file("B,a\n5,1\n9,2\n7,4\n1,8\n"), touch)
                .samples();
        try (Engine engine = Engine.open()) {
            engine.cluster(samples, Blobs.quick()).model().save(folder.resolve("m"));
            Model model = engine.load(folder.resolve("m"));
            assertArrayEquals(
                    model.embed(samples).toArrays(), model.embed(swapped).toArrays());
            assertRefused(
                    () -> model.embed(
                            new DatasetReader().read(file("b,c\n5,1\n"), "none").samples()),
                    "named a");
        }
    }

    @Test
    void faultsNameTheirPlace() {
        assertRefused(() -> view("a,b\n1,2\n3,oops\n5,6\n"), "line 3, column b", "oops");
        assertRefused(() -> view("a,b\n1,2\n3\n5,6\n"), "line 3 has 1 cells");
        assertRefused(() -> view("a;b\n1,5;2\n1.234;6\n"), "line 3, column a");
        assertRefused(() -> view("a,b\n1,12 mm\n3,14 mm\n"), "line 2, column b");
        assertRefused(() -> view("a,b\n1,2\n3,-Inf\n"), "row 2, column 2 is infinite");
        assertRefused(() -> view("a;b\n1;1\u00a0200,5\n3;2\u00a0400,5\n"), "line 2, column b");
        assertRefused(() -> view(""), "empty");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cup\nbox\ncup\n",
                "material\ncup\nbox\ncup\n",
                "\"Label\"\n\ncup\n box \ncup",
                "id;kind\n1;cup\n2;box\n3;cup\n",
                "size,class\n1.5,cup\n2.5,box\n1.0,cup\n"
            })
    void labelsAreFoundWithOrWithoutAHeader(String text) throws IOException {
        Dataset data = new DatasetReader().labels(file(text)).read(file("1,7\n2,8\n3,9\n"));
        assertEquals(List.of("cup", "box", "cup"), data.labels().orElseThrow().names());
    }

    private List<String> labels(String text) throws IOException {
        return new DatasetReader()
                .labels(file(text))
                .read(file("1,7\n2,8\n3,9\n5,1\n"))
                .labels()
                .orElseThrow()
                .names();
    }

    @Test
    void blankLinesAmongLabelsNeverShiftThem() throws IOException {
        assertEquals(List.of("cup", "", "box", "cup"), labels("cup\n\nbox\ncup\n"));
        assertEquals(List.of("cup", "", "box", "cup"), labels("label\ncup\n\nbox\ncup\n\n"));
        assertEquals(List.of("cup", "", "", "cup"), labels("material\ncup\n\n\ncup\n"));
        assertEquals(List.of("cup", "box", "box", "cup"), labels("cup\n\nbox\nbox\ncup\n\n"));
        assertRefused(() -> labels("material\ncup\n\nbox\ncup\n"), "header or a label", "line 3 is blank");
    }

    @Test
    void labelsFromOtherProgramsKeepTheirMeaning() throws IOException {
        assertEquals(
                List.of("1", "10", "1.10", "007"),
                labels("1.000000000000000000e+00\n1.000000000000000000e+01\n1.10\n007\n"));
        assertEquals(List.of("5", "5", "6", "7"), labels(",0\n0,5\n1,5\n2,6\n3,7\n"));
        Path windows = Files.writeString(folder.resolve("windows.csv"), "café\ncafè\n", StandardCharsets.ISO_8859_1);
        assertRefused(() -> new DatasetReader().labels(windows.toString()).read(file("1\n2\n")), "line 1 is not UTF-8");
    }

    @Test
    void spectraTrailingRowsAndNamedMasksAreUnderstood() throws IOException {
        assertArrayEquals(new float[][] {{3, 1, 4, 1}}, view("400,410,420,430\n3,1,4,1\n"));
        String a =
                Files.writeString(folder.resolve("a.csv"), "1,7\n2,8\n,\n,\n").toString();
        String b = Files.writeString(folder.resolve("b.csv"), "5\n6\n").toString();
        Samples samples =
                new DatasetReader().mask(file("b,a\n0,1\n1,1\n")).read(a, b).samples();
        assertEquals(List.of(2, true, false), List.of(samples.size(), samples.has(0, 0), samples.has(0, 1)));
    }

    @Test
    void spellingsOfAWordAreOneLabelButLettersKeepTheirCase() throws IOException {
        assertEquals(
                List.of("Felt", "Felt", "Felt", "A", "a"),
                new DatasetReader()
                        .readLabels(file("label\nFelt\nfelt\nFELT.\nA\na\n"), 5)
                        .names());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sep=,\nmaterial\ncup\nbox\ncup\n",
                "material,\ncup,\nbox,\ncup,\n",
                "Report\n\"\"\nmaterial\ncup\nbox\ncup\n"
            })
    void whatSpreadsheetsAddAroundOneColumnIsPassedOver(String text) throws IOException {
        assertEquals(
                List.of("cup", "box", "cup"),
                new DatasetReader().readLabels(file(text), 3).names());
    }

    @Test
    void anEmptyRowIsSpacingOnlyWhereTheOtherFilesSaySo() throws IOException {
        String spaced = file("a,b\n1,2\n,\n3,4\n");
        assertEquals(
                2, new DatasetReader().read(spaced, file("t\n5\n7\n")).samples().size());
        assertEquals(
                1,
                new DatasetReader().read(spaced, file("t\n5\n7\n8\n")).samples().viewCount(1));
    }

    @Test
    void labelsAndIdsMustLineUpWithTheRows() throws IOException {
        String view = file("id,x\na,1\nb,2\nc,3\n");
        assertRefused(
                () -> new DatasetReader().labels(file("cup\nbox\ncup\nbox\n")).read(view), "4 labels", "3 samples");
        assertRefused(() -> new DatasetReader().mask(file("1\n2\n1\n")).read(view), "row 2, column 1", "only 0 and 1");
        assertEquals(
                List.of("1", "1", ""),
                new DatasetReader()
                        .labels(file("y\n1\n1.0\nNaN\n"))
                        .read(view)
                        .labels()
                        .orElseThrow()
                        .names());
    }
}
