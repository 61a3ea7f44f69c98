package vistac;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static vistac.Blobs.assertRefused;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterModelTest {
    private final Engine engine = Engine.open(Device.CPU, 2);
    private final Blobs blobs = Blobs.of(200, 20, 20);
    private final Samples samples = blobs.samples().withDropped(0.2, 0);
    private final Clustering fitted = engine.cluster(samples, Blobs.quick());
    private final ClusterModel model = fitted.model();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        engine.close();
    }

    @Test
    void aSavedModelRepeatsItsTrainingRowsFromManyThreads() {
        model.save(folder.resolve("m"));
        ClusterModel loaded = (ClusterModel) engine.load(folder.resolve("m"));
        assertEquals(model.settings(), loaded.settings());
        float[][] codes = model.embed(samples).toArrays();
        IntStream.range(0, 16).parallel().forEach(i -> {
            assertArrayEquals(
                    fitted.predictions().numbers(), loaded.predict(samples).numbers());
            assertArrayEquals(codes, loaded.embed(samples).toArrays());
        });
    }

    @Test
    void aRowAloneGetsTheAnswerThatItGetsInTheCrowd() {
        float[][] codes = model.embed(samples).toArrays();
        for (int row = 0; row < samples.size(); row++) {
            View vision = samples.has(row, 0) ? View.of("v", new float[][] {blobs.view(0)[row]}) : View.none();
            View touch = samples.has(row, 1) ? View.of("t", new float[][] {blobs.view(1)[row]}) : View.none();
            assertArrayEquals(codes[row], model.embed(Samples.of(vision, touch)).row(0), 1e-6f);
        }
    }

    @Test
    void viewsThatAreNotTheModelsAreRefused() {
        View touch = View.of("b", blobs.view(1));
        assertRefused(
                () -> model.predict(Samples.of(View.of("a", Blobs.of(200, 21).view(0)), touch)),
                "has 21 columns where 20");
        assertRefused(() -> model.predict(Samples.of(touch)), "1 view(s)", "none");
        assertRefused(
                () -> model.predict(Samples.of(View.of("touch", blobs.view(0)), View.none())),
                "looks like the model's view touch");
        assertRefused(() -> model.predict(Samples.of(touch, View.of("a", blobs.view(0)))), "looks like");
        Arrays.stream(blobs.view(0)).forEach(row -> IntStream.range(0, 20).forEach(j -> row[j] += 1000));
        assertRefused(() -> model.predict(blobs.samples()), "far outside");
    }

    @Test
    void theRuleForRowsOfZerosIsRemembered() {
        engine.cluster(samples.withZeroRows(ZeroRows.DATA), Blobs.quick())
                .model()
                .save(folder.resolve("m"));
        Samples zeros = Samples.of(View.of("vision", new float[1][20]), View.none());
        assertEquals(Predictions.NONE, model.predict(zeros).number(0));
        assertNotEquals(
                Predictions.NONE,
                engine.load(folder.resolve("m")).predict(zeros).number(0));
    }

    @Test
    void aDamagedOrNewerFileIsRefused() throws IOException {
        Path file = folder.resolve("m");
        model.save(file);
        String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
        Map<String, String> faults = Map.of(
                bytes.substring(0, bytes.length() - 1),
                "cut short",
                bytes.substring(0, bytes.length() - 4) + "abcd",
                "checksum",
                bytes.replace("\"alpha\":\"0.2\"", "\"alpha\":\"0.3\""),
                "checksum",
                bytes.replace("\"vistac_format\":\"1\"", "\"vistac_format\":\"9\""),
                "format version 9",
                "row,cluster,confidence\n",
                "not a vistac model");
        for (Map.Entry<String, String> fault : faults.entrySet()) {
            Files.writeString(file, fault.getKey(), StandardCharsets.ISO_8859_1);
            assertRefused(() -> engine.load(file), file.toString(), fault.getValue());
        }
    }

    /** The files were written by version 0.1.0 from these samples. Every later version must repeat them. */
    @ParameterizedTest
    @ValueSource(strings = {"gpvtf", "gpvtf-default", "dmca"})
    void aModelOfFormat1GivesItsOldAnswers(String method) throws IOException {
        Path saved = Path.of("src/test/resources/format1", method);
        Predictions predictions = engine.load(saved)
                .predict(new DatasetReader()
                        .read(saved.getParent() + "/vision.csv", saved.getParent() + "/touch.csv")
                        .samples());
        List<String> lines = Files.readAllLines(saved.resolve("labels.csv"));
        assertEquals(lines.size() - 1, predictions.samples().size());
        for (int row = 0; row < lines.size() - 1; row++) {
            String[] cells = lines.get(row + 1).split(",", -1);
            assertEquals(cells[1], predictions.label(row));
            assertEquals(Double.parseDouble(cells[2]), predictions.confidence(row), 2e-5);
            assertEquals(cells[3].equals("1"), predictions.isNovel(row));
        }
    }
}
