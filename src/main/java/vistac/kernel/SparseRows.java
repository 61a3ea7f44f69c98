package vistac.kernel;

/**
 * A sparse matrix. Row i has the entries from starts[i] up to starts[i + 1].
 *
 * @param columns of each entry
 * @param values [1, entries]
 */
public record SparseRows(Indices starts, Indices columns, Buffer values) {
    public int rows() {
        return starts.length() - 1;
    }
}
