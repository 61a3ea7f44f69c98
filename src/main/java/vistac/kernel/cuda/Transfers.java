package vistac.kernel.cuda;

import static jcuda.driver.JCudaDriver.cuMemAllocHost;
import static jcuda.driver.JCudaDriver.cuMemFreeHost;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcuda.Pointer;
import jcuda.driver.CUstream;

/**
 * Copies between Java arrays and the device, through a ring of pinned memory. So a write, such as a batch's row numbers,
 * joins the stream and does not wait for the steps before it. The caller holds the {@link Gpu}.
 */
final class Transfers {
    private static final int RING_WORDS = 8 << 20;
    private static final int PIECE_WORDS = RING_WORDS / 8; // the host fills one piece while the last is on its way

    /** Fills or empties a window on the words from {@code first} on. */
    @FunctionalInterface
    interface Piece {
        void accept(ByteBuffer window, int first, int count);
    }

    private final CUstream stream;
    private final Pointer ring = new Pointer();
    private int next;

    Transfers(CUstream stream) {
        this.stream = stream;
        cuMemAllocHost(ring, bytes(RING_WORDS));
    }

    void upload(Memory.Block target, int words, Piece fill) {
        for (int first = 0, count; first < words; first += count) {
            count = Math.min(PIECE_WORDS, words - first);
            if (next + count > RING_WORDS) {
                await();
            }
            fill.accept(window(next, count), first, count);
            cuMemcpyHtoDAsync(target.at(first), ring.withByteOffset(bytes(next)), bytes(count), stream);
            next += count;
        }
    }

    /** The copy follows every queued upload in the stream, so it may land on the start of the ring. */
    void download(Memory.Block source, int words, Piece empty) {
        for (int first = 0, count; first < words; first += count) {
            count = Math.min(RING_WORDS, words - first);
            cuMemcpyDtoHAsync(ring, source.at(first), bytes(count), stream);
            await();
            empty.accept(window(0, count), first, count);
        }
    }

    private void await() {
        cuStreamSynchronize(stream);
        next = 0;
    }

    private ByteBuffer window(int first, int count) {
        return ring.getByteBuffer(bytes(first), bytes(count)).order(ByteOrder.nativeOrder());
    }

    private static long bytes(int words) {
        return (long) words * Float.BYTES;
    }

    void close() {
        cuMemFreeHost(ring);
    }
}
