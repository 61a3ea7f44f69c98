package vistac.linalg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import org.apache.commons.math3.stat.descriptive.moment.StandardDeviation;
import org.junit.jupiter.api.Test;
import vistac.array.Matrix;
import vistac.kernel.reference.ReferenceBackend;

class StandardizerTest {
    @Test
    void usesOnlyTheGivenRowsAndSkipsNan() {
        float nan = Float.NaN;
        Matrix x = Matrix.of(new float[][] {
            {1e6f + 1, 0.1f, nan, nan}, {1e6f + 2, 0.1f, 4, nan}, {1e6f + 6, 0.1f, 8, nan}, {-5, 9, nan, 3}
        });
        Standardizer standardizer = Standardizer.fit(new ReferenceBackend(), x, new int[] {0, 1, 2}, false);
        float deviation = (float) new StandardDeviation(false).evaluate(new double[] {1, 2, 6});
        assertArrayEquals(new float[] {deviation, 0, 2, 0}, standardizer.deviations());
        float[] scores = new float[8];
        standardizer.apply(x, 2, scores, 0);
        standardizer.apply(x, 3, scores, 4);
        assertArrayEquals(new float[] {3 / deviation, 0, 1, 0, (-1e6f - 8) / deviation, 0, 0, 0}, scores);
    }
}
