package vistac;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static vistac.Blobs.assertRefused;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Sinks;

/** MATLAB and HDF5 files. SciPy wrote v7.mat, and h5py with hdf5storage the other two, all from the values below. */
class HierarchicalInputTest {
    private static final String FOLDER = "src/test/resources/formats/";
    private static final float[][] VALUES = {{0, -1, 1}, {3, -4, 2.5f}, {6, -7, 4}, {9, -10, 5.5f}};
    private static final float[][] TRUTH = {{0, 0, 0}, {1, 0, 1}, {1, 0, 1}, {1, 0, 1}};
    private static final List<String> WORDS = List.of("felt", "", "dénim", "felt");

    @TempDir
    Path folder;

    private static float[][] matrix(String reference) {
        return new DatasetReader()
                .read(reference)
                .samples()
                .views()
                .get(0)
                .values()
                .toArrays();
    }

    @ParameterizedTest
    @ValueSource(strings = {FOLDER + "v7.mat:", FOLDER + "v73.mat:"})
    void matlabCellsStructsAndAllKindsOfArray(String file) {
        Dataset data = new DatasetReader().labels(file + "Y").read(file + "X");
        data.samples()
                .views()
                .forEach(view -> assertArrayEquals(VALUES, view.values().toArrays()));
        assertEquals(2, data.samples().views().size());
        assertEquals(Labels.of(3, 1, 3, 7), data.labels().orElseThrow());
        assertArrayEquals(VALUES, matrix(file + "S"));
        assertArrayEquals(TRUTH, matrix(file + "data.inner.truth"));
        assertEquals(200, matrix(file + "DATA.bytes")[3][2]);
        assertEquals(
                WORDS, new DatasetReader().readLabels(file + "data.names", 4).names());
        assertRefused(() -> matrix(file + "data"), "struct", "data.bytes 4 x 3");
        assertRefused(() -> matrix(file + "data.names"), "real numbers", "words");
    }

    @Test
    void aPathMayHoldAColon() throws IOException {
        Path file = folder.resolve(File.separatorChar == '/' ? "C:\\data\\x.mat" : "x.mat");
        assertArrayEquals(VALUES, matrix(Files.copy(Path.of(FOLDER + "v7.mat"), file) + ":X{1}"));
    }

    @Test
    void aMatlabObjectIsNotTakenForItsHandle() {
        assertRefused(() -> matrix(FOLDER + "v73.mat:T"), "objects");
    }

    @Test
    void hdf5GroupsTypesAndChunks() {
        String file = FOLDER + "h5py.h5:";
        Stream.of("trial/touch", "/trial/loop/touch", "half", "extra_axis")
                .forEach(name -> assertArrayEquals(VALUES, matrix(file + name)));
        assertArrayEquals(TRUTH, matrix(file + "truth"));
        assertEquals(WORDS, new DatasetReader().readLabels(file + "names", 4).names());
        float[][] large = matrix(file + "large");
        assertTrue(IntStream.range(0, 1100 * 1000)
                .allMatch(i -> large[i / 1000][i % 1000] == i / 1000 % 5 + i % 1000 % 3));
        assertRefused(() -> matrix(file + "huge"), "38146972 MiB");
        assertRefused(() -> matrix(file + "outside"), "nothing is named outside");
    }

    @Test
    void strayBytesArePassedOverButDamageIsNot() throws IOException {
        byte[] whole = Files.readAllBytes(Path.of(FOLDER + "v7.mat"));
        Path file = Files.write(folder.resolve("stray.mat"), whole);
        Files.writeString(file, "not a variable", StandardOpenOption.APPEND);
        assertArrayEquals(VALUES, matrix(file + ":S"));
        assertTrue(new DatasetReader().read(file + ":S").notes().get(0).contains("last 14 bytes"));

        Files.write(file, Arrays.copyOf(whole, whole.length - 5));
        assertRefused(() -> matrix(file + ":S"), "cut short", whole.length + " bytes");
        whole[whole.length - 1] ^= 1; // the last variable's checksum
        Files.write(file, whole);
        assertRefused(() -> matrix(file + ":S"), "stray.mat", "cannot be read");
    }

    @Test
    void columnsOfNanShowThatSamplesLieInColumns() throws IOException {
        var contents = Mat5.newMatFile();
        for (int view = 0; view < 2; view++) {
            var values = Mat5.newMatrix(3, 5);
            for (int i = 0; i < 15; i++) {
                values.setDouble(i, i / 3 == view ? Double.NaN : i);
            }
            contents.addArray("v" + view, values);
        }
        Path file = folder.resolve("gaps.mat");
        try (var sink = Sinks.newStreamingFile(file.toFile())) {
            Mat5.newWriter(sink).setDeflateLevel(0).writeMat(contents);
        }
        Samples samples = new DatasetReader().read(file + ":v0", file + ":v1").samples();
        assertEquals(
                List.of(1, 1, 2, 2, 2),
                IntStream.range(0, samples.size()).mapToObj(samples::viewCount).toList());
    }

    @Test
    void inspectionNamesViewsAndLabels() {
        Inspection found = Inspection.of(Path.of(FOLDER + "v73.mat"));
        assertTrue(found.contents().contains("  X{2}: 3 x 4"), found.toString());
        assertTrue(found.views().contains(Path.of(FOLDER + "v73.mat") + ":X{2}"));
        assertTrue(found.labels().orElseThrow().endsWith(":Y"));
    }
}
