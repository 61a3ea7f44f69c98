package vistac.kernel.cuda;

import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuEventDestroy;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamWaitEvent;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import jcuda.CudaException;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;
import jcuda.jcusolver.JCusolver;
import jcuda.jcusolver.JCusolverDn;
import jcuda.jcusolver.cusolverDnHandle;
import jcuda.runtime.cudaStream_t;

/**
 * One device, and all that is made on it. Threads take turns through {@link #call}, and work is ordered on the main lane, so
 * the host waits only when it reads a result.
 */
final class Gpu implements AutoCloseable {
    /** A stream, with a cuBLAS handle of its own so that two lanes share no workspace. */
    record Lane(CUstream stream, cublasHandle blas, CUevent reached) {
        /** Holds this lane's later work until the other's earlier work is done. In a capture, it adds that edge. */
        void waitFor(Lane other) {
            cuEventRecord(other.reached, other.stream);
            cuStreamWaitEvent(stream, other.reached, 0);
        }
    }

    /** Given up front, because cuBLAS would otherwise allocate during a capture. The size is NVIDIA's advice for Hopper. */
    private static final int BLAS_WORKSPACE_BYTES = 32 << 20;

    final String name;
    final Memory memory;
    final Transfers transfers;
    final Lane main;
    final Lane side;
    final cusolverDnHandle solver = new cusolverDnHandle();
    private final CUcontext context = new CUcontext();
    private final CUmodule module = new CUmodule();
    private final Deque<Runnable> undo = new ArrayDeque<>();
    private boolean closed;

    Gpu(String ptx) {
        JCudaDriver.setExceptionsEnabled(true);
        JCublas2.setExceptionsEnabled(true);
        JCusolver.setExceptionsEnabled(true);
        cuInit(0);
        CUdevice device = new CUdevice();
        cuDeviceGet(device, 0);
        byte[] text = new byte[256];
        cuDeviceGetName(text, text.length, device);
        name = new String(text, StandardCharsets.UTF_8).split("\0", -1)[0];
        cuDevicePrimaryCtxRetain(context, device);
        undo.push(() -> cuDevicePrimaryCtxRelease(device));
        try {
            cuCtxSetCurrent(context);
            cuModuleLoadData(module, ptx);
            undo.push(() -> cuModuleUnload(module));
            main = newLane();
            side = newLane();
            JCusolverDn.cusolverDnCreate(solver);
            undo.push(() -> JCusolverDn.cusolverDnDestroy(solver));
            JCusolverDn.cusolverDnSetStream(solver, new cudaStream_t(main.stream));
            transfers = new Transfers(main.stream);
            undo.push(transfers::close);
            memory = new Memory(main.stream);
            undo.push(memory::close);
        } catch (CudaException e) {
            undo.forEach(Runnable::run);
            throw e;
        }
    }

    private Lane newLane() {
        Lane lane = new Lane(new CUstream(), new cublasHandle(), new CUevent());
        cuStreamCreate(lane.stream, CUstream_flags.CU_STREAM_NON_BLOCKING);
        undo.push(() -> cuStreamDestroy(lane.stream));
        cuEventCreate(lane.reached, CUevent_flags.CU_EVENT_DISABLE_TIMING);
        undo.push(() -> cuEventDestroy(lane.reached));
        CUdeviceptr workspace = new CUdeviceptr();
        cuMemAlloc(workspace, BLAS_WORKSPACE_BYTES);
        undo.push(() -> cuMemFree(workspace));
        JCublas2.cublasCreate(lane.blas);
        undo.push(() -> JCublas2.cublasDestroy(lane.blas));
        JCublas2.cublasSetStream(lane.blas, new cudaStream_t(lane.stream));
        JCublas2.cublasSetWorkspace(lane.blas, workspace, BLAS_WORKSPACE_BYTES); // after the stream, which resets it
        return lane;
    }

    /** Runs driver calls with the context current on this thread, and no other thread on the device. */
    synchronized <T> T call(Supplier<T> calls) {
        if (closed) {
            throw new IllegalStateException("the engine is closed, and its GPU memory with it");
        }
        try {
            cuCtxSetCurrent(context);
            return calls.get();
        } catch (CudaException e) {
            throw Memory.ranOut(e) ? memory.exhausted("NVIDIA's libraries to work") : e;
        }
    }

    void run(Runnable calls) {
        call(() -> {
            calls.run();
            return this;
        });
    }

    /** Room for so many values of four bytes, set to zero. */
    Memory.Block allocate(long words) {
        return call(() -> memory.allocate(words));
    }

    CUfunction function(String kernel) {
        CUfunction function = new CUfunction();
        run(() -> cuModuleGetFunction(function, module, kernel));
        return function;
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            try {
                run(() -> undo.forEach(Runnable::run));
            } finally {
                closed = true;
            }
        }
    }
}
