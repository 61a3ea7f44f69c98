package vistac.io;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import vistac.array.Matrix;
import vistac.error.InputException;

/** The sizes of an array in a file. */
record Dimensions(List<Long> sizes) {
    static Dimensions of(int... sizes) {
        return new Dimensions(Arrays.stream(sizes).mapToObj(size -> (long) size).toList());
    }

    /** Without the axes of size 1 that keep it from being a matrix. A vector is one column. */
    List<Long> asMatrix() {
        List<Long> kept = new ArrayList<>(
                sizes.size() > 2 ? sizes.stream().filter(size -> size != 1).toList() : sizes);
        while (kept.size() < 2) {
            kept.add(1L);
        }
        return kept;
    }

    /** Refuses what is not a matrix, or could not be held. */
    int[] rowsAndColumns() {
        List<Long> kept = asMatrix();
        if (kept.size() > 2) {
            throw new InputException("it is " + this + "; reshape it to samples x features");
        }
        if (kept.contains(0L)) {
            throw new InputException("it is empty (" + this + ")");
        }
        Matrix.requireRoom(kept.get(0), kept.get(1));
        return new int[] {Math.toIntExact(kept.get(0)), Math.toIntExact(kept.get(1))};
    }

    /** The length, of what must be one row or one column. */
    int vectorLength() {
        int[] size = rowsAndColumns();
        if (size[0] != 1 && size[1] != 1) {
            throw new InputException("labels must be one row or one column, not " + this);
        }
        return size[0] * size[1];
    }

    @Override
    public String toString() {
        return sizes.isEmpty() ? "1" : sizes.stream().map(String::valueOf).collect(Collectors.joining(" x "));
    }
}
