package vistac.gpvtf;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import vistac.kernel.Backend;
import vistac.kernel.Indices;
import vistac.kernel.Kernel;
import vistac.kernel.cpu.CpuBackend;

class ReplayTest {
    /** Vectors are boxed until the JIT has compiled their loops, so this waits for a round that allocates nothing. */
    @Test
    void aWarmStepAllocatesNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Backend cpu = new CpuBackend(1)) {
            Steps steps = new Steps(cpu, Settings.paper(7, 0, true, Map.of()), PytorchParityTest.views());
            Indices batch = cpu.indices(IntStream.range(0, 64).toArray());
            Kernel round = cpu.sequence(List.of(
                    steps.trainEncoders(batch), steps.encode(batch), steps.trainGans(batch), steps.fuse(batch)));
            long allocated = -1;
            for (int attempt = 0; attempt < 5000 && allocated != 0; attempt++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                round.run();
                allocated = threads.getCurrentThreadAllocatedBytes() - before;
            }
            assertEquals(0, allocated);
        }
    }
}
