package vistac.kernel;

/** The matrix product A·B, where either factor may be read transposed: [rows, depth] · [depth, columns]. */
public record Product(Buffer a, boolean transposeA, Buffer b, boolean transposeB) {
    public int rows() {
        return transposeA ? a.columns() : a.rows();
    }

    public int depth() {
        return transposeA ? a.rows() : a.columns();
    }

    public int columns() {
        return transposeB ? b.rows() : b.columns();
    }
}
