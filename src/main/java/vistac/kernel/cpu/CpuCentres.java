package vistac.kernel.cpu;

import java.util.Arrays;
import vistac.kernel.Buffer;
import vistac.kernel.HostIndices;
import vistac.kernel.Indices;
import vistac.kernel.Kernel;
import vistac.kernel.Product;

/** Distances to centres, as ‖x‖² + ‖c‖² − 2 x·c on the matrix product, and the centres' update. */
final class CpuCentres {
    private final Microkernels micro;
    private final Workers workers;
    private final Gemm gemm;

    CpuCentres(Microkernels micro, Workers workers, Gemm gemm) {
        this.micro = micro;
        this.workers = workers;
        this.gemm = gemm;
    }

    Kernel squaredDistances(Buffer points, Buffer centres, Buffer out) {
        return distances(points, centres, Gemm.storeIn(Floats.of(out), out.columns()));
    }

    Kernel nearestCentre(Buffer points, Buffer centres, Indices nearest, Buffer distances) {
        int[] label = HostIndices.valuesOf(nearest);
        float[] least = Floats.of(distances);
        return distances(points, centres, (block, at, row, column, count) -> {
            int best = column == 0 ? 0 : label[row];
            float bestDistance = column == 0 ? block[at] : least[row];
            for (int j = 0; j < count; j++) {
                if (block[at + j] < bestDistance) {
                    bestDistance = block[at + j];
                    best = column + j;
                }
            }
            label[row] = best;
            least[row] = bestDistance;
        });
    }

    private Kernel distances(Buffer points, Buffer centres, Gemm.Sink sink) {
        float[] x = Floats.of(points);
        float[] c = Floats.of(centres);
        int width = points.columns();
        float[] pointNorms = new float[points.rows()];
        float[] centreNorms = new float[centres.rows()];
        Kernel product = gemm.multiplyByRows(
                Factors.of(new Product(points, false, centres, true), micro), (block, at, row, column, count) -> {
                    if (column == 0) {
                        pointNorms[row] = Rows.squaredNorm(x, row * width, width);
                    }
                    float norm = pointNorms[row];
                    for (int j = 0; j < count; j++) {
                        float distance = norm + centreNorms[column + j] - 2 * block[at + j];
                        block[at + j] = distance < 0 ? 0 : distance;
                    }
                    sink.accept(block, at, row, column, count);
                });
        return () -> {
            for (int j = 0; j < centreNorms.length; j++) {
                centreNorms[j] = Rows.squaredNorm(c, j * width, width);
            }
            product.run();
        };
    }

    /** Threads share out the centres, so that each sum runs over its points in order. */
    Kernel clusterMeans(Buffer points, Indices labels, Buffer centres) {
        float[] x = Floats.of(points);
        float[] means = Floats.of(centres);
        int[] label = HostIndices.valuesOf(labels);
        int width = points.columns();
        int[] members = new int[centres.rows()];
        return workers.split(members.length, points.size() / members.length / micro.lanes(), (from, to) -> {
            Arrays.fill(members, from, to, 0);
            for (int i = 0; i < label.length; i++) {
                int j = label[i];
                if (j >= from && j < to) {
                    if (members[j]++ == 0) {
                        Arrays.fill(means, j * width, (j + 1) * width, 0);
                    }
                    micro.addRows(x, i * width, 1, width, means, j * width);
                }
            }
            for (int j = from; j < to; j++) {
                Rows.divide(means, j * width, width, Math.max(1, members[j]));
            }
        });
    }
}
