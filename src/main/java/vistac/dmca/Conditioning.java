package vistac.dmca;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import vistac.autodiff.Concat;
import vistac.autodiff.Tensor;
import vistac.kernel.Eigen;
import vistac.linalg.ConjugateGradients;
import vistac.linalg.CrossProduct;
import vistac.linalg.Dense;
import vistac.linalg.Operator;
import vistac.linalg.Svd;
import vistac.linalg.TruncatedSvd;

/**
 * The default's preparation of a view: a linear map that shrinks what varies inside groups, and keeps what tells them apart.
 *
 * <p>With S the scatter inside groups, it whitens by √ρ (S + ρI)^−½, keeps the axes of the whitened group means, and divides
 * each by √(s² + 1), where s is the means' deviation along it. Those axes span (S + ρI)⁻¹ Mᵀ, so a linear solve finds
 * their span and the rest happens inside it. No d × d matrix is decomposed.
 */
final class Conditioning {
    private static final double RIDGE = 0.1;
    private static final int MOST_GROUP_AXES = 512;

    // The scatter takes rows · width² multiply-adds, so a large view gives an even sample of its rows.
    private static final double MOST_SCATTER_WORK = 0x1p38;
    private static final int LEAST_SAMPLE_ROWS = 4096;

    private final Dense dense;
    private final Tensor means; // M: [groups, width]
    private final int groups; // that this view has
    private final Operator scatter; // sampleRows · S
    private final int sampleRows;
    private final double rho;

    private Conditioning(Dense dense, Side side) {
        this.dense = dense;
        means = side.groupMeans();
        groups = (int) IntStream.range(0, side.layout.groups())
                .filter(g -> side.layout.size(g) > 0)
                .count();
        int[] groupOf = side.layout.groupOfPositions();
        CrossProduct.RowSource residuals = positions -> side.rows(positions)
                .minus(dense.select(
                        means, Arrays.stream(positions).map(i -> groupOf[i]).toArray()));
        sampleRows = (int) Math.min(
                groupOf.length, Math.max(LEAST_SAMPLE_ROWS, MOST_SCATTER_WORK / Math.pow(side.width(), 2)));
        int[] sample = IntStream.range(0, sampleRows)
                .map(i -> (int) ((long) i * groupOf.length / sampleRows))
                .toArray();
        scatter = CrossProduct.of(dense, residuals, sample, residuals, sample);
        double meanVariance = scatter.trace(dense) / sampleRows / side.width();
        // With no scatter the whitening is the identity for any ρ.
        rho = meanVariance > 1e-10 ? RIDGE * meanVariance : 1;
    }

    /** The map, as [width, axes]. It has {@code dim} axes or more, if the view's rank allows. */
    static Optional<Tensor> of(Dense dense, Side side, int dim) {
        Conditioning conditioning = new Conditioning(dense, side);
        return conditioning.span(dim).map(conditioning::whiten).map(conditioning::levelGroupAxes);
    }

    /** (S + ρI) x / ρ, whose inverse square root is the whitening. */
    private Tensor ridgedScatterTimes(Tensor x) {
        return x.plus(scatter.times(x).times(1 / (rho * sampleRows)));
    }

    /** An orthonormal basis of the axes to keep. Past those of the group means come those of the largest scatter. */
    private Optional<Tensor> span(int dim) {
        return TruncatedSvd.of(dense, new Operator.Whole(means), Math.max(MOST_GROUP_AXES, dim), null)
                .flatMap(ofMeans -> {
                    Tensor axes = ConjugateGradients.solve(dense, this::ridgedScatterTimes, ofMeans.right());
                    Optional<Svd> further =
                            dim > axes.columns() ? TruncatedSvd.of(dense, scatter, dim, null) : Optional.empty();
                    Tensor all = further.map(svd -> dense.evaluate(Concat.of(axes, svd.right())))
                            .orElse(axes);
                    return TruncatedSvd.of(dense, new Operator.Whole(all), all.columns(), null)
                            .map(Svd::left);
                });
    }

    private Tensor whiten(Tensor basis) {
        Eigen eigen = dense.eigen(basis.transposeTimes(ridgedScatterTimes(basis)));
        return rotateAndDivide(basis, eigen, variance -> Math.sqrt(Math.max(1, variance)));
    }

    private Tensor levelGroupAxes(Tensor whitening) {
        Tensor whitenedMeans = dense.evaluate(means.matMul(whitening));
        Eigen eigen = dense.eigen(whitenedMeans.transposeTimes(whitenedMeans).times(1.0 / groups));
        return rotateAndDivide(whitening, eigen, square -> Math.sqrt(Math.max(0, square) + 1));
    }

    private Tensor rotateAndDivide(Tensor axes, Eigen eigen, DoubleUnaryOperator divisor) {
        Tensor rotated = axes.matMul(dense.leading(eigen, axes.columns()));
        return dense.evaluate(dense.scaleColumns(rotated, j -> 1 / divisor.applyAsDouble(eigen.values()[j])));
    }
}
