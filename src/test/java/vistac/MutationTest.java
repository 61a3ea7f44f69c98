package vistac;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vistac.array.Matrix;
import vistac.error.InputException;
import vistac.io.NpyArray;

/** A damaged file gives a result or an {@link InputException}, and soon. {@code -Dvistac.mutations=N} sets the cases per format. */
class MutationTest {
    private static final int CASES = Integer.getInteger("vistac.mutations", 200);
    private static final Path RESOURCES = Path.of("src/test/resources");
    private static final String[] SNIPPETS = {
        "\"", ",", ";", "\n", "\t", " ", "-", "e9", "99999999999", "NA", "\0", "(", "}", "id"
    };

    @TempDir
    Path folder;

    private static byte[] original(String format) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Matrix values = Matrix.of(Blobs.of(6, 3).view(0));
        switch (format) {
            case "npy" -> NpyArray.write(values, bytes);
            case "npz" -> {
                try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
                    zip.putNextEntry(new ZipEntry("X.npy"));
                    NpyArray.write(values, zip);
                }
            }
            case "csv" ->
                bytes.writeBytes("Trial 3\nid;x;y1;label\na;1,5;2;felt\nb;NA;3;\"silk\"\n\nc;4;5e-1;felt\n"
                        .getBytes(StandardCharsets.UTF_8));
            default -> bytes.writeBytes(Files.readAllBytes(RESOURCES.resolve(format)));
        }
        return bytes.toByteArray();
    }

    private static byte[] mutated(byte[] original, Random random) {
        StringBuilder bytes = new StringBuilder(new String(original, StandardCharsets.ISO_8859_1));
        for (int changes = 1 + random.nextInt(3); changes > 0 && bytes.length() > 0; changes--) {
            int at = random.nextInt(random.nextBoolean() ? Math.min(bytes.length(), 2000) : bytes.length());
            String snippet = SNIPPETS[random.nextInt(SNIPPETS.length)];
            switch (random.nextInt(8)) {
                case 0 -> bytes.setLength(at);
                case 1 -> bytes.deleteCharAt(at);
                case 2 -> bytes.insert(at, snippet);
                case 3, 4 -> bytes.replace(at, at + snippet.length(), snippet);
                case 5 -> bytes.replace(at, at + 4, "\377\377\377\177");
                default -> bytes.setCharAt(at, (char) random.nextInt(256));
            }
        }
        return bytes.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"npy", "npz", "csv", "formats/v7.mat", "formats/v73.mat", "format1/dmca/model.safetensors"})
    void onlyAResultOrARefusal(String format) throws IOException {
        byte[] original = original(format);
        Path file = folder.resolve("mutant");
        int refused = 0;
        try (Engine engine = Engine.open(Device.CPU, 1)) {
            List<Runnable> uses = format.endsWith("safetensors")
                    ? List.of(() -> engine.load(file))
                    : List.of(
                            () -> new DatasetReader().read(file + (format.endsWith(".mat") ? ":X" : "")),
                            () -> new DatasetReader()
                                    .readLabels(List.of(file + (format.endsWith(".mat") ? ":data.names" : ""))),
                            () -> Inspection.of(file));
            for (int seed = 0; seed < CASES; seed++) {
                Files.write(file, mutated(original, new Random(seed * 7919L)));
                refused += Assertions.assertTimeoutPreemptively(
                        Duration.ofMinutes(1), () -> refusals(uses), "case " + seed);
            }
            assertTrue(refused > CASES / 10, "the mutations hardly mattered");
        }
    }

    private static int refusals(List<Runnable> uses) {
        int refused = 0;
        for (Runnable use : uses) {
            try {
                use.run();
            } catch (InputException e) {
                refused++;
            }
        }
        return refused;
    }
}
