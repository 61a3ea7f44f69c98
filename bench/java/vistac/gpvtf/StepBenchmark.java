package vistac.gpvtf;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import vistac.array.Matrix;
import vistac.kernel.Backend;
import vistac.kernel.Draws;
import vistac.kernel.Indices;
import vistac.kernel.Kernel;
import vistac.kernel.cpu.CpuBackend;

/** GPVTF's steps on a batch of 64, with two views of 4,096 simulated columns and k = 119. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class StepBenchmark {
    private static final int ROWS = 1190, COLUMNS = 4096, CLUSTERS = 119, BATCH = 64;

    private Backend backend;
    private Kernel encoderStep;
    private Kernel ganRound;

    @Setup
    public void record() {
        backend = new CpuBackend(Runtime.getRuntime().availableProcessors());
        int[] all = IntStream.range(0, ROWS).toArray();
        Steps steps = new Steps(
                backend,
                Settings.paper(CLUSTERS, 0, true, Map.of()),
                Gpvtf.perView(m -> new PartialView(noise(m), all)));
        steps.encode(backend.indices(all)).run();
        steps.fuse(backend.indices(all)).run();
        steps.spaces.forEach(space -> space.start(Draws.seeded(0)));
        Indices batch = backend.indices(Arrays.copyOf(all, BATCH));
        encoderStep = steps.trainEncoders(batch);
        ganRound = steps.trainGans(batch);
    }

    private static Matrix noise(int seed) {
        Matrix values = new Matrix(ROWS, COLUMNS);
        Draws draws = Draws.seeded(seed);
        for (int i = 0; i < ROWS * COLUMNS; i++) {
            values.set(i / COLUMNS, i % COLUMNS, (float) draws.normal(0, i));
        }
        return values;
    }

    /** One step of both encoders. */
    @Benchmark
    public void encoderStep() {
        encoderStep.run();
    }

    /** Five generator steps and a discriminator step, of both GANs. */
    @Benchmark
    public void ganRound() {
        ganRound.run();
    }

    @TearDown
    public void close() {
        backend.close();
    }
}
