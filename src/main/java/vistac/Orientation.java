package vistac;

import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import vistac.array.Matrix;
import vistac.io.Item;

/** Decides which way round matrices lie. Files from MATLAB often have a column per sample. */
final class Orientation {
    /** A view as its file has it. */
    record Stored(String name, String source, Item item, Matrix values, boolean fromCellArray) {
        boolean fits(int samples) {
            return values.rows() == samples || (item.mayBeTransposed() && values.columns() == samples);
        }
    }

    private Orientation() {}

    /**
     * The number of samples, or nothing if the views agree on none. Rows are preferred.
     *
     * @param hints the counts that the labels or the mask allow; empty if there are neither
     */
    static OptionalInt sampleCount(List<Stored> views, Set<Integer> hints) {
        Matrix first = views.get(0).values();
        for (int count : new int[] {first.rows(), first.columns()}) {
            // Equal widths alone prove nothing: two outputs of one network have them even when a row is missing.
            boolean supported = hints.isEmpty()
                    ? views.stream().anyMatch(view -> view.values().rows() == count || view.fromCellArray())
                    : hints.contains(count);
            if (supported && views.stream().allMatch(view -> view.fits(count))) {
                return OptionalInt.of(count);
            }
        }
        return OptionalInt.empty();
    }
}
