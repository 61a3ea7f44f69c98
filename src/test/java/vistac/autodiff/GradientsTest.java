package vistac.autodiff;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import vistac.array.Shape;
import vistac.kernel.Backend;
import vistac.kernel.reference.ReferenceBackend;

class GradientsTest {
    private final Backend backend = new ReferenceBackend();

    @Property(tries = 25, seed = "1")
    void everyRuleMatchesFiniteDifferences(
            @ForAll @IntRange(min = 2, max = 5) int n,
            @ForAll @IntRange(min = 2, max = 4) int d,
            @ForAll @IntRange(min = 2, max = 4) int k,
            @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        BiFunction<Integer, Integer, Tensor> any =
                (rows, columns) -> FiniteDifferences.random(backend, random, rows, columns);
        Tensor x = any.apply(n, d), y = any.apply(n, d), centres = any.apply(k, d), w = any.apply(d, k);
        Tensor row = any.apply(1, d),
                column = any.apply(n, 1),
                one = any.apply(1, 1),
                wide = any.apply(n, d * k),
                flipped = any.apply(d, n);
        Tensor p = any.apply(n, k).softplus();
        List<Tensor> values = List.of(
                x.matMul(w),
                MatMul.of(x, false, centres, true),
                MatMul.of(flipped, true, w, false),
                MatMul.of(flipped, true, centres, true),
                MatMul.of(x, true, x, false),
                x.plus(y).minus(x.times(0.3)),
                x.times(y).times(x),
                x.relu().plus(y),
                x.times(3).softplus(),
                row.broadcastTo(x.shape()),
                column.broadcastTo(x.shape()),
                one.broadcastTo(x.shape()),
                x.sumTo(row.shape()),
                x.sumTo(column.shape()),
                x.meanOverRows(),
                Concat.of(column, x, wide, x),
                Closeness.of(wide, k),
                SquaredDistances.of(x, centres),
                StudentTKl.of(SquaredDistances.of(x, centres), p, 1),
                StudentTKl.of(SquaredDistances.of(x, centres), p, 3.5));
        for (Tensor value : values) {
            Tensor loss = value.times(any.apply(value.rows(), value.columns())).sumTo(Shape.SCALAR);
            double largest =
                    FiniteDifferences.check(backend, loss, List.of(x, y, centres, w, row, column, one, wide, flipped));
            assertTrue(largest > 0, value.op().toString());
        }
    }

    @Test
    void wrongShapesAreRefusedWhenRecorded() {
        Tensor x = Tensor.filled(Shape.of(2, 3), 1);
        assertThrows(IllegalArgumentException.class, () -> x.matMul(x));
        assertThrows(IllegalArgumentException.class, () -> x.plus(Tensor.filled(Shape.of(3, 2), 1)));
        assertThrows(IllegalArgumentException.class, () -> x.broadcastTo(Shape.of(4, 3)));
        assertThrows(IllegalArgumentException.class, () -> Gradients.of(x, List.of(x)));
    }
}
