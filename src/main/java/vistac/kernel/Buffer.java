package vistac.kernel;

import java.util.Arrays;
import java.util.stream.IntStream;
import vistac.array.Shape;

/** Real values in a back end's memory and precision. Host arrays are row-major, with at least the shape's size. */
public interface Buffer {
    Shape shape();

    /** The first values of the same storage, under another shape. */
    Buffer view(Shape shape);

    void write(float[] values);

    void write(double[] values);

    void read(float[] into);

    double[] toDoubles();

    default float[] toFloats() {
        float[] values = new float[size()];
        read(values);
        return values;
    }

    default double[][] toRows() {
        double[] values = toDoubles();
        return IntStream.range(0, rows())
                .mapToObj(row -> Arrays.copyOfRange(values, row * columns(), (row + 1) * columns()))
                .toArray(double[][]::new);
    }

    default int rows() {
        return shape().rows();
    }

    default int columns() {
        return shape().columns();
    }

    default int size() {
        return shape().size();
    }
}
