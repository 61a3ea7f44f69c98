package vistac.metrics;

import vistac.error.InputException;

/**
 * How well clusters agree with true classes. Each score is 1 for a perfect match.
 *
 * @param acc the share of rows that are right, under the best one-to-one matching of clusters with classes
 * @param nmi mutual information, over the arithmetic mean of the two entropies
 * @param ari the adjusted Rand index
 */
public record Scores(double acc, double nmi, double ari) {
    /**
     * Scores two numberings, which may have gaps. A negative class means unknown, and that row is left out. A negative
     * cluster means none: such rows are wrong for ACC, and form one more cluster for NMI and ARI.
     */
    public static Scores of(int[] clusters, int[] classes) {
        if (clusters.length != classes.length) {
            throw new InputException("there are " + classes.length + " labels for " + clusters.length + " rows");
        }
        Contingency table = new Contingency(clusters, classes);
        return new Scores(table.accuracy(), table.normalisedMutualInformation(), table.adjustedRandIndex());
    }
}
