package vistac.kernel.cpu;

import java.util.Arrays;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/**
 * Minibatch discrimination. The input is transposed so that each lane holds one row of the batch. Closeness is
 * symmetric, so a lane collects its own row's sum while the other rows go by, and no sum crosses lanes.
 */
final class CpuCloseness {
    private final Microkernels micro;
    private final int rows;
    private final int groups;
    private final int width;
    private final int lanes;
    private final int stride;
    private final float[] x; // [rows, groups · width]
    private final float[] byColumn; // [groups · width, stride]
    private final float[] pairs; // [rows, lanes]

    CpuCloseness(Microkernels micro, Buffer input, int groups) {
        this.micro = micro;
        this.groups = groups;
        rows = input.rows();
        width = input.columns() / groups;
        lanes = micro.lanes();
        stride = Gemm.roundUp(rows, lanes);
        x = Floats.of(input);
        byColumn = new float[input.columns() * stride];
        pairs = new float[rows * lanes];
    }

    Kernel value(Buffer out) {
        float[] sums = new float[groups * stride];
        return () -> {
            Rows.transpose(x, 0, groups * width, rows, groups * width, byColumn, 0, stride);
            Arrays.fill(sums, 0);
            for (int group = 0; group < groups; group++) {
                for (int first = 0; first < rows; first += lanes) {
                    measurePairs(group, first);
                    micro.addRows(pairs, 0, rows, lanes, sums, group * stride + first);
                }
            }
            Rows.transpose(sums, 0, stride, groups, rows, Floats.of(out), 0, groups);
        };
    }

    Kernel gradient(Buffer upstream, Buffer out) {
        float[] weights = new float[groups * stride];
        float[] slopes = new float[byColumn.length];
        return () -> {
            Rows.transpose(x, 0, groups * width, rows, groups * width, byColumn, 0, stride);
            Rows.transpose(Floats.of(upstream), 0, groups, rows, groups, weights, 0, stride);
            for (int group = 0; group < groups; group++) {
                for (int first = 0; first < rows; first += lanes) {
                    measurePairs(group, first);
                    differentiatePairs(group, first, weights, slopes);
                }
            }
            Rows.transpose(slopes, 0, stride, groups * width, rows, Floats.of(out), 0, groups * width);
        };
    }

    /** pairs[i, lane] = exp(−L1 distance) between rows i and first + lane, and 0 where they are the same row. */
    private void measurePairs(int group, int first) {
        Arrays.fill(pairs, 0);
        for (int column = group * width; column < (group + 1) * width; column++) {
            micro.subtractGaps(byColumn, column * stride, column * stride + first, rows, pairs);
        }
        micro.exp(pairs, 0, pairs.length);
        for (int lane = 0; lane < Math.min(lanes, rows - first); lane++) {
            pairs[(first + lane) * lanes + lane] = 0;
        }
    }

    private void differentiatePairs(int group, int first, float[] weights, float[] slopes) {
        micro.scaleBySums(weights, group * stride, group * stride + first, rows, pairs);
        for (int column = group * width; column < (group + 1) * width; column++) {
            int at = column * stride;
            micro.signedSums(byColumn, at, at + first, rows, pairs, slopes, at + first);
        }
    }
}
