package vistac.kernel;

/** Indices in a Java array, for the back ends that run on the host. */
public final class HostIndices implements Indices {
    private final int[] values;

    public HostIndices(int length) {
        values = new int[length];
    }

    /** The storage of indices that a host back end made. */
    public static int[] valuesOf(Indices indices) {
        return ((HostIndices) indices).values;
    }

    @Override
    public int length() {
        return values.length;
    }

    @Override
    public void write(int[] source, int from) {
        System.arraycopy(source, from, values, 0, values.length);
    }

    @Override
    public void read(int[] into) {
        System.arraycopy(values, 0, into, 0, values.length);
    }
}
