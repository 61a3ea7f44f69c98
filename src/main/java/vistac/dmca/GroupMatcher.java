package vistac.dmca;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import vistac.array.Shape;
import vistac.autodiff.Tensor;
import vistac.error.InputException;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.linalg.Assignment;

/** Eq. 4 of the DMCA paper: the pairing, inside groups, with the largest sum of scores under fixed projections. */
final class GroupMatcher {
    /** An assignment takes up to rows² · columns steps, where rows is the smaller side. */
    private static final double MOST_STEPS_PER_GROUP = 1e11;

    private static final long MOST_SCORES = 1L << 28;

    private final Backend backend;
    private final GroupedRows first;
    private final GroupedRows second;
    private final int[] offsets; // of each group's matrix among the scores
    private final Buffer scores;
    private final float[] hostScores;

    GroupMatcher(Backend backend, GroupedRows first, GroupedRows second, List<String> names) {
        this.backend = backend;
        this.first = first;
        this.second = second;
        offsets = new int[first.groups() + 1];
        for (int g = 0; g < first.groups(); g++) {
            long count = (long) first.size(g) * second.size(g);
            if ((double) count * Math.min(first.size(g), second.size(g)) > MOST_STEPS_PER_GROUP) {
                throw new InputException(
                        "group " + names.get(g) + " has " + first.size(g) + " and " + second.size(g)
                                + " rows, too many to pair: the smaller count squared, times the larger, may reach 1e11; use finer groups or fewer rows");
            }
            if (offsets[g] + count > MOST_SCORES) {
                throw new InputException("the groups allow more than " + MOST_SCORES
                        + " pairs of rows, too many to score; use finer groups or fewer rows");
            }
            offsets[g + 1] = offsets[g] + (int) count;
        }
        scores = backend.allocate(Shape.of(1, offsets[first.groups()]));
        hostScores = new float[scores.size()];
    }

    /** Takes H·W and H′·W′. A pair that scores 0 or less adds nothing, and is left out. */
    Pairing best(Tensor firstCodes, Tensor secondCodes) {
        backend.groupScores(
                        firstCodes.buffer(),
                        backend.indices(first.starts()),
                        secondCodes.buffer(),
                        backend.indices(second.starts()),
                        scores)
                .run();
        scores.read(hostScores);
        int[] partner = new int[first.rows().length];
        backend.onHostThreads(first.groups(), g -> match(g, partner));
        int[] paired = IntStream.range(0, partner.length)
                .filter(i -> partner[i] != Assignment.NONE)
                .toArray();
        return new Pairing(paired, Arrays.stream(paired).map(i -> partner[i]).toArray());
    }

    private void match(int g, int[] partner) {
        int columns = second.size(g);
        double[][] cost = new double[first.size(g)][columns];
        for (int i = 0; i < cost.length; i++) {
            for (int j = 0; j < columns; j++) {
                cost[i][j] = -hostScores[offsets[g] + i * columns + j];
            }
        }
        int[] columnOf = Assignment.minimise(cost);
        for (int i = 0; i < cost.length; i++) {
            boolean kept = columnOf[i] != Assignment.NONE && cost[i][columnOf[i]] < 0;
            partner[first.starts()[g] + i] = kept ? second.starts()[g] + columnOf[i] : Assignment.NONE;
        }
    }
}
