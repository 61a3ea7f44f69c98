package vistac.cluster;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Comparator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import vistac.autodiff.Tensor;
import vistac.kernel.Backend;
import vistac.kernel.Draws;
import vistac.kernel.cpu.CpuBackend;
import vistac.kernel.dense.Vectors;
import vistac.kernel.reference.ReferenceBackend;
import vistac.linalg.Dense;

class GraphTest {
    private static RealMatrix whole(Dense dense, Graph graph) {
        return MatrixUtils.createRealMatrix(
                dense.rowsOf(graph.times(dense.matrix(graph.rows(), graph.rows(), (i, j) -> i == j ? 1 : 0))));
    }

    @Property(tries = 5)
    void neighboursEqualBruteForceAcrossChunks(@ForAll long seed, @ForAll @IntRange(min = 1, max = 9) int count) {
        try (Backend cpu = new CpuBackend(2)) {
            Dense dense = new Dense(cpu);
            Draws draws = Draws.seeded(seed);
            Tensor queries = dense.matrix(250, 3, (i, j) -> draws.below(i, j, 99)),
                    base = dense.matrix(11_000, 3, (i, j) -> draws.below(i, 3 + j, 99));
            Neighbours found = Neighbours.of(dense, queries, base, count);
            double[][] x = dense.rowsOf(queries), y = dense.rowsOf(base);
            for (int i : new int[] {0, 95, 96, 249}) {
                assertEquals(
                        IntStream.range(0, y.length)
                                .boxed()
                                .sorted(Comparator.comparingDouble(j -> -Vectors.dot(x[i], y[j], 0)))
                                .limit(count)
                                .toList(),
                        IntStream.range(0, count)
                                .mapToObj(rank -> found.row(i, rank))
                                .toList());
            }
        }
    }

    @Property(tries = 10)
    void theSymmetricGraphAndItsSpectrumEqualDenseAlgebra(@ForAll long seed) {
        Dense dense = new Dense(new ReferenceBackend());
        Tensor x = dense.matrix(30, 4, Draws.seeded(seed)::normal).unitRows();
        Graph walk = Graph.of(dense.backend(), Neighbours.of(dense, x, x, 8)).walk(), graph = walk.symmetric();
        RealMatrix p = whole(dense, walk);
        assertArrayEquals(DoubleStream.generate(() -> 1).limit(30).toArray(), walk.degrees(), 1e-6);
        assertEquals(
                0,
                p.add(p.transpose())
                        .scalarMultiply(0.5)
                        .subtract(whole(dense, graph))
                        .getNorm(),
                1e-6);

        RealMatrix normalised = whole(dense, graph.normalised());
        RealMatrix vectors = MatrixUtils.createRealMatrix(dense.rowsOf(Spectral.eigenvectors(dense, graph, 3, 20)));
        double[] values =
                new EigenDecomposition(normalised.add(normalised.transpose()).scalarMultiply(0.5)).getRealEigenvalues();
        assertEquals(1, values[0], 1e-6);
        assertEquals(
                values[0] + values[1] + values[2],
                vectors.transpose().multiply(normalised).multiply(vectors).getTrace(),
                1e-5);
    }
}
