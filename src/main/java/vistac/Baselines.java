package vistac;

import java.util.List;
import vistac.array.Matrix;
import vistac.autodiff.Concat;
import vistac.autodiff.Tensor;
import vistac.cluster.Spectral;
import vistac.error.InputException;
import vistac.kernel.Backend;
import vistac.kernel.Draws;
import vistac.kernel.Features;
import vistac.linalg.Dense;
import vistac.linalg.Standardizer;
import vistac.linalg.Subspace;

/** The GPVTF paper's simple baselines. An absent view enters as its columns' means. */
final class Baselines {
    private static final int AXES = 100;

    private Baselines() {}

    /** SC on one view's z-scores or, with several views, ConcatPCA. */
    static Labels spectral(Backend backend, Samples samples, List<Integer> views, int clusters, long seed) {
        if (clusters < 2 || clusters > samples.size() - samples.withNoView()) {
            throw new InputException("k is " + clusters + ", but it must be from 2 to the number of rows");
        }
        Dense dense = new Dense(backend, Draws.seeded(seed));
        int[] kept = samples.rowsWhere(row -> samples.viewCount(row) > 0);
        Tensor scores = dense.evaluate(Concat.of(
                views.stream().map(view -> zScores(dense, samples, view, kept)).toList()));
        Tensor points = views.size() == 1 ? scores : scores.matMul(Subspace.principalAxes(dense, scores, AXES));
        return Labels.ofSome(samples.size(), kept, Spectral.cluster(dense, points, clusters));
    }

    private static Tensor zScores(Dense dense, Samples samples, int view, int[] rows) {
        Matrix values = samples.views().get(view).values();
        Features features = Standardizer.fit(dense.backend(), values, samples.rowsWith(view), false)
                .features(dense.backend(), values, rows);
        return dense.scaleRows(Tensor.standardized(features), i -> samples.has(rows[i], view) ? 1 : 0);
    }
}
