package vistac.kernel.cuda;

import java.util.Objects;
import java.util.stream.IntStream;
import vistac.array.Shape;
import vistac.kernel.Buffer;

/** The CUDA back end's buffer. */
record DeviceFloats(Gpu gpu, Memory.Block block, Shape shape) implements Buffer {
    static DeviceFloats allocate(Gpu gpu, Shape shape) {
        return new DeviceFloats(gpu, gpu.allocate(shape.size()), shape);
    }

    static Memory.Block blockOf(Buffer buffer) {
        return ((DeviceFloats) buffer).block;
    }

    @Override
    public Buffer view(Shape other) {
        Objects.checkIndex(other.size() - 1, block.words());
        return new DeviceFloats(gpu, block, other);
    }

    @Override
    public void write(float[] values) {
        gpu.run(() -> gpu.transfers.upload(
                block, size(), (window, first, count) -> window.asFloatBuffer().put(values, first, count)));
    }

    @Override
    public void write(double[] values) {
        float[] rounded = new float[size()];
        for (int i = 0; i < rounded.length; i++) {
            rounded[i] = (float) values[i];
        }
        write(rounded);
    }

    @Override
    public void read(float[] into) {
        gpu.run(() -> gpu.transfers.download(
                block, size(), (window, first, count) -> window.asFloatBuffer().get(into, first, count)));
    }

    @Override
    public double[] toDoubles() {
        float[] values = toFloats();
        return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
    }
}
