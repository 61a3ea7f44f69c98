package vistac;

import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import vistac.array.Matrix;
import vistac.error.InputException;
import vistac.gpvtf.Gpvtf;
import vistac.gpvtf.PartialView;
import vistac.kernel.Backend;
import vistac.linalg.Standardizer;

/** Samples made ready for GPVTF: checked, z-scored, and without the rows that lack every view. */
final class TrainingSet {
    private final List<ViewProfile> profiles = new ArrayList<>();
    private final List<PartialView> views = new ArrayList<>();

    TrainingSet(Backend backend, Samples samples, int clusters) {
        requireTwoLinkedViews(samples);
        int[] kept = samples.rowsWhere(row -> samples.viewCount(row) > 0);
        for (int index = 0; index < Gpvtf.VIEWS; index++) {
            add(backend, samples, index, kept);
        }
        requireEnoughRows(clusters, kept.length);
    }

    List<ViewProfile> profiles() {
        return profiles;
    }

    List<PartialView> views() {
        return views;
    }

    private void add(Backend backend, Samples samples, int index, int[] kept) {
        View view = samples.views().get(index);
        Standardizer standardizer = Standardizer.fit(backend, view.values(), samples.rowsWith(index), false);
        if (standardizer.ignoresEveryColumn()) {
            throw new InputException(
                    view.source()
                            + " has the same values in every row, as far as the 7 digits of float32 tell, so it cannot be clustered");
        }
        int[] present = IntStream.range(0, kept.length)
                .filter(i -> samples.has(kept[i], index))
                .toArray();
        Matrix scores = new Matrix(kept.length, view.columns());
        for (int i : present) {
            standardizer.apply(view.values(), kept[i], scores.blockOf(i), scores.offsetOf(i));
        }
        profiles.add(new ViewProfile(view.name(), view.columnNames(), standardizer));
        views.add(new PartialView(scores, present));
    }

    private static void requireTwoLinkedViews(Samples samples) {
        samples.requireViews(Gpvtf.VIEWS, "GPVTF");
        if (samples.rowsWhere(row -> samples.viewCount(row) == Gpvtf.VIEWS).length == 0) {
            throw new InputException(
                    "no sample has both views, so nothing links them; views that share only their groups are a job for align");
        }
    }

    private void requireEnoughRows(int clusters, int rows) {
        int distinct = distinctRows(rows, clusters < 2 ? rows : clusters);
        if (clusters < 2 || clusters > distinct) {
            throw new InputException(
                    "k is " + clusters + ", but it must be from 2 to the number of distinct rows, " + distinct);
        }
        for (int index = 0; index < views.size(); index++) {
            int present = views.get(index).present().length;
            if (present < clusters) {
                throw new InputException("k is " + clusters + ", but only " + present + " samples have "
                        + profiles.get(index).name() + ", and each view is clustered on its own too");
            }
        }
    }

    /** Counts no further than it must. */
    private int distinctRows(int rows, int enough) {
        Set<List<FloatBuffer>> seen = new HashSet<>();
        for (int row = 0; row < rows && seen.size() < enough; row++) {
            List<FloatBuffer> parts = new ArrayList<>();
            for (PartialView view : views) {
                Matrix values = view.values();
                parts.add(FloatBuffer.wrap(values.blockOf(row), values.offsetOf(row), values.columns()));
            }
            seen.add(parts);
        }
        return seen.size();
    }
}
