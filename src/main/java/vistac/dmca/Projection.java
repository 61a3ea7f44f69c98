package vistac.dmca;

import vistac.autodiff.Tensor;
import vistac.kernel.Buffer;
import vistac.kernel.Features;
import vistac.linalg.Standardizer;

/**
 * One view's way into the shared space.
 *
 * @param weights [width, axes], applied to z-scores
 * @param groupCodes [groups, axes]: each group's mean direction, of length 1, or zeros where this view never saw the group
 * @param groupCodesAcross the same groups, for matching with the other view's rows
 * @param usualGap the cosine distance from this view's groups beyond which one of its rows is novel
 * @param usualGapAcross the same, from the other view's groups
 */
public record Projection(
        Standardizer standardizer,
        Buffer weights,
        Buffer groupCodes,
        Buffer groupCodesAcross,
        double usualGap,
        double usualGapAcross) {
    public double usualGap(boolean across) {
        return across ? usualGapAcross : usualGap;
    }

    /** The rows' codes, each of length 1. */
    public Tensor codes(Features rows) {
        return Tensor.projected(rows, Tensor.of(weights)).unitRows();
    }

    /** [rows, groups]: the cosine between each code and each of this view's groups. */
    public Tensor cosines(Tensor codes, boolean ofOtherView) {
        return codes.timesTransposed(Tensor.of(ofOtherView ? groupCodesAcross : groupCodes));
    }

    /** Whether this view saw each group. */
    public boolean[] knownGroups() {
        float[] values = groupCodes.toFloats();
        boolean[] known = new boolean[groupCodes.rows()];
        for (int i = 0; i < values.length; i++) {
            known[i / groupCodes.columns()] |= values[i] != 0;
        }
        return known;
    }
}
