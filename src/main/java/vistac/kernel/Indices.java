package vistac.kernel;

/** Integers in a back end's memory: row numbers, cluster numbers or a step count. */
public interface Indices {
    int length();

    /** Takes {@link #length} values, starting at {@code values[from]}. */
    void write(int[] values, int from);

    void read(int[] into);
}
