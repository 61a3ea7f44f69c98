package vistac.cluster;

import java.util.Arrays;
import java.util.stream.IntStream;
import vistac.array.Shape;
import vistac.autodiff.Tensor;
import vistac.kernel.Backend;
import vistac.kernel.SparseRows;

/** Weighted links from rows to rows: a sparse matrix A, built on the host and multiplied on the back end. */
public final class Graph {
    /** Lets neighbours that all tie share a row's weight, unless they have nothing in common with it. */
    private static final float LEAST_SHARE = 1e-6f;

    /** A link's weight, from its two ends and the weight that it had. */
    @FunctionalInterface
    public interface Reweighting {
        double of(int from, int to, float weight);
    }

    private final Backend backend;
    private final int[] starts;
    private final int[] targets;
    private final float[] weights;
    private final SparseRows matrix;

    private Graph(Backend backend, int[] starts, int[] targets, float[] weights) {
        this.backend = backend;
        this.starts = starts;
        this.targets = targets;
        this.weights = weights;
        matrix = new SparseRows(
                backend.indices(starts), backend.indices(targets), backend.adopt(Shape.of(1, weights.length), weights));
    }

    /** Weights fall linearly with the score, and reach 0 at the last neighbour. */
    public static Graph of(Backend backend, Neighbours near) {
        int count = near.count();
        float[] weights = new float[near.scores().length];
        for (int i = 0; i < weights.length; i++) {
            weights[i] = near.scores()[i] - near.score(i / count, count - 1) + LEAST_SHARE * Math.abs(near.scores()[i]);
        }
        return new Graph(
                backend,
                IntStream.rangeClosed(0, near.queries()).map(i -> i * count).toArray(),
                near.rows(),
                weights);
    }

    public int rows() {
        return starts.length - 1;
    }

    public Graph reweighted(Reweighting change) {
        float[] changed = new float[weights.length];
        for (int row = 0; row < rows(); row++) {
            for (int link = starts[row]; link < starts[row + 1]; link++) {
                changed[link] = (float) change.of(row, targets[link], weights[link]);
            }
        }
        return new Graph(backend, starts, targets, changed);
    }

    /** Each row's total weight. */
    public double[] degrees() {
        double[] degrees = new double[rows()];
        for (int row = 0; row < rows(); row++) {
            for (int link = starts[row]; link < starts[row + 1]; link++) {
                degrees[row] += weights[link];
            }
        }
        return degrees;
    }

    /** D⁻¹ A: a step of the random walk. */
    public Graph walk() {
        double[] degrees = degrees();
        return reweighted((from, to, weight) -> weight == 0 ? 0 : weight / degrees[from]);
    }

    /** D^−½ A D^−½, of a symmetric graph. */
    public Graph normalised() {
        double[] degrees = degrees();
        return reweighted((from, to, weight) -> weight == 0 ? 0 : weight / Math.sqrt(degrees[from] * degrees[to]));
    }

    /** (A + Aᵀ) / 2. */
    public Graph symmetric() {
        int[] begin = starts.clone(); // of each row's links in both directions
        int[] incoming = new int[rows() + 1];
        Arrays.stream(targets).forEach(target -> incoming[target + 1]++);
        for (int row = 0; row < rows(); row++) {
            incoming[row + 1] += incoming[row];
            begin[row + 1] += incoming[row + 1];
        }
        int[] next = begin.clone(), ends = new int[2 * targets.length];
        float[] halves = new float[ends.length];
        for (int row = 0; row < rows(); row++) {
            for (int link = starts[row]; link < starts[row + 1]; link++) {
                int forth = next[row]++, back = next[targets[link]]++;
                ends[forth] = targets[link];
                ends[back] = row;
                halves[forth] = halves[back] = weights[link] / 2;
            }
        }
        return merged(begin, ends, halves);
    }

    /** Adds up the links that join the same two rows, in place. */
    private Graph merged(int[] begin, int[] ends, float[] parts) {
        int[] place = new int[rows()], newStarts = new int[rows() + 1];
        Arrays.fill(place, -1);
        int size = 0;
        for (int row = 0; row < rows(); row++) {
            for (int link = begin[row]; link < begin[row + 1]; link++) {
                if (place[ends[link]] >= newStarts[row]) {
                    parts[place[ends[link]]] += parts[link];
                } else {
                    place[ends[link]] = size;
                    ends[size] = ends[link];
                    parts[size++] = parts[link];
                }
            }
            newStarts[row + 1] = size;
        }
        return new Graph(backend, newStarts, Arrays.copyOf(ends, size), Arrays.copyOf(parts, size));
    }

    /** A · x. It has no gradient. */
    public Tensor times(Tensor x) {
        return new Tensor(
                (on, inputs, out) -> on.sparseProduct(matrix, inputs.get(0), out), Shape.of(rows(), x.columns()), x);
    }
}
