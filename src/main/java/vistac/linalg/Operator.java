package vistac.linalg;

import java.util.stream.IntStream;
import vistac.array.Shape;
import vistac.autodiff.Tensor;

/** A matrix that is known through its products. */
public interface Operator {
    int rows();

    int columns();

    Tensor times(Tensor x);

    Tensor transposeTimes(Tensor y);

    /** The sum of the diagonal, of a square operator. */
    double trace(Dense dense);

    default Operator transposed() {
        return new Transposed(this);
    }

    /** A stored matrix. */
    record Whole(Tensor matrix) implements Operator {
        @Override
        public int rows() {
            return matrix.rows();
        }

        @Override
        public int columns() {
            return matrix.columns();
        }

        @Override
        public Tensor times(Tensor x) {
            return matrix.matMul(x);
        }

        @Override
        public Tensor transposeTimes(Tensor y) {
            return matrix.transposeTimes(y);
        }

        @Override
        public double trace(Dense dense) {
            Tensor cells = Tensor.of(matrix.buffer().view(Shape.of(rows() * rows(), 1)));
            return dense.rowsOf(dense.select(
                            cells,
                            IntStream.range(0, rows())
                                    .map(i -> i * (rows() + 1))
                                    .toArray())
                    .sumTo(Shape.SCALAR))[0][0];
        }
    }

    /** Aᵀ B, never formed. That is cheaper where A and B have few rows. */
    record Factored(Tensor a, Tensor b) implements Operator {
        @Override
        public int rows() {
            return a.columns();
        }

        @Override
        public int columns() {
            return b.columns();
        }

        @Override
        public Tensor times(Tensor x) {
            return a.transposeTimes(b.matMul(x));
        }

        @Override
        public Tensor transposeTimes(Tensor y) {
            return b.transposeTimes(a.matMul(y));
        }

        @Override
        public double trace(Dense dense) {
            return dense.dot(a, b);
        }
    }

    /** Another operator's transpose. */
    record Transposed(Operator original) implements Operator {
        @Override
        public int rows() {
            return original.columns();
        }

        @Override
        public int columns() {
            return original.rows();
        }

        @Override
        public Tensor times(Tensor x) {
            return original.transposeTimes(x);
        }

        @Override
        public Tensor transposeTimes(Tensor y) {
            return original.times(y);
        }

        @Override
        public double trace(Dense dense) {
            return original.trace(dense);
        }
    }
}
