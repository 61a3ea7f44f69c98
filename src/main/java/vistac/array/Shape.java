package vistac.array;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import vistac.error.InputException;

/** The sizes of a row-major array. As a matrix, its first axis is the rows and all the others are the columns. */
public final class Shape {
    /** The most values that one Java array holds. */
    public static final int MAX_SIZE = Integer.MAX_VALUE - 8;

    public static final Shape SCALAR = of(1, 1);

    private final int[] sizes;
    private final int columns;

    private Shape(int[] sizes) {
        this.sizes = sizes;
        if (sizes.length == 0 || Arrays.stream(sizes).anyMatch(size -> size < 1)) {
            throw new IllegalArgumentException("empty shape: " + this);
        }
        if (Arrays.stream(sizes).asDoubleStream().reduce(1, (a, b) -> a * b) > MAX_SIZE) {
            throw new InputException("a " + this + " array is needed, above the limit of " + MAX_SIZE
                    + " values; use fewer rows, fewer clusters or narrower layers");
        }
        this.columns = Arrays.stream(sizes).skip(1).reduce(1, (a, b) -> a * b);
    }

    public static Shape of(int... sizes) {
        return new Shape(sizes.clone());
    }

    public int[] sizes() {
        return sizes.clone();
    }

    public int rows() {
        return sizes[0];
    }

    public int columns() {
        return columns;
    }

    public int size() {
        return rows() * columns;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Shape shape && Arrays.equals(sizes, shape.sizes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(sizes);
    }

    @Override
    public String toString() {
        return Arrays.stream(sizes).mapToObj(Integer::toString).collect(Collectors.joining(" x "));
    }
}
