package vistac.kernel.cpu;

import vistac.kernel.Buffer;
import vistac.kernel.HostIndices;
import vistac.kernel.Indices;
import vistac.kernel.Kernel;
import vistac.kernel.SparseRows;

/** The kernels of neighbour graphs. */
record CpuGraphs(Microkernels micro, Workers workers) {
    Kernel sparseProduct(SparseRows a, Buffer x, Buffer out) {
        int[] starts = HostIndices.valuesOf(a.starts()), columns = HostIndices.valuesOf(a.columns());
        float[] weights = Floats.of(a.values()), values = Floats.of(x), result = Floats.of(out);
        int width = x.columns();
        return workers.split(a.rows(), (long) columns.length / a.rows() * width / 4 + 1, (from, to) -> {
            for (int row = from; row < to; row++) {
                micro.combineRows(weights, columns, starts[row], starts[row + 1], values, width, result, row * width);
            }
        });
    }

    Kernel largest(Buffer x, Indices columns, Buffer out) {
        float[] values = Floats.of(x), best = Floats.of(out);
        int[] chosen = HostIndices.valuesOf(columns);
        int width = x.columns(), count = out.columns();
        return workers.split(x.rows(), width, (from, to) -> {
            for (int row = from; row < to; row++) {
                select(values, row * width, width, best, chosen, row * count, count);
            }
        });
    }

    /** Keeps a sorted list. Few values beat its last, so most cost one comparison. */
    private static void select(float[] x, int at, int width, float[] best, int[] chosen, int outAt, int count) {
        int last = outAt + count - 1;
        float bar = 0;
        for (int j = 0; j < width; j++) {
            float value = x[at + j];
            if (j < count || value > bar) {
                int place = Math.min(outAt + j, last);
                for (; place > outAt && best[place - 1] < value; place--) {
                    best[place] = best[place - 1];
                    chosen[place] = chosen[place - 1];
                }
                best[place] = value;
                chosen[place] = j;
                bar = best[last];
            }
        }
    }
}
