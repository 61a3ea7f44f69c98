package vistac.warm;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import vistac.autodiff.Tensor;
import vistac.linalg.Dense;

/** Samples in random order, each view through a {@link Lens} that was fitted to its present rows. */
public record Conditioned(List<Lens> lenses, List<MaskedView> views) {
    public static Conditioned of(Dense dense, List<MaskedView> zScores) {
        List<Lens> lenses = dense.forEach(zScores, view -> {
            Tensor present = dense.evaluate(dense.select(view.values(), view.present()));
            return Lens.fit(dense, present, (int) Arrays.stream(dense.columnDots(present, present))
                    .filter(square -> square > 0)
                    .count());
        });
        return new Conditioned(
                lenses,
                IntStream.range(0, zScores.size())
                        .mapToObj(v -> MaskedView.of(
                                dense,
                                lenses.get(v).apply(zScores.get(v).values()),
                                zScores.get(v).has()))
                        .toList());
    }

    int rows() {
        return views.get(0).has().length;
    }
}
