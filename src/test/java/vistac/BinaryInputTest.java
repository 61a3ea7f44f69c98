package vistac;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static vistac.Blobs.assertRefused;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import us.hebi.matlab.mat.format.Mat5;
import vistac.array.Matrix;
import vistac.io.NpyArray;
import vistac.io.SafeFiles;

class BinaryInputTest {
    private static final float[][] VALUES = {{1, 2, 3}, {4, 5, 120}};

    @TempDir
    Path folder;

    private static byte[] npy(String type, boolean columnMajor, String shape, ByteBuffer values) {
        String header = "{'descr': '" + type + "', 'fortran_order': " + (columnMajor ? "True" : "False")
                + ", 'shape': (" + shape + "), }\n";
        ByteBuffer start =
                StandardCharsets.ISO_8859_1.encode("\223NUMPY\001\000" + (char) header.length() + "\000" + header);
        return ByteBuffer.allocate(start.limit() + values.position())
                .put(start)
                .put(values.flip())
                .array();
    }

    private static byte[] npy(String type, boolean columnMajor) {
        ByteBuffer values =
                ByteBuffer.allocate(64).order(type.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < 6; i++) {
            float value = columnMajor ? VALUES[i % 2][i / 2] : VALUES[i / 3][i % 3];
            switch (type.substring(1)) {
                case "f8" -> values.putDouble(value);
                case "f4" -> values.putFloat(value);
                case "f2" -> values.putShort((short) ((Float.floatToIntBits(value) >> 13) - (112 << 10)));
                case "i8", "u8" -> values.putLong((long) value);
                case "i4" -> values.putInt((int) value);
                case "u2" -> values.putShort((short) value);
                default -> values.put((byte) value);
            }
        }
        return npy(type, columnMajor, "2, 3", values);
    }

    private String write(String name, byte[] bytes) throws IOException {
        return Files.write(folder.resolve(name), bytes).toString();
    }

    private static float[][] view(String reference) {
        return new DatasetReader()
                .read(reference)
                .samples()
                .views()
                .get(0)
                .values()
                .toArrays();
    }

    @ParameterizedTest
    @ValueSource(strings = {"<f8", ">f8", "<f4", ">f4", "<f2", "<i8", "<u8", ">i4", "<u2", "|u1", "|i1"})
    void npyOfEveryTypeAndOrder(String type) throws IOException {
        assertArrayEquals(VALUES, view(write("rows.npy", npy(type, false))));
        assertArrayEquals(VALUES, view(write("columns.npy", npy(type, true))));
    }

    @Test
    void signsAndLargeLabelsSurvive() throws IOException {
        assertArrayEquals(
                new float[][] {{200}},
                view(write(
                        "u.npy", npy("|u1", false, "1,", ByteBuffer.allocate(1).put((byte) 200)))));
        assertArrayEquals(
                new float[][] {{-56}},
                view(write(
                        "i.npy", npy("|i1", false, "1,", ByteBuffer.allocate(1).put((byte) 200)))));
        String x = write("x.npy", npy("<f4", false));
        String large = write(
                "y.npy",
                npy(
                        ">i8",
                        false,
                        "2,",
                        ByteBuffer.allocate(16).putLong(Long.MAX_VALUE).putLong(Long.MAX_VALUE - 1)));
        assertEquals(
                List.of("9223372036854775807", "9223372036854775806"),
                new DatasetReader().labels(large).read(x).labels().orElseThrow().names());
        String words = write(
                "w.npy",
                npy(
                        ">U2",
                        false,
                        "2,",
                        ByteBuffer.allocate(16)
                                .putInt('é')
                                .putInt(0)
                                .putInt('o')
                                .putInt('k')));
        assertEquals(
                List.of("é", "ok"),
                new DatasetReader().labels(words).read(x).labels().orElseThrow().names());
    }

    @Test
    void aMatrixOfSeveralBlocksIsReadWhole() {
        Matrix large = new Matrix(1100, 4000);
        IntStream.range(0, 1100).forEach(row -> large.set(row, 3999 - row, row + 1));
        SafeFiles.write(folder.resolve("large.npy"), out -> NpyArray.write(large, out));
        assertEquals(2, large.blocks().size());
        assertArrayEquals(large.toArrays(), view(folder.resolve("large.npy").toString()));
    }

    @Test
    void badNpyFilesAreNamed() {
        assertRefused(
                () -> view(write("a.npy", npy("<f4", false, "900000000, 900000000", ByteBuffer.allocate(0)))),
                "a.npy",
                "cut short");
        assertRefused(
                () -> view(write("b.npy", npy("|O", false, "2,", ByteBuffer.allocate(0)))), "b.npy", "Python objects");
        assertRefused(() -> view(write("c.npy", npy("<f4", false, "2, 2, 2", ByteBuffer.allocate(0)))), "2 x 2 x 2");
        assertRefused(() -> view(write("d.npy", Arrays.copyOf(npy("<f4", false), 20))), "d.npy", "cut short");
        assertRefused(() -> view(folder.resolve("e.npy:x").toString()), "no such file");
    }

    @Test
    void npzArraysAreChosenByNameAndChecked() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.setLevel(0);
            for (String name : List.of("vision.npy", "to:uch.npy")) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write(npy("|u1", false));
            }
        }
        String file = write("data.npz", bytes.toByteArray());
        assertArrayEquals(VALUES, view(file + ":Vision"));
        assertArrayEquals(VALUES, view(file + ":to:uch"));
        assertRefused(() -> view(file), "vision (2 x 3), to:uch (2 x 3)");
        assertRefused(() -> view(file + ":sound"), "nothing is named sound");
        String damaged = bytes.toString(StandardCharsets.ISO_8859_1).replace("\005x", "\005y");
        assertRefused(
                () -> view(write("damaged.npz", damaged.getBytes(StandardCharsets.ISO_8859_1)) + ":vision"),
                "checksum");
    }

    private static us.hebi.matlab.mat.types.Matrix matlab(int rows, int columns) {
        us.hebi.matlab.mat.types.Matrix matrix = Mat5.newMatrix(rows, columns);
        IntStream.range(0, rows * columns).forEach(i -> matrix.setDouble(i / columns, i % columns, i + 1));
        return matrix;
    }

    @Test
    void matlabCellsAreViewsAndMayHaveSamplesInColumns() throws IOException {
        Path file = folder.resolve("data.mat");
        Mat5.writeToFile(
                Mat5.newMatFile()
                        .addArray("X", Mat5.newCell(1, 2).set(0, matlab(3, 2)).set(1, matlab(4, 2)))
                        .addArray("a", matlab(5, 2))
                        .addArray("b", matlab(6, 2))
                        .addArray(
                                "names",
                                Mat5.newCell(2, 1).set(0, Mat5.newString("cup")).set(1, Mat5.newString("box")))
                        .addArray("y", matlab(1, 2)),
                file.toFile());
        assertArrayEquals(new float[][] {{1, 2}, {3, 4}, {5, 6}}, view(file + ":X{1}"));
        Dataset all = new DatasetReader().labels(file + ":names").read(file + ":X");
        assertArrayEquals(
                new float[][] {{1, 3, 5, 7}, {2, 4, 6, 8}},
                all.samples().views().get(1).values().toArrays());
        assertEquals(List.of("cup", "box"), all.labels().orElseThrow().names());
        assertEquals(2, all.notes().size());
        assertRefused(() -> view(file + ":X{3}"), "X{2} 4 x 2");

        // Equal widths alone do not turn the matrices round; labels or the option do.
        assertRefused(() -> new DatasetReader().read(file + ":a", file + ":b"), "5 x 2", "6 x 2");
        assertEquals(
                2,
                new DatasetReader()
                        .labels(file + ":y")
                        .read(file + ":a", file + ":b")
                        .samples()
                        .size());
        assertEquals(
                2,
                new DatasetReader()
                        .transposed(true)
                        .read(file + ":a", file + ":b")
                        .samples()
                        .size());

        byte[] bytes = Files.readAllBytes(file);
        assertRefused(() -> view(write("cut.mat", Arrays.copyOf(bytes, 170)) + ":a"), "cut.mat", "cut short");
    }
}
