package vistac.kernel.cpu;

import java.util.concurrent.TimeUnit;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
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

    private final float[] values = new float[(CHAINS + 1) * SPECIES.length()];

    private FloatVector load(int chain) {
        return FloatVector.fromArray(SPECIES, values, chain * SPECIES.length());
    }

    @Benchmark
    @org.openjdk.jmh.annotations.OperationsPerInvocation(FLOP)
    public void fusedMultiplyAdd() {
        FloatVector a = load(0), b = load(1), c = load(2), d = load(3), e = load(4), f = load(5);
        FloatVector g = load(6), h = load(7), i = load(8), j = load(9), k = load(10), l = load(11), x = load(12);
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
        a.fma(b, c).fma(d, e).fma(f, g).fma(h, i).fma(j, k).fma(l, x).intoArray(values, 0);
    }
}
