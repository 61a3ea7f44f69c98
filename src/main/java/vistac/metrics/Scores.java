package vistac.metrics;

import java.util.LinkedHashMap;
import java.util.Map;
import vistac.error.InputException;

/**
 * How well clusters agree with true classes. Each score is 1 for a perfect match.
 *
 * @param acc the share of rows that are right, under the best one-to-one matching of clusters with classes
 * @param nmi mutual information, over the arithmetic mean of the two entropies
 * @param ari the adjusted Rand index
 * @param purity the share of rows that are in their cluster's largest class
 * @param fScore the harmonic mean of precision and recall, over pairs of rows
 */
public record Scores(double acc, double nmi, double ari, double purity, double fScore) {
    /**
     * Scores two numberings, which may have gaps. A negative class means unknown, and that row is left out. A negative
     * cluster means none: such rows are wrong for ACC and purity, and form one more cluster for the others.
     */
    public static Scores of(int[] clusters, int[] classes) {
        if (clusters.length != classes.length) {
            throw new InputException("there are " + classes.length + " labels for " + clusters.length + " rows");
        }
        Contingency table = new Contingency(clusters, classes);
        return new Scores(
                table.accuracy(),
                table.normalisedMutualInformation(),
                table.adjustedRandIndex(),
                table.purity(),
                table.fScore());
    }

    /** By the names that files use. */
    public Map<String, Double> byName() {
        Map<String, Double> named = new LinkedHashMap<>();
        named.put("acc", acc);
        named.put("nmi", nmi);
        named.put("ari", ari);
        named.put("purity", purity);
        named.put("f_score", fScore);
        return named;
    }
}
