package vistac.experiment;

import java.util.Arrays;
import java.util.stream.IntStream;
import vistac.Labels;
import vistac.array.Matrix;
import vistac.kernel.Draws;

/**
 * Simulated fabrics, for trying vistac with no data at hand. Each has a colour that only the camera sees, a stiffness and
 * a roughness that only touch feels, and a weave that both sense. No real sensor is modelled.
 */
public record SimulatedFabrics(Matrix vision, Matrix touch, Labels fabrics) {
    public static final int FABRICS = 12;

    private static final int SAMPLES_PER_FABRIC = 30;
    private static final int VISION_COLUMNS = 96;
    private static final int TOUCH_COLUMNS = 64;

    // A fabric's properties in a row: colour (3 values), weave (3), stiffness and roughness (2).
    private static final int PROPERTIES = 8;
    private static final int WEAVE_START = 3;
    private static final int WEAVE_END = 6;

    private static final double VARIATION = 0.25;
    private static final double SENSOR_NOISE = 0.25;

    public static SimulatedFabrics generate(long seed) {
        Draws draws = Draws.seeded(seed).stream("fabrics");
        int[] fabricOf = IntStream.range(0, FABRICS * SAMPLES_PER_FABRIC)
                .map(i -> i % FABRICS)
                .toArray();
        draws.shuffle(0, fabricOf);
        double[][] properties = new double[fabricOf.length][PROPERTIES];
        for (int row = 0; row < fabricOf.length; row++) {
            for (int p = 0; p < PROPERTIES; p++) {
                properties[row][p] = draws.stream("kinds").normal(fabricOf[row], p)
                        + VARIATION * draws.stream("swatches").normal(row, p);
            }
        }
        return new SimulatedFabrics(
                sense(properties, 0, WEAVE_END, VISION_COLUMNS, draws.stream("camera")),
                sense(properties, WEAVE_START, PROPERTIES, TOUCH_COLUMNS, draws.stream("finger")),
                new Labels(Arrays.stream(fabricOf)
                        .mapToObj(fabric -> "fabric" + (fabric + 1))
                        .toList()));
    }

    /** The first, second or last third of the samples, counted from 0. */
    public SimulatedFabrics third(int part) {
        int size = vision.rows() / 3;
        int[] rows = IntStream.range(part * size, (part + 1) * size).toArray();
        return new SimulatedFabrics(
                vision.selectRows(rows),
                touch.selectRows(rows),
                new Labels(fabrics.names().subList(rows[0], rows[0] + size)));
    }

    /** Each feature is a saturating response to a random mixture of some properties, with noise. */
    private static Matrix sense(double[][] properties, int from, int to, int columns, Draws draws) {
        Draws mixture = draws.stream("mixture");
        Draws noise = draws.stream("noise");
        Matrix features = new Matrix(properties.length, columns);
        for (int row = 0; row < properties.length; row++) {
            for (int column = 0; column < columns; column++) {
                double response = 0;
                for (int p = from; p < to; p++) {
                    response += mixture.normal(column, p) * properties[row][p];
                }
                features.set(row, column, (float)
                        (Math.tanh(response / Math.sqrt(to - from)) + SENSOR_NOISE * noise.normal(row, column)));
            }
        }
        return features;
    }
}
