package vistac.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import vistac.array.Shape;
import vistac.kernel.reference.ReferenceBackend;

/** One table of cases for every back end. A case builds its inputs from a seed, and returns what its kernel wrote. */
public final class KernelCases {
    /** Sizes on both sides of every vector width, tile and block. */
    private static final int[] SIZES = {1, 2, 3, 5, 7, 8, 9, 15, 16, 17, 31, 33, 64, 65, 119};

    private static final int[][] LARGE_PRODUCTS = {
        {64, 257, 300}, {201, 530, 35}, {13, 64, 2100}, {400, 40, 70}, {450, 300, 290}, {37, 1031, 263}
    };
    private static final int DRAWS_PER_CASE = 12;
    private static final double TOLERANCE = 2e-5;

    private KernelCases() {}

    /** Inputs that are the same on every back end. */
    private static final class Inputs {
        final Backend on;
        final SplittableRandom random;
        int rows, depth, columns;

        Inputs(Backend on, int draw) {
            this.on = on;
            random = new SplittableRandom(draw);
            rows = size();
            depth = size();
            columns = size();
            if (draw < LARGE_PRODUCTS.length) {
                rows = LARGE_PRODUCTS[draw][0];
                depth = LARGE_PRODUCTS[draw][1];
                columns = LARGE_PRODUCTS[draw][2];
            }
        }

        int size() {
            return SIZES[random.nextInt(SIZES.length)];
        }

        Buffer uniform(int r, int c, double low, double high) {
            Buffer buffer = on.allocate(Shape.of(r, c));
            buffer.write(
                    random.doubles((long) r * c, low, high).map(x -> (float) x).toArray());
            return buffer;
        }

        Buffer values(int r, int c) {
            return uniform(r, c, -1, 1);
        }

        Buffer matrix() {
            return values(rows, columns);
        }

        /** Rows that sum to 1, with some zeros, and one row of nothing but zeros. */
        Buffer targets() {
            Buffer p = uniform(rows, columns, -0.2, 1);
            double[] values =
                    Arrays.stream(p.toDoubles()).map(x -> Math.max(0, x)).toArray();
            Arrays.fill(values, 0, rows > 1 ? columns : 0, 0);
            for (int at = 0; at < values.length; at += columns) {
                double sum = Arrays.stream(values, at, at + columns).sum();
                for (int i = at; sum > 0 && i < at + columns; i++) {
                    values[i] = (float) (values[i] / sum);
                }
            }
            p.write(values);
            return p;
        }

        double gamma() {
            return new double[] {1, 1, 0.5, 8}[random.nextInt(4)];
        }

        Product product(boolean transposeA, boolean transposeB) {
            return new Product(
                    transposeA ? values(depth, rows) : values(rows, depth),
                    transposeA,
                    transposeB ? values(columns, depth) : values(depth, columns),
                    transposeB);
        }

        /** [rows, depth], out of two blocks that have some NaN. */
        Features features() {
            List<Buffer> blocks = List.of(values(6, depth), values(3, depth));
            blocks.forEach(block -> block.write(Arrays.stream(block.toDoubles())
                    .map(x -> x > 0.9 ? Double.NaN : x)
                    .toArray()));
            return new Features(blocks, labels(rows, 9), random.nextBoolean(), values(1, depth), values(1, depth));
        }

        Indices labels(int count, int bound) {
            return on.indices(random.ints(count, 0, bound).toArray());
        }

        /** The output starts as NaN, and the kernel runs twice: it may rely on neither. */
        List<Buffer> write(int r, int c, Function<Buffer, Kernel> bind) {
            Buffer out = on.allocate(Shape.of(r, c));
            on.fill(Double.NaN, out).run();
            Kernel kernel = bind.apply(out);
            kernel.run();
            kernel.run();
            return List.of(out);
        }

        List<Buffer> write(Function<Buffer, Kernel> bind) {
            return write(rows, columns, bind);
        }

        List<Buffer> change(Buffer target, Function<Buffer, Kernel> bind) {
            bind.apply(target).run();
            return List.of(target);
        }

        List<Buffer> descend(Function<AdamState, Kernel> bind) {
            AdamState state = new AdamState(
                    matrix(), matrix(), uniform(rows, columns, 0.1, 1), labels(1, 50), uniform(1, 1, 0.1, 1));
            Kernel step = on.sequence(List.of(on.increment(state.step()), bind.apply(state)));
            step.run();
            step.run();
            return List.of(state.weights(), state.m(), state.v());
        }
    }

    private static Map<String, Function<Inputs, List<Buffer>>> table() {
        Map<String, Function<Inputs, List<Buffer>>> cases = new LinkedHashMap<>();
        for (boolean a : new boolean[] {false, true}) {
            for (boolean b : new boolean[] {false, true}) {
                cases.put(
                        "matMul " + a + " " + b,
                        in -> in.write(out -> in.on.matMul(in.product(a, b), Epilogue.NONE, out)));
            }
        }
        cases.put(
                "matMul bias relu",
                in -> in.write(out -> in.on.matMul(
                        in.product(false, false), new Epilogue(in.values(1, in.columns), true, null), out)));
        cases.put(
                "matMul gate",
                in -> in.write(
                        out -> in.on.matMul(in.product(false, true), new Epilogue(null, false, in.matrix()), out)));
        cases.put("adam", in -> in.descend(state -> in.on.adam(in.matrix(), state)));
        cases.put("matMulAdam", in -> in.descend(state -> in.on.matMulAdam(in.product(true, false), state)));
        cases.put(
                "increment",
                in -> in.write(out -> {
                    Indices step = in.labels(1, 9);
                    return in.on.sequence(List.of(in.on.increment(step), in.on.normal(Draws.seeded(1), step, 1, out)));
                }));
        cases.put("fill", in -> in.write(out -> in.on.fill(0.25, out)));
        cases.put(
                "weightedSum",
                in -> in.write(out -> in.on.weightedSum(
                        List.of(0.5, -2.0, 1.0), List.of(in.matrix(), in.matrix(), in.matrix()), out)));
        cases.put(
                "weightedSum in place",
                in -> in.change(in.matrix(), x -> in.on.weightedSum(List.of(1.0, 3.0), List.of(x, in.matrix()), x)));
        cases.put("multiply", in -> in.write(out -> in.on.multiply(in.matrix(), in.matrix(), out)));
        cases.put("gate", in -> in.write(out -> in.on.gate(in.matrix(), in.targets(), out)));
        cases.put("softplus", in -> in.write(out -> in.on.softplus(in.uniform(in.rows, in.columns, -200, 200), out)));
        cases.put("sigmoid", in -> in.write(out -> in.on.sigmoid(in.uniform(in.rows, in.columns, -20, 20), out)));
        for (int axes = 0; axes < 4; axes++) {
            boolean oneRow = axes % 2 == 0, oneColumn = axes < 2;
            cases.put(
                    "broadcast " + axes,
                    in -> in.write(
                            out -> in.on.broadcast(in.values(oneRow ? 1 : in.rows, oneColumn ? 1 : in.columns), out)));
            cases.put(
                    "sum " + axes,
                    in -> in.write(
                            oneRow ? 1 : in.rows,
                            oneColumn ? 1 : in.columns,
                            out -> in.on.sum(in.uniform(in.rows, in.columns, 0, 1), out)));
        }
        cases.put(
                "copyColumns",
                in -> in.change(
                        in.values(in.rows, in.columns + 5),
                        out -> in.on.copyColumns(in.values(in.rows, in.columns + 3), 2, in.columns, out, 4)));
        cases.put(
                "gather",
                in -> in.write(out -> in.on.gather(
                        List.of(in.values(6, in.columns), in.values(6, in.columns), in.values(2, in.columns)),
                        in.labels(in.rows, 14),
                        out)));
        cases.put(
                "scatter",
                in -> in.change(
                        in.values(2 * in.rows, in.columns),
                        target -> in.on.scatter(
                                in.matrix(),
                                in.on.indices(IntStream.range(0, in.rows)
                                        .map(i -> 2 * (in.rows - i) - 1)
                                        .toArray()),
                                target)));
        cases.put("normal", in -> in.write(out -> in.on.normal(Draws.seeded(3), in.labels(1, 99), 0.1, out)));
        cases.put("oneHot", in -> in.write(out -> in.on.oneHot(Draws.seeded(3), in.labels(1, 99), out)));
        cases.put("closeness", in -> {
            int n = in.size(), groups = 1 + in.columns % 17;
            return in.write(n, groups, out -> in.on.closeness(in.values(n, groups * (1 + in.depth % 6)), out));
        });
        cases.put("closenessGradient", in -> {
            int n = in.size(), groups = 1 + in.columns % 17;
            Buffer x = in.values(n, groups * (1 + in.depth % 6));
            x.write(Arrays.stream(x.toDoubles())
                    .map(value -> Math.rint(8 * value) / 8)
                    .toArray()); // many ties
            return in.write(n, x.columns(), out -> in.on.closenessGradient(x, in.values(n, groups), out));
        });
        cases.put(
                "squaredDistances",
                in -> in.write(out ->
                        in.on.squaredDistances(in.values(in.rows, in.depth), in.values(in.columns, in.depth), out)));
        cases.put("nearestCentre", in -> {
            Buffer centres = in.values(in.columns, in.depth);
            Indices nearest = in.on.indices(in.rows);
            Buffer distances = in.write(
                            in.rows, 1, out -> in.on.nearestCentre(in.values(in.rows, in.depth), centres, nearest, out))
                    .get(0);
            return List.of(
                    distances,
                    in.write(in.rows, in.depth, out -> in.on.gather(List.of(centres), nearest, out))
                            .get(0));
        });
        cases.put(
                "clusterMeans",
                in -> in.change(
                        in.values(in.depth, in.columns),
                        centres -> in.on.clusterMeans(in.matrix(), in.labels(in.rows, in.depth), centres)));
        cases.put(
                "studentT",
                in -> in.change(in.uniform(in.rows, in.columns, 0, 300), d -> in.on.studentT(d, in.gamma(), d)));
        cases.put(
                "targetDistribution",
                in -> in.change(in.uniform(in.rows, in.columns, 0.001, 1), q -> in.on.targetDistribution(q, q)));
        cases.put(
                "studentTKl",
                in -> in.write(
                        in.rows,
                        1,
                        out -> in.on.studentTKl(
                                in.uniform(in.rows, in.columns, 0, 300), in.targets(), in.gamma(), out)));
        cases.put(
                "studentTKlGradient",
                in -> in.write(out -> in.on.studentTKlGradient(
                        in.uniform(in.rows, in.columns, 0, 30), in.targets(), in.gamma(), in.values(in.rows, 1), out)));
        cases.put(
                "matMul gram",
                in -> in.write(in.depth, in.depth, out -> {
                    Buffer x = in.values(in.rows, in.depth);
                    return in.on.matMul(new Product(x, true, x, false), Epilogue.NONE, out);
                }));
        cases.put("standardize", in -> in.write(in.rows, in.depth, out -> in.on.standardize(in.features(), out)));
        cases.put("project", in -> in.write(out -> in.on.project(in.features(), in.values(in.depth, in.columns), out)));
        cases.put(
                "groupMeans",
                in -> in.write(
                        4,
                        in.depth,
                        out -> in.on.groupMeans(
                                in.features(),
                                in.on.indices(new int[] {0, in.rows / 3, in.rows / 3, in.rows - 1, in.rows}),
                                out)));
        cases.put(
                "groupScores",
                in -> in.write(
                        1,
                        in.rows * in.columns + 3 * 2,
                        out -> in.on.groupScores(
                                in.values(in.rows + 5, in.depth),
                                in.on.indices(new int[] {0, 2, 5, 5, 5 + in.rows}),
                                in.values(in.columns + 3, in.depth),
                                in.on.indices(new int[] {0, 0, 2, 3, 3 + in.columns}),
                                out)));
        cases.put(
                "orthonormalize",
                in -> in.write(
                        2 * in.rows + 2,
                        Math.min(in.rows, 40),
                        out -> in.on.orthonormalize(in.values(out.rows(), out.columns()), out)));
        cases.put("concurrently", in -> {
            Buffer first = in.matrix(), second = in.matrix();
            in.on.concurrently(List.of(
                            in.on.matMul(in.product(false, false), Epilogue.NONE, first),
                            in.on.matMul(in.product(true, true), Epilogue.NONE, second)))
                    .run();
            return List.of(first, second);
        });
        return cases;
    }

    public static Set<String> names() {
        return table().keySet();
    }

    /** Every output of the case, over all its sizes. */
    public static List<double[]> run(String name, Backend backend) {
        return IntStream.range(0, DRAWS_PER_CASE)
                .boxed()
                .flatMap(draw -> table().get(name).apply(new Inputs(backend, draw)).stream())
                .map(Buffer::toDoubles)
                .toList();
    }

    /** Each value must be right to within a small share of the output's largest. */
    public static void assertMatchesReference(String name, Backend backend) {
        List<double[]> expected = run(name, new ReferenceBackend());
        List<double[]> actual = run(name, backend);
        for (int i = 0; i < expected.size(); i++) {
            double largest = Arrays.stream(expected.get(i)).map(Math::abs).max().orElseThrow();
            assertTrue(Double.isFinite(largest), name + " left the reference's output " + i + " unwritten");
            assertArrayEquals(expected.get(i), actual.get(i), TOLERANCE * largest + 1e-7, name + ", output " + i);
        }
    }
}
