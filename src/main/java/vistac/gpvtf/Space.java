package vistac.gpvtf;

import static vistac.gpvtf.Setting.KMEANS_ROUNDS;
import static vistac.gpvtf.Setting.KMEANS_STARTS;

import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import vistac.array.Shape;
import vistac.autodiff.Tensor;
import vistac.cluster.KMeans;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Draws;
import vistac.kernel.Indices;
import vistac.kernel.Kernel;

/** One of the three spaces that are clustered: a view's own or the fused one. It keeps its centres μ and its target P. */
final class Space {
    private final Equations equations;
    private final KMeans kMeans;
    private final Buffer target; // [n, k]; zero for a row that is absent here, which so has no KL
    private final Kernel collect;
    private final Kernel retarget;

    /**
     * Binds a space to its codes.
     *
     * @param codes [n, code width], for all rows
     * @param present the rows that count in this space
     * @param scratch [n, k]; it is free again after each call
     */
    Space(Backend backend, Equations equations, Buffer codes, int[] present, Buffer scratch) {
        this.equations = equations;
        int k = equations.settings().clusters();
        Indices rows = backend.indices(present);
        Buffer points = backend.allocate(Shape.of(present.length, codes.columns()));
        Buffer p = scratch.view(Shape.of(present.length, k));
        kMeans = new KMeans(backend, points, k);
        target = backend.allocate(scratch.shape());
        collect = backend.gather(List.of(codes), rows, points);
        retarget = backend.sequence(
                List.of(equations.target(backend, points, centres(), p), backend.scatter(p, rows, target)));
    }

    Buffer centres() {
        return kMeans.centres();
    }

    /** Each row's squared distance from its centre. */
    DoubleStream distances() {
        return kMeans.distances();
    }

    /** k-means from fresh starts, and then P. */
    void start(Draws draws) {
        update(() -> kMeans.fit(equations.settings().count(KMEANS_STARTS), draws));
    }

    /** Moves the centres after the codes, and then P. Returns the sum of squared distances. */
    double follow() {
        return update(() -> kMeans.refine(equations.settings().count(KMEANS_ROUNDS)));
    }

    /** Takes the centres as given, and computes P. */
    void place(double[] centres) {
        centres().write(centres);
        update(() -> 0);
    }

    private double update(DoubleSupplier moveCentres) {
        collect.run();
        double inertia = moveCentres.getAsDouble();
        retarget.run();
        return inertia;
    }

    /** KL(P ‖ Q) on a batch, where z holds those rows' codes. P and μ are constants. */
    Tensor kl(Tensor z, Indices batch) {
        return equations.kl(Tensor.rows(target, batch), z, Tensor.of(centres()));
    }
}
