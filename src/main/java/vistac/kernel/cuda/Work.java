package vistac.kernel.cuda;

import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;

import java.util.List;
import java.util.function.Consumer;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUstreamCaptureMode;
import org.jspecify.annotations.Nullable;
import vistac.kernel.Kernel;

/**
 * A kernel that only queues work on the device. Its first run queues each launch. One that is run again, as a training step
 * is, is captured as a CUDA graph, and from then on costs one launch.
 */
final class Work implements Kernel {
    private final Gpu gpu;
    private final Consumer<Gpu.Lane> enqueue;
    private boolean hasRun;
    private @Nullable CUgraphExec graph;

    /** The calls may neither allocate nor wait, and must keep the blocks that they use. */
    Work(Gpu gpu, Consumer<Gpu.Lane> enqueue) {
        this.gpu = gpu;
        this.enqueue = enqueue;
    }

    /** The parts in order. Where one also runs host code there can be no graph of the whole. */
    static Kernel sequence(Gpu gpu, List<Kernel> kernels) {
        List<Kernel> parts = List.copyOf(kernels);
        return parts.stream().allMatch(Work.class::isInstance)
                ? new Work(gpu, lane -> parts.forEach(part -> ((Work) part).enqueue.accept(lane)))
                : () -> parts.forEach(Kernel::run);
    }

    /** Every other part goes to the side lane, which makes two branches of a graph. */
    static Kernel concurrently(Gpu gpu, List<Kernel> parts) {
        if (parts.size() < 2 || !parts.stream().allMatch(Work.class::isInstance)) {
            return sequence(gpu, parts);
        }
        List<Work> branches = parts.stream().map(Work.class::cast).toList();
        return new Work(gpu, lane -> {
            gpu.side.waitFor(lane);
            for (int i = 0; i < branches.size(); i++) {
                branches.get(i).enqueue.accept(i % 2 == 0 ? lane : gpu.side);
            }
            lane.waitFor(gpu.side);
        });
    }

    @Override
    public void run() {
        gpu.run(() -> {
            if (!hasRun) {
                enqueue.accept(gpu.main);
                hasRun = true;
                return;
            }
            if (graph == null) {
                graph = capture();
            }
            cuGraphLaunch(graph, gpu.main.stream());
        });
    }

    private CUgraphExec capture() {
        CUgraph captured = new CUgraph();
        cuStreamBeginCapture(gpu.main.stream(), CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
        try {
            enqueue.accept(gpu.main);
        } finally {
            cuStreamEndCapture(gpu.main.stream(), captured);
        }
        CUgraphExec executable = new CUgraphExec();
        try {
            cuGraphInstantiate(executable, captured, 0);
        } finally {
            cuGraphDestroy(captured);
        }
        gpu.memory.hold(this, 0, () -> cuGraphExecDestroy(executable));
        return executable;
    }
}
