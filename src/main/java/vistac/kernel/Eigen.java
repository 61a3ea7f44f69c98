package vistac.kernel;

/**
 * The eigenvalues of a symmetric matrix, largest first, and its orthonormal eigenvectors.
 *
 * @param vectors one per row
 */
@SuppressWarnings("ArrayRecordComponent")
public record Eigen(double[] values, double[][] vectors) {}
