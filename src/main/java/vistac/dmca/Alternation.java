package vistac.dmca;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import vistac.autodiff.Tensor;
import vistac.error.InputException;
import vistac.linalg.CrossProduct;
import vistac.linalg.Dense;
import vistac.linalg.Operator;
import vistac.linalg.Svd;
import vistac.linalg.TruncatedSvd;

/**
 * Luo et al., "ViTac: Feature Sharing between Vision and Tactile Sensing for Cloth Texture Recognition" (ICRA 2018):
 * maximise tr(Wᵀ Hᵀ Π H′ W′) over orthonormal W and W′ and a pairing Π, by improving each in turn.
 */
final class Alternation {
    private static final double LEAST_GAIN = 1e-4;

    /** The projections (W is {@code axes.left()}), the pairs that gave them, and the codes H·W and H′·W′. */
    record State(Svd axes, Pairing pairs, List<Tensor> codes) {
        /** The trace is the sum of the singular values. */
        double objective() {
            return Arrays.stream(axes.values()).sum();
        }
    }

    private final Dense dense;
    private final Side first;
    private final Side second;
    private final int dim;
    private final int[] sharedGroups;

    Alternation(Dense dense, List<Side> sides, int dim) {
        this.dense = dense;
        this.dim = dim;
        first = sides.get(0);
        second = sides.get(1);
        sharedGroups = GroupedRows.sharedGroups(List.of(first.layout, second.layout));
    }

    private int mostPairs(int group) {
        return Math.min(first.layout.size(group), second.layout.size(group));
    }

    /** Eq. 4 and Eq. 3 in turn, until a round gains little. The listener hears each round's objective, which never falls. */
    State weaklyPaired(GroupMatcher matcher, DoubleConsumer listener) {
        State state = uniformStart();
        for (boolean started = false; ; started = true) {
            Pairing pairs = matcher.best(state.codes.get(0), state.codes.get(1));
            if (pairs.sameAs(state.pairs)) {
                return state;
            }
            State next = project(pairs, state.axes);
            double gain = next.objective() - state.objective();
            if (started && gain < 0) {
                return state; // only rounding can lose
            }
            listener.accept(next.objective());
            if (gain < LEAST_GAIN * next.objective()) {
                return next;
            }
            state = next;
        }
    }

    /** Plain MCA (Eq. 1), where each group is one sample and so Π is known. */
    State paired(DoubleConsumer listener) {
        State state = project(new Pairing(startsOfShared(first), startsOfShared(second)), null);
        listener.accept(state.objective());
        return state;
    }

    private int[] startsOfShared(Side side) {
        return Arrays.stream(sharedGroups).map(g -> side.layout.starts()[g]).toArray();
    }

    /** Every pairing inside a group equally: Hᵀ Π H′ = Σ min(n, n′) · mean · mean′ᵀ. It favours no order of rows. */
    private State uniformStart() {
        Tensor weighted = dense.evaluate(dense.scaleRows(first.groupMeans(), this::mostPairs));
        Tensor means = second.groupMeans();
        Operator covariance = CrossProduct.of(
                dense,
                groups -> dense.select(weighted, groups),
                sharedGroups,
                groups -> dense.select(means, groups),
                sharedGroups);
        return state(covariance, new Pairing(new int[0], new int[0]), null);
    }

    /** Eq. 3: W and W′ are the leading singular vectors of Hᵀ Π H′. */
    private State project(Pairing pairs, @Nullable Svd last) {
        return state(CrossProduct.of(dense, first, pairs.first(), second, pairs.second()), pairs, last);
    }

    private State state(Operator covariance, Pairing pairs, @Nullable Svd last) {
        Svd axes = TruncatedSvd.of(dense, covariance, dim, last)
                .orElseThrow(() -> new InputException("the two views have no covariance, so there is no shared space"));
        return new State(axes, pairs, List.of(first.times(axes.left()), second.times(axes.right())));
    }
}
