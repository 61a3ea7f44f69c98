package vistac.kernel.cpu;

import java.util.concurrent.TimeUnit;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;

/** The most arithmetic that all cores can do: independent fused multiply-adds on registers. The unit is FLOP/ns. */
@State(Scope.Thread)
@Threads(Threads.MAX)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class PeakBenchmark {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int CHAINS = 12;
    private static final int FLOP = 2 * CHAINS * (1 << 14);

    private final float[] values = new float[2 * SPECIES.length()];

    @Benchmark
    @OperationsPerInvocation(FLOP)
    public void fusedMultiplyAdd() {
        // Distinct starts keep the JIT from merging the chains.
        FloatVector x = FloatVector.fromArray(SPECIES, values, 0);
        FloatVector a = x.add(1), b = x.add(2), c = x.add(3), d = x.add(4), e = x.add(5), f = x.add(6);
        FloatVector g = x.add(7), h = x.add(8), i = x.add(9), j = x.add(10), k = x.add(11), l = x.add(12);
        for (int round = 0; round < FLOP / (2 * CHAINS * SPECIES.length()); round++) {
            a = x.fma(x, a);
            b = x.fma(x, b);
            c = x.fma(x, c);
            d = x.fma(x, d);
            e = x.fma(x, e);
            f = x.fma(x, f);
            g = x.fma(x, g);
            h = x.fma(x, h);
            i = x.fma(x, i);
            j = x.fma(x, j);
            k = x.fma(x, k);
            l = x.fma(x, l);
        }
        a.fma(b, c).fma(d, e).fma(f, g).fma(h, i).fma(j, k).fma(l, x).intoArray(values, SPECIES.length());
    }
}
