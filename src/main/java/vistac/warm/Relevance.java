package vistac.warm;

import java.util.Arrays;
import java.util.List;
import vistac.autodiff.Tensor;
import vistac.linalg.Dense;

/** Switches off a view that has nothing in common with any other, before it can shape the graph that would then vouch for it. */
final class Relevance {
    /** A view counts in full once this share of its squared covariance with another is beyond chance. */
    private static final double CLEAR_EXCESS = 0.2;

    private Relevance() {}

    /** Per view, from 0 to 1. Where no two views are clearly related the test says nothing, and all get 1. */
    static double[] of(Dense dense, List<MaskedView> views) {
        double[] excess = new double[views.size()];
        for (int v = 0; v < views.size(); v++) {
            for (int u = 0; u < v; u++) {
                double shared = excess(dense, views.get(u), views.get(v));
                excess[u] = Math.max(excess[u], shared);
                excess[v] = Math.max(excess[v], shared);
            }
        }
        boolean telling = Arrays.stream(excess).anyMatch(share -> share >= CLEAR_EXCESS);
        return Arrays.stream(excess)
                .map(share -> telling ? Math.min(1, share / CLEAR_EXCESS) : 1)
                .toArray();
    }

    /** With rows paired at random, ‖AᵀB‖² is ‖A‖² ‖B‖² / (n − 1) on average. */
    private static double excess(Dense dense, MaskedView first, MaskedView second) {
        int[] both =
                Arrays.stream(first.present()).filter(row -> second.has()[row]).toArray();
        if (both.length <= 2) {
            return 0;
        }
        Tensor a = dense.centred(dense.select(first.values(), both).unitRows());
        Tensor b = dense.centred(dense.select(second.values(), both).unitRows());
        Tensor covariance = dense.evaluate(a.transposeTimes(b));
        double found = dense.dot(covariance, covariance);
        return found == 0 ? 0 : 1 - dense.dot(a, a) * dense.dot(b, b) / (both.length - 1) / found;
    }
}
