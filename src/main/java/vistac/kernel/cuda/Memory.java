package vistac.kernel.cuda;

import static jcuda.driver.JCudaDriver.cuMemAllocAsync;
import static jcuda.driver.JCudaDriver.cuMemFreeAsync;
import static jcuda.driver.JCudaDriver.cuMemGetInfo;
import static jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import jcuda.CudaException;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import vistac.error.InputException;

/**
 * Device memory that lives as long as the Java objects that use it. It is taken and freed in the order of the main stream,
 * so work that is still queued never loses its memory. The caller holds the {@link Gpu}.
 */
final class Memory {
    private static final int MIB = 1 << 20;
    private static final int LEAST_BETWEEN_SWEEPS = 64;

    /** JCuda keeps an address from all but subclasses. */
    static final class Address extends CUdeviceptr {
        long value() {
            return getNativePointer();
        }
    }

    /** One allocation. Whoever uses its address must also keep it. */
    record Block(Address start, long words) {
        CUdeviceptr at(long word) {
            return start.withByteOffset(word * Float.BYTES);
        }
    }

    private record Held(WeakReference<Object> owner, long bytes, Runnable release) {}

    private final CUstream stream;
    private final List<Held> held = new ArrayList<>();
    private final long deviceBytes;
    private long bytesHeld;
    private long bytesAfterCollection;
    private int countAfterSweep;

    Memory(CUstream stream) {
        this.stream = stream;
        long[] total = new long[1];
        cuMemGetInfo(new long[1], total);
        deviceBytes = total[0];
    }

    long mebibytes() {
        return deviceBytes / MIB;
    }

    Block allocate(long words) {
        long bytes = Math.max(1, words) * Float.BYTES;
        // Java's collector does not feel the device filling up, so it is asked to run as what is held doubles.
        if (bytesHeld + bytes > Math.max(deviceBytes / 4, 2 * bytesAfterCollection)) {
            collect();
        } else if (held.size() > 2 * countAfterSweep + LEAST_BETWEEN_SWEEPS) {
            sweep();
        }
        Address address = new Address();
        if (!take(address, bytes)) {
            collect();
            if (!take(address, bytes)) {
                throw exhausted("a further " + (bytes + MIB - 1) / MIB + " MiB");
            }
        }
        Block block = new Block(address, words);
        hold(block, bytes, () -> cuMemFreeAsync(address, stream));
        cuMemsetD32Async(address, 0, bytes / Float.BYTES, stream);
        return block;
    }

    private boolean take(Address address, long bytes) {
        try {
            cuMemAllocAsync(address, bytes, stream);
            return true;
        } catch (CudaException e) {
            if (ranOut(e)) {
                return false;
            }
            throw e;
        }
    }

    /** Releases something on the device once its owner is unreachable. The action must not refer to the owner. */
    void hold(Object owner, long bytes, Runnable release) {
        held.add(new Held(new WeakReference<>(owner), bytes, release));
        bytesHeld += bytes;
    }

    /** Gives back to the driver all that is no longer used. The driver's pool lets go of it when the stream is awaited. */
    void collect() {
        System.gc();
        sweep();
        cuStreamSynchronize(stream);
        bytesAfterCollection = bytesHeld;
    }

    private void sweep() {
        List<Held> unused = new ArrayList<>();
        held.removeIf(item -> item.owner.refersTo(null) && unused.add(item));
        countAfterSweep = held.size();
        unused.forEach(this::release);
    }

    private void release(Held item) {
        bytesHeld -= item.bytes;
        item.release.run();
    }

    /** JCuda gives only the status's name. */
    static boolean ranOut(CudaException e) {
        return String.valueOf(e.getMessage()).matches(".*(OUT_OF_MEMORY|ALLOC_FAILED)");
    }

    InputException exhausted(String wanted) {
        return new InputException("the GPU is out of memory: this job holds " + bytesHeld / MIB + " of its "
                + mebibytes() + " MiB, and there is no room for " + wanted
                + "; close other programs on the GPU, or use the cpu back end");
    }

    void close() {
        held.forEach(this::release);
        held.clear();
        cuStreamSynchronize(stream);
    }
}
