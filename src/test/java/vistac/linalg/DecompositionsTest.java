package vistac.linalg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.QRDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import vistac.autodiff.Tensor;
import vistac.kernel.Eigen;
import vistac.kernel.cpu.CpuBackend;

/** Commons Math is the oracle. */
class DecompositionsTest {
    private static final Dense CPU = new Dense(new CpuBackend(1));

    private static RealMatrix random(Random random, int rows, int columns) {
        return MatrixUtils.createRealMatrix(IntStream.range(0, rows)
                .mapToObj(i -> DoubleStream.generate(random::nextGaussian)
                        .limit(columns)
                        .toArray())
                .toArray(double[][]::new));
    }

    private static RealMatrix withValues(Random random, int rows, int columns, double[] values) {
        RealMatrix left = new QRDecomposition(random(random, rows, values.length))
                .getQ()
                .getSubMatrix(0, rows - 1, 0, values.length - 1);
        RealMatrix right = new QRDecomposition(random(random, columns, values.length))
                .getQ()
                .getSubMatrix(0, columns - 1, 0, values.length - 1);
        return left.multiply(MatrixUtils.createRealDiagonalMatrix(values)).multiply(right.transpose());
    }

    private static Tensor tensor(RealMatrix matrix) {
        return CPU.matrix(matrix.getRowDimension(), matrix.getColumnDimension(), matrix::getEntry);
    }

    private static RealMatrix matrix(Tensor tensor) {
        return MatrixUtils.createRealMatrix(CPU.rowsOf(tensor));
    }

    private static void assertClose(RealMatrix expected, RealMatrix actual, double tolerance) {
        for (int row = 0; row < expected.getRowDimension(); row++) {
            assertArrayEquals(expected.getRow(row), actual.getRow(row), tolerance);
        }
    }

    private static void assertOrthonormal(RealMatrix q, double tolerance) {
        assertClose(
                MatrixUtils.createRealIdentityMatrix(q.getColumnDimension()),
                q.transpose().multiply(q),
                tolerance);
    }

    @Property(tries = 120, seed = "7")
    void eigenvectors(
            @ForAll @IntRange(min = 1, max = 25) int n, @ForAll @IntRange(max = 3) int kind, @ForAll long seed) {
        Random random = new Random(seed);
        RealMatrix x = random(random, n, kind == 1 ? 2 : n);
        RealMatrix a = switch (kind) {
            case 0 -> x.add(x.transpose());
            case 1 -> x.multiply(x.transpose());
            case 2 ->
                MatrixUtils.createRealDiagonalMatrix(
                        random.ints(n, -1, 2).asDoubleStream().toArray());
            default -> x.scalarMultiply(0).scalarAdd(1);
        };
        Eigen eigen = CPU.backend().symmetricEigen(a.getData());
        RealMatrix vectors = MatrixUtils.createRealMatrix(eigen.vectors()).transpose();
        assertOrthonormal(vectors, 1e-12);
        assertClose(a.multiply(vectors), vectors.multiply(MatrixUtils.createRealDiagonalMatrix(eigen.values())), 1e-11);
        assertTrue(IntStream.range(1, n).allMatch(i -> eigen.values()[i] <= eigen.values()[i - 1]));
        if (kind == 0) {
            assertArrayEquals(new EigenDecomposition(a).getRealEigenvalues(), eigen.values(), 1e-11);
        }
    }

    @Test
    void aMatrixWithNanIsAnErrorAndNoHang() {
        assertThrows(
                ArithmeticException.class,
                () -> CPU.backend().symmetricEigen(new double[][] {{1, Double.NaN}, {Double.NaN, 1}}));
    }

    @Property(tries = 80, seed = "8")
    void qrIsOrthonormalAndTriangularAtAnyRank(
            @ForAll @IntRange(min = 1, max = 20) int columns,
            @ForAll @IntRange(max = 30) int extraRows,
            @ForAll @IntRange(max = 3) int kind,
            @ForAll long seed) {
        Random random = new Random(seed);
        int rows = columns + extraRows;
        RealMatrix a = withValues(
                random,
                rows,
                columns,
                IntStream.range(0, columns)
                        .mapToDouble(j -> kind == 0 ? 1 + j / 10.0 : kind == 1 ? Math.pow(0.3, j) : j < 2 ? 1 : 0)
                        .toArray());
        if (kind == 3) {
            a.setColumn(0, new double[rows]);
        }
        RealMatrix q = matrix(CPU.orthonormal(tensor(a)));
        assertOrthonormal(q, 3e-6);
        RealMatrix r = q.transpose().multiply(a);
        assertClose(a, q.multiply(r), 2e-5);
        RealMatrix expected = new QRDecomposition(a).getR();
        for (int i = 0; i < columns; i++) {
            for (int j = 0; j < (kind == 0 ? columns : i); j++) {
                assertEquals(Math.signum(expected.getEntry(i, i)) * expected.getEntry(i, j), r.getEntry(i, j), 2e-5);
            }
        }
    }

    /** The first two sizes are solved whole, and the others by Krylov cycles. */
    @ParameterizedTest
    @CsvSource({
        "9, 6, 6, 4, 0.5",
        "30, 50, 3, 8, 0.9",
        "260, 230, 230, 20, 0.995",
        "230, 260, 200, 20, 0.7",
        "260, 230, 5, 20, 0.8",
        "260, 230, 40, 1, 1"
    })
    void truncatedSvdGivesTheLeadingTriplesUpToTheRank(int rows, int columns, int rank, int count, double decay) {
        RealMatrix a = withValues(
                new Random(1),
                rows,
                columns,
                IntStream.range(0, rank).mapToDouble(j -> Math.pow(decay, j)).toArray());
        double[] expected = Arrays.copyOf(new SingularValueDecomposition(a).getSingularValues(), Math.min(rank, count));
        Svd cold =
                TruncatedSvd.of(CPU, new Operator.Whole(tensor(a)), count, null).orElseThrow();
        for (Svd svd : List.of(
                cold,
                TruncatedSvd.of(CPU, new Operator.Whole(tensor(a)), count, cold).orElseThrow())) {
            assertArrayEquals(expected, svd.values(), 1e-5);
            assertOrthonormal(matrix(svd.left()), 1e-5);
            assertOrthonormal(matrix(svd.right()), 1e-5);
            RealMatrix values = MatrixUtils.createRealDiagonalMatrix(svd.values());
            assertClose(a.multiply(matrix(svd.right())), matrix(svd.left()).multiply(values), 1e-5);
            assertClose(
                    a.transpose().multiply(matrix(svd.left())),
                    matrix(svd.right()).multiply(values),
                    3e-4);
        }
    }

    @Test
    void aMatrixOfZerosHasNoTriples() {
        assertTrue(TruncatedSvd.of(CPU, new Operator.Whole(CPU.matrix(300, 250, (i, j) -> 0)), 5, null)
                .isEmpty());
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 50, 5000})
    void aCrossProductIsTheSameInEitherForm(int pairs) {
        Random random = new Random(2);
        RealMatrix a = random(random, pairs, 7), b = random(random, pairs, 7), x = random(random, 7, 3);
        int[] all = IntStream.range(0, pairs).toArray();
        Operator product = CrossProduct.of(
                CPU, rows -> CPU.select(tensor(a), rows), all, rows -> CPU.select(tensor(b), rows), all);
        assertEquals(pairs == 2, product instanceof Operator.Factored);
        RealMatrix expected = a.transpose().multiply(b);
        assertClose(expected.multiply(x), matrix(product.times(tensor(x))), 2e-3);
        assertClose(expected.transpose().multiply(x), matrix(product.transposeTimes(tensor(x))), 2e-3);
        assertEquals(expected.getTrace(), product.trace(CPU), 2e-3);
    }

    @Test
    void conjugateGradientsSolveEachColumn() {
        Random random = new Random(3);
        RealMatrix x = random(random, 40, 60), b = random(random, 40, 4);
        RealMatrix a = x.multiply(x.transpose()).scalarMultiply(1.0 / 60);
        b.setColumn(2, new double[40]);
        RealMatrix expected = new LUDecomposition(a).getSolver().solve(b);
        assertClose(
                expected,
                matrix(ConjugateGradients.solve(CPU, tensor(a)::matMul, tensor(b))),
                1e-4 * expected.getFrobeniusNorm());
    }
}
