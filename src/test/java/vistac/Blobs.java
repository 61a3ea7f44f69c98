package vistac;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;
import vistac.array.Matrix;
import vistac.error.InputException;
import vistac.gpvtf.Setting;
import vistac.io.NpyArray;
import vistac.io.SafeFiles;

/** Small, well-separated simulated samples for tests. */
public record Blobs(List<float[][]> views, Labels truth) {
    public static final int K = 3;

    public static Blobs of(int rows, int... widths) {
        Random random = new Random(rows);
        List<float[][]> views = new ArrayList<>();
        for (int width : widths) {
            double[] centres = DoubleStream.generate(random::nextGaussian)
                    .limit((long) K * width)
                    .toArray();
            float[][] view = new float[rows][width];
            for (int row = 0; row < rows; row++) {
                for (int j = 0; j < width; j++) {
                    view[row][j] = (float) (3 * centres[row % K * width + j] + 0.3 * random.nextGaussian());
                }
            }
            views.add(view);
        }
        return new Blobs(
                views, Labels.of(IntStream.range(0, rows).map(row -> row % K).toArray()));
    }

    public float[][] view(int index) {
        return views.get(index);
    }

    public Samples samples() {
        return Samples.of(View.of("vision", view(0)), View.of("touch", view(1)));
    }

    /** Writes vision.npy, touch.npy and truth.csv. */
    public void writeTo(Path folder) throws IOException {
        SafeFiles.write(folder.resolve("vision.npy"), out -> NpyArray.write(Matrix.of(view(0)), out));
        SafeFiles.write(folder.resolve("touch.npy"), out -> NpyArray.write(Matrix.of(view(1)), out));
        Files.write(folder.resolve("truth.csv"), truth.names());
    }

    /** Narrow networks, which train in no time. */
    public static ClusterOptions quick() {
        return ClusterOptions.paper(K)
                .with(Setting.EPOCHS, 2)
                .with(Setting.ENCODER_WIDTH, 24)
                .with(Setting.CODE_WIDTH, 10)
                .with(Setting.GENERATOR_WIDTH, 12)
                .with(Setting.DISCRIMINATOR_WIDTH, 8);
    }

    /** Asserts a refusal whose message has each of these parts. */
    public static void assertRefused(Executable action, String... parts) {
        String message = assertThrows(InputException.class, action).getMessage();
        for (String part : parts) {
            assertTrue(message.contains(part), message);
        }
    }
}
