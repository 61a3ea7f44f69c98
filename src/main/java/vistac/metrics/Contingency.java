package vistac.metrics;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import vistac.error.InputException;
import vistac.linalg.Assignment;

/** How many rows each cluster shares with each class, and the scores that follow. */
final class Contingency {
    private static final int UNASSIGNED = 0;

    private final double[][] counts; // [1 + clusters, classes]
    private final double[] clusterSizes;
    private final double[] classSizes;
    private final double total;

    Contingency(int[] clusters, int[] classes) {
        int[] known =
                IntStream.range(0, classes.length).filter(i -> classes[i] >= 0).toArray();
        if (known.length == 0) {
            throw new InputException("no row has a label");
        }
        int[] clusterIds = Arrays.stream(known)
                .map(i -> clusters[i])
                .filter(c -> c >= 0)
                .distinct()
                .sorted()
                .toArray();
        int[] classIds =
                Arrays.stream(known).map(i -> classes[i]).distinct().sorted().toArray();
        counts = new double[1 + clusterIds.length][classIds.length];
        clusterSizes = new double[counts.length];
        classSizes = new double[classIds.length];
        total = known.length;
        for (int i : known) {
            int row = clusters[i] < 0 ? UNASSIGNED : 1 + Arrays.binarySearch(clusterIds, clusters[i]);
            int column = Arrays.binarySearch(classIds, classes[i]);
            counts[row][column]++;
            clusterSizes[row]++;
            classSizes[column]++;
        }
    }

    double accuracy() {
        double[][] cost = Arrays.stream(counts)
                .skip(1)
                .map(row -> Arrays.stream(row).map(count -> -count).toArray())
                .toArray(double[][]::new);
        int[] match = Assignment.minimise(cost);
        double right = 0;
        for (int i = 0; i < match.length; i++) {
            right -= match[i] == Assignment.NONE ? 0 : cost[i][match[i]];
        }
        return right / total;
    }

    /** I = H(clusters) + H(classes) − H(both). */
    double normalisedMutualInformation() {
        double apart = entropy(Arrays.stream(clusterSizes)) + entropy(Arrays.stream(classSizes));
        return apart == 0 ? 1 : Math.max(0, Math.min(1, (apart - entropy(cells())) / (apart / 2)));
    }

    double adjustedRandIndex() {
        double inClusters = pairs(Arrays.stream(clusterSizes));
        double inClasses = pairs(Arrays.stream(classSizes));
        double expected = total == 1 ? 0 : inClusters * inClasses / pairs(DoubleStream.of(total));
        double most = (inClusters + inClasses) / 2;
        return most == expected ? 1 : (pairs(cells()) - expected) / (most - expected);
    }

    double purity() {
        return Arrays.stream(counts)
                        .skip(1)
                        .mapToDouble(row -> Arrays.stream(row).max().orElseThrow())
                        .sum()
                / total;
    }

    double fScore() {
        double either = pairs(Arrays.stream(clusterSizes)) + pairs(Arrays.stream(classSizes));
        return either == 0 ? 1 : 2 * pairs(cells()) / either;
    }

    private DoubleStream cells() {
        return Arrays.stream(counts).flatMapToDouble(Arrays::stream);
    }

    private double entropy(DoubleStream sizes) {
        return -sizes.filter(size -> size > 0)
                .map(size -> size / total * Math.log(size / total))
                .sum();
    }

    private static double pairs(DoubleStream sizes) {
        return sizes.map(size -> size * (size - 1) / 2).sum();
    }
}
