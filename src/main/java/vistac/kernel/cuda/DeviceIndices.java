package vistac.kernel.cuda;

import vistac.kernel.Indices;

/** The CUDA back end's indices. */
record DeviceIndices(Gpu gpu, Memory.Block block, int length) implements Indices {
    static DeviceIndices allocate(Gpu gpu, int length) {
        return new DeviceIndices(gpu, gpu.allocate(length), length);
    }

    @Override
    public void write(int[] values, int from) {
        gpu.run(() -> gpu.transfers.upload(
                block, length, (window, first, count) -> window.asIntBuffer().put(values, from + first, count)));
    }

    @Override
    public void read(int[] into) {
        gpu.run(() -> gpu.transfers.download(
                block, length, (window, first, count) -> window.asIntBuffer().get(into, first, count)));
    }
}
