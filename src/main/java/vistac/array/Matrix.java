package vistac.array;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import vistac.error.InputException;

/** A row-major float32 matrix on the host. It is kept in blocks of whole rows, so it may outgrow one Java array. */
public final class Matrix {
    private static final int BLOCK_VALUES = 1 << 22;
    private static final int MIB = 1 << 20;

    private final int rows;
    private final int columns;
    private final int rowsPerBlock;
    private final float[][] blocks;

    /** A matrix of zeros. */
    public Matrix(int rows, int columns) {
        long bytes = (long) rows * columns * Float.BYTES;
        long heap = Runtime.getRuntime().maxMemory();
        if (bytes > heap || bytes < 0) {
            throw new InputException("a " + rows + " x " + columns + " matrix needs "
                    + Long.divideUnsigned(bytes, MIB) + " MiB, but the Java heap is " + heap / MIB
                    + " MiB; raise it with -Xmx (for the command line, in VISTAC_JAVA_OPTIONS)");
        }
        this.rows = rows;
        this.columns = columns;
        rowsPerBlock = Math.max(1, BLOCK_VALUES / Math.max(1, columns));
        blocks = new float[(int) ((rows + (long) rowsPerBlock - 1) / rowsPerBlock)][];
        // Clearing fresh memory is the slowest part of loading a large file.
        Arrays.parallelSetAll(blocks, b -> new float[Math.min(rowsPerBlock, rows - b * rowsPerBlock) * columns]);
    }

    /** Copies rows of equal length. */
    public static Matrix of(float[][] values) {
        Matrix matrix = new Matrix(values.length, values.length == 0 ? 0 : values[0].length);
        for (int row = 0; row < values.length; row++) {
            if (values[row].length != matrix.columns) {
                throw new InputException(
                        "row " + (row + 1) + " has " + values[row].length + " values, but row 1 has " + matrix.columns);
            }
            matrix.setRow(row, values[row], 0);
        }
        return matrix;
    }

    public int rows() {
        return rows;
    }

    public int columns() {
        return columns;
    }

    /** The storage itself. Every block but the last has the same number of rows. */
    public List<float[]> blocks() {
        return List.of(blocks);
    }

    /** The block in which a row lies, from {@link #offsetOf} on. */
    public float[] blockOf(int row) {
        return blocks[row / rowsPerBlock];
    }

    public int offsetOf(int row) {
        return row % rowsPerBlock * columns;
    }

    public float get(int row, int column) {
        return blockOf(row)[offsetOf(row) + column];
    }

    public void set(int row, int column, float value) {
        blockOf(row)[offsetOf(row) + column] = value;
    }

    public float[] row(int row) {
        return Arrays.copyOfRange(blockOf(row), offsetOf(row), offsetOf(row) + columns);
    }

    public void setRow(int row, float[] source, int from) {
        System.arraycopy(source, from, blockOf(row), offsetOf(row), columns);
    }

    public float[][] toArrays() {
        return IntStream.range(0, rows).mapToObj(this::row).toArray(float[][]::new);
    }

    public Matrix selectRows(int[] selected) {
        Matrix result = new Matrix(selected.length, columns);
        for (int i = 0; i < selected.length; i++) {
            result.setRow(i, blockOf(selected[i]), offsetOf(selected[i]));
        }
        return result;
    }

    public Matrix transposed() {
        Matrix result = new Matrix(columns, rows);
        int band = 64; // columns at a time, so that the lines being written stay in cache
        for (int first = 0; first < columns; first += band) {
            for (int row = 0; row < rows; row++) {
                for (int column = first; column < Math.min(columns, first + band); column++) {
                    result.set(/* row= */ column, /* column= */ row, get(row, column));
                }
            }
        }
        return result;
    }
}
