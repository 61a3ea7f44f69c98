package vistac.kernel.cpu;

import java.util.Arrays;
import java.util.function.IntConsumer;
import vistac.kernel.Buffer;
import vistac.kernel.Features;
import vistac.kernel.HostIndices;
import vistac.kernel.Indices;
import vistac.kernel.Kernel;

/** The kernels that read a data set's rows, standardising them on the way. */
final class CpuFeatures {
    private final Microkernels micro;
    private final float[][] blocks;
    private final int[] rows;
    private final int rowsPerBlock;
    private final int columns;
    private final boolean root;
    private final float[] mean;
    private final float[] scale;

    CpuFeatures(Microkernels micro, Features features) {
        this.micro = micro;
        blocks = features.blocks().stream().map(Floats::of).toArray(float[][]::new);
        rows = HostIndices.valuesOf(features.rows());
        rowsPerBlock = features.blocks().get(0).rows();
        columns = features.columns();
        root = features.root();
        mean = Floats.of(features.mean());
        scale = Floats.of(features.scale());
    }

    /** Writes {@code count} values of row i, from the given column on. */
    private void read(int i, int column, int count, float[] out, int outAt) {
        micro.standardize(
                blocks[rows[i] / rowsPerBlock],
                rows[i] % rowsPerBlock * columns + column,
                root,
                mean,
                scale,
                column,
                out,
                outAt,
                count);
    }

    Kernel standardize(Workers workers, Buffer out) {
        return workers.split(rows.length, columns, (from, to) -> {
            for (int i = from; i < to; i++) {
                read(i, 0, columns, Floats.of(out), i * columns);
            }
        });
    }

    /** The rows are standardised as they are packed, so the product reads the data set once. */
    Kernel project(Gemm gemm, Buffer weights, Buffer out) {
        Factors.Packer standardized = (packed, first, count, k, terms) -> {
            for (int i = 0; i < count; i++) {
                read(first + i, k, terms, packed, i * Microkernels.A_STRIDE);
            }
        };
        Factors factors =
                new Factors(rows.length, columns, out.columns(), standardized, Factors.plainB(weights, micro));
        return gemm.multiplyByRows(factors, Gemm.storeIn(Floats.of(out), out.columns()));
    }

    Kernel groupMeans(Workers workers, Indices starts, Buffer out) {
        int[] start = HostIndices.valuesOf(starts);
        float[] means = Floats.of(out);
        IntConsumer group = g -> {
            float[] row = new float[columns];
            Arrays.fill(means, g * columns, (g + 1) * columns, 0);
            for (int i = start[g]; i < start[g + 1]; i++) {
                read(i, 0, columns, row, 0);
                micro.addRows(row, 0, 1, columns, means, g * columns);
            }
            Rows.divide(means, g * columns, columns, Math.max(1, start[g + 1] - start[g]));
        };
        return () -> workers.run(out.rows(), group);
    }
}
