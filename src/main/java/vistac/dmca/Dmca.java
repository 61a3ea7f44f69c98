package vistac.dmca;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vistac.array.Shape;
import vistac.autodiff.Tensor;
import vistac.cluster.Familiarity;
import vistac.error.InputException;
import vistac.linalg.Dense;
import vistac.linalg.Standardizer;

/** Fits a shared space to two views. docs/dmca.md has the mathematics, and marks what the paper leaves open. */
public final class Dmca {
    public static final int VIEWS = 2;

    private static final int PAPER_DIM = 20;
    private static final int MOST_DEFAULT_DIM = 128;

    /** The three ways to fit. They share one loop. */
    public enum Method {
        /** The alternation on conditioned views. */
        DEFAULT,
        /** The alternation on z-scores, as published. */
        PAPER,
        /** Maximum covariance analysis of z-scores, where each group is one sample. */
        PAIRED;

        /** The number of axes when the user names none. One axis would have no angles. */
        public int defaultDim(int sharedGroups) {
            return this == DEFAULT ? Math.max(2, Math.min(sharedGroups - 1, MOST_DEFAULT_DIM)) : PAPER_DIM;
        }
    }

    /**
     * Two rows that were paired, by their numbers in the matrices.
     *
     * @param score the dot product of their codes
     */
    public record Match(int group, int firstRow, int secondRow, double score) {}

    /**
     * What fitting gives.
     *
     * @param covariances each axis's singular value
     */
    public record Fit(List<Projection> projections, List<Double> covariances, List<Match> matches) {}

    private Dmca() {}

    /**
     * Fits at most {@code dim} axes.
     *
     * @param listener hears the objective after each round
     */
    public static Fit fit(
            Dense dense,
            List<GroupedRows> views,
            List<String> groupNames,
            Method method,
            int dim,
            DoubleConsumer listener) {
        GroupMatcher matcher = method == Method.PAIRED
                ? null
                : new GroupMatcher(dense.backend(), views.get(0), views.get(1), groupNames);
        List<Prepared> prepared = IntStream.range(0, VIEWS)
                .mapToObj(m -> Prepared.of(dense, views.get(m), "view " + (m + 1), method == Method.DEFAULT, dim))
                .toList();
        Alternation alternation =
                new Alternation(dense, prepared.stream().map(Prepared::side).toList(), dim);
        Alternation.State state =
                matcher == null ? alternation.paired(listener) : alternation.weaklyPaired(matcher, listener);

        return new Fit(
                projections(dense, prepared, state, method),
                Arrays.stream(state.axes().values()).boxed().toList(),
                matches(dense, views, state));
    }

    private static List<Projection> projections(
            Dense dense, List<Prepared> prepared, Alternation.State state, Method method) {
        List<GroupedRows> views =
                prepared.stream().map(view -> view.side.layout).toList();
        List<Tensor> weights = List.of(
                prepared.get(0).fromZScores(dense, state.axes().left()),
                prepared.get(1).fromZScores(dense, state.axes().right()));
        double[] signs = signsOfLargest(dense.rowsOf(weights.get(0)));
        UnaryOperator<Tensor> signed = x -> dense.evaluate(dense.scaleColumns(x, axis -> signs[axis]));
        List<Tensor> codes = state.codes().stream().map(signed).toList();
        List<Tensor> groupCodes = IntStream.range(0, VIEWS)
                .mapToObj(m -> groupCodes(dense, views.get(m), codes.get(m)))
                .toList();
        List<Tensor> across = IntStream.range(0, VIEWS)
                .mapToObj(m -> method == Method.DEFAULT
                        ? GroupTransfer.across(
                                dense, groupCodes.get(m), groupCodes.get(1 - m), GroupedRows.sharedGroups(views))
                        : groupCodes.get(m))
                .toList();
        return IntStream.range(0, VIEWS)
                .mapToObj(m -> {
                    Familiarity familiarity = new Familiarity(dense, codes.get(m));
                    return new Projection(
                            prepared.get(m).standardizer,
                            signed.apply(weights.get(m)).buffer(),
                            groupCodes.get(m).buffer(),
                            across.get(m).buffer(),
                            familiarity.usualGap(groupCodes.get(m)),
                            familiarity.usualGap(across.get(1 - m)));
                })
                .toList();
    }

    /** A view ready for the alternation, with the way there from its raw values. */
    private record Prepared(
            Standardizer standardizer, @Nullable Tensor conditioning, Side side) {
        static Prepared of(Dense dense, GroupedRows view, String name, boolean conditioned, int dim) {
            Standardizer standardizer = Standardizer.fit(
                    dense.backend(),
                    view.values(),
                    view.rows(),
                    conditioned && Standardizer.hasNoNegativeValue(dense.backend(), view.values(), view.rows()));
            if (standardizer.ignoresEveryColumn()) {
                throw new InputException(
                        name + " is constant, as far as the 7 digits of float32 tell, so there is nothing to align");
            }
            Side scores = new Side(dense, view, standardizer);
            if (!conditioned) {
                return new Prepared(standardizer, null, scores);
            }
            Tensor map = Conditioning.of(dense, scores, dim)
                    .orElseThrow(() -> new InputException(
                            "all groups have the same mean in " + name + ", so there is nothing to align"));
            return new Prepared(standardizer, map, scores.mappedBy(map));
        }

        Tensor fromZScores(Dense dense, Tensor axes) {
            return conditioning == null ? axes : dense.evaluate(conditioning.matMul(axes));
        }
    }

    /** Each group's mean direction: the mean of its codes, each of length 1, scaled to length 1 again. */
    private static Tensor groupCodes(Dense dense, GroupedRows view, Tensor codes) {
        return dense.evaluate(
                Side.over(dense, view, codes.unitRows()).groupMeans().unitRows());
    }

    /** An axis may point either way. The rule: its largest weight in view 1 is positive. */
    private static double[] signsOfLargest(double[][] weights) {
        double[] largest = new double[weights[0].length];
        for (double[] row : weights) {
            Arrays.setAll(largest, axis -> Math.abs(row[axis]) > Math.abs(largest[axis]) ? row[axis] : largest[axis]);
        }
        return Arrays.stream(largest).map(weight -> Math.copySign(1, weight)).toArray();
    }

    private static List<Match> matches(Dense dense, List<GroupedRows> views, Alternation.State state) {
        int[] first = state.pairs().first();
        int[] second = state.pairs().second();
        Tensor products = dense.select(state.codes().get(0), first)
                .times(dense.select(state.codes().get(1), second));
        double[] scores = dense.evaluate(products.sumTo(Shape.of(first.length, 1)))
                .buffer()
                .toDoubles();
        int[] groupOf = views.get(0).groupOfPositions();
        return IntStream.range(0, first.length)
                .mapToObj(i -> new Match(
                        groupOf[first[i]],
                        views.get(0).rows()[first[i]],
                        views.get(1).rows()[second[i]],
                        scores[i]))
                .sorted(Comparator.comparingInt(Match::group).thenComparingInt(Match::firstRow))
                .toList();
    }
}
