package vistac;

import java.util.List;

/**
 * The result of aligning two views.
 *
 * @param pairs by group, and then by the first view's row
 * @param covariances of the paired rows along each axis, largest first; their sum is the last objective
 * @param objective after each round; it never falls
 * @param notes what a user should know: groups that one view lacks, rows with no group, fewer axes than were asked for
 */
public record Alignment(
        AlignModel model, List<Pair> pairs, List<Double> covariances, List<Double> objective, List<String> notes) {
    /** Two rows that were paired, counted from 0. The score is the dot product of their projections. */
    public record Pair(String group, int row1, int row2, double score) {}

    /** Each axis's part of the covariance that the shared space holds. They sum to 1. */
    public List<Double> covarianceShares() {
        double total = covariances.stream().mapToDouble(Double::doubleValue).sum();
        return covariances.stream().map(covariance -> covariance / total).toList();
    }
}
