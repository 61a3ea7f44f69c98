package vistac.kernel.cpu;

import java.util.Objects;
import vistac.array.Shape;
import vistac.kernel.Buffer;

/** The CPU back end's buffer. */
final class Floats implements Buffer {
    private final Shape shape;
    private final float[] values;

    Floats(Shape shape, float[] values) {
        Objects.checkIndex(shape.size() - 1, values.length);
        this.shape = shape;
        this.values = values;
    }

    static float[] of(Buffer buffer) {
        return ((Floats) buffer).values;
    }

    @Override
    public Shape shape() {
        return shape;
    }

    @Override
    public Buffer view(Shape other) {
        return new Floats(other, values);
    }

    @Override
    public void write(float[] source) {
        System.arraycopy(source, 0, values, 0, size());
    }

    @Override
    public void write(double[] source) {
        for (int i = 0; i < size(); i++) {
            values[i] = (float) source[i];
        }
    }

    @Override
    public void read(float[] into) {
        System.arraycopy(values, 0, into, 0, size());
    }

    @Override
    public double[] toDoubles() {
        double[] wide = new double[size()];
        for (int i = 0; i < wide.length; i++) {
            wide[i] = values[i];
        }
        return wide;
    }
}
