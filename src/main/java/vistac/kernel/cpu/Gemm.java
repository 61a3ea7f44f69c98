package vistac.kernel.cpu;

import static vistac.kernel.cpu.Microkernels.A_STRIDE;
import static vistac.kernel.cpu.Microkernels.MAX_DEPTH;

import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;
import vistac.kernel.Product;

/**
 * The one loop nest behind every matrix product. A thread computes a block of the result in its own scratch, from packed
 * copies of the factors, and hands it to a {@link Sink} while it is still in cache. Each value is one chain of fused
 * multiply-adds in order of depth, so neither the blocking nor the thread count changes it.
 */
final class Gemm {
    /** Takes finished values of the product: {@code count} of them in one row, from {@code block[at]} on. */
    @FunctionalInterface
    interface Sink {
        void accept(float[] block, int at, int row, int column, int count);
    }

    // Floats of scratch per thread. Together they fit a 1 MiB L2 cache, and most products use far less.
    private static final int MAX_BLOCK_ROWS = 192;
    private static final int MAX_BLOCK_COLUMNS = 1024;
    private static final int PACKED_B_SIZE = 64 * 1024;
    private static final int BLOCK_SIZE = 48 * 1024;
    private static final int CACHE_LINE = 16;

    /** Multiply-adds that take as long as one simple operation on a float. */
    private static final int FMAS_PER_COST = 8;

    private static final class Scratch {
        final float[] a = new float[MAX_BLOCK_ROWS * A_STRIDE]; // [rows, depth]
        final float[] b = new float[PACKED_B_SIZE]; // [panel, depth, tile columns]
        final float[] block = new float[BLOCK_SIZE + MAX_BLOCK_ROWS * CACHE_LINE]; // [rows, columns]
        final float[] start = new float[MAX_BLOCK_COLUMNS]; // the bias, or zeros
    }

    private final Microkernels micro;
    private final Workers workers;
    private final int tileRows;
    private final int tileColumns;

    @SuppressWarnings("ThreadLocalUsage") // per back end, so that the scratch goes when it does
    private final ThreadLocal<Scratch> scratches = ThreadLocal.withInitial(Scratch::new);

    Gemm(Microkernels micro, Workers workers) {
        this.micro = micro;
        this.workers = workers;
        tileRows = micro.tileRows();
        tileColumns = micro.tileColumns();
    }

    /** Sends product + bias to the sink, from any thread and in any order. */
    Kernel multiply(Product product, @Nullable Buffer bias, Sink sink) {
        int tasks = tasksFor(product);
        // Each task packs its own rows of A and its own columns of B, so the squarest grid packs the least.
        int rowParts = 1;
        for (int parts = 2; parts <= tasks; parts++) {
            if (tasks % parts == 0 && perimeter(product, parts, tasks) <= perimeter(product, rowParts, tasks)) {
                rowParts = parts;
            }
        }
        return new Job(product, bias, sink, rowParts, tasks / rowParts);
    }

    /** As {@link #multiply}, but one thread sends all of a row, from left to right. */
    Kernel multiplyByRows(Product product, Sink sink) {
        return new Job(product, null, sink, tasksFor(product), 1);
    }

    private int tasksFor(Product product) {
        long padded = (long) roundUp(product.rows(), tileRows) * roundUp(product.columns(), tileColumns);
        return workers.tasksFor(padded * product.depth() / FMAS_PER_COST);
    }

    private static int perimeter(Product product, int rowParts, int tasks) {
        return product.rows() / rowParts + product.columns() / (tasks / rowParts);
    }

    private static int ceilDiv(int value, int unit) {
        return (value + unit - 1) / unit;
    }

    static int roundUp(int value, int unit) {
        return ceilDiv(value, unit) * unit;
    }

    /** The size of equal pieces of {@code total}: a multiple of {@code unit}, and at most {@code most}. */
    private static int evenPiece(int total, int most, int unit) {
        return roundUp(ceilDiv(total, ceilDiv(total, most / unit * unit)), unit);
    }

    private final class Job implements Kernel {
        private final float[] a;
        private final float[] b;
        private final boolean transposeA;
        private final boolean transposeB;
        private final float @Nullable [] bias;
        private final Sink sink;
        private final int rows;
        private final int depth;
        private final int columns;
        private final int rowsPerTask;
        private final int columnsPerTask;
        private final int blockRows;
        private final int blockDepth;
        private final int blockColumns;
        private final int blockStride;
        private final IntConsumer task = this::runTask;

        Job(Product product, @Nullable Buffer bias, Sink sink, int rowParts, int columnParts) {
            a = Floats.of(product.a());
            b = Floats.of(product.b());
            transposeA = product.transposeA();
            transposeB = product.transposeB();
            this.bias = bias == null ? null : Floats.of(bias);
            this.sink = sink;
            rows = product.rows();
            depth = product.depth();
            columns = product.columns();
            rowsPerTask = roundUp(ceilDiv(rows, rowParts), tileRows);
            columnsPerTask = roundUp(ceilDiv(columns, columnParts), tileColumns);
            blockDepth = evenPiece(depth, MAX_DEPTH, CACHE_LINE);
            blockColumns =
                    evenPiece(columnsPerTask, Math.min(MAX_BLOCK_COLUMNS, PACKED_B_SIZE / blockDepth), tileColumns);
            blockStride = blockColumns + CACHE_LINE;
            // With one block of depth B stays packed, so thin blocks cost nothing and stay nearer the core.
            int mostRows = depth <= blockDepth ? 2 * tileRows : Math.min(MAX_BLOCK_ROWS, BLOCK_SIZE / blockColumns);
            blockRows = evenPiece(rowsPerTask, mostRows, tileRows);
        }

        @Override
        public void run() {
            workers.run(ceilDiv(rows, rowsPerTask) * ceilDiv(columns, columnsPerTask), task);
        }

        private void runTask(int index) {
            Scratch scratch = scratches.get();
            int columnParts = ceilDiv(columns, columnsPerTask);
            int firstRow = index / columnParts * rowsPerTask;
            int endRow = Math.min(rows, firstRow + rowsPerTask);
            int firstColumn = index % columnParts * columnsPerTask;
            int endColumn = Math.min(columns, firstColumn + columnsPerTask);
            for (int column = firstColumn; column < endColumn; column += blockColumns) {
                int width = Math.min(blockColumns, endColumn - column);
                loadStart(scratch.start, column, width);
                for (int row = firstRow; row < endRow; row += blockRows) {
                    int height = Math.min(blockRows, endRow - row);
                    for (int k = 0; k < depth; k += blockDepth) {
                        int terms = Math.min(blockDepth, depth - k);
                        if (row == firstRow || depth > blockDepth) {
                            packB(scratch.b, k, terms, column, width);
                        }
                        packA(scratch.a, row, height, k, terms);
                        multiplyBlock(scratch, height, terms, width, k == 0);
                    }
                    send(scratch.block, row, height, column, width);
                }
            }
        }

        private void loadStart(float[] start, int column, int width) {
            Arrays.fill(start, 0, blockColumns, 0);
            if (bias != null) {
                System.arraycopy(bias, column, start, 0, width);
            }
        }

        // A tile that overhangs the block's edge reads whatever the scratch holds there. Its results are never sent.

        private void packA(float[] packed, int row, int height, int k, int terms) {
            if (transposeA) {
                micro.transpose(a, k * rows + row, rows, terms, height, packed, 0, A_STRIDE);
                return;
            }
            for (int i = 0; i < height; i++) {
                System.arraycopy(a, (row + i) * depth + k, packed, i * A_STRIDE, terms);
            }
        }

        private void packB(float[] packed, int k, int terms, int column, int width) {
            if (transposeB) {
                for (int j = 0; j < width; j += tileColumns) {
                    int count = Math.min(tileColumns, width - j);
                    micro.transpose(b, (column + j) * depth + k, depth, count, terms, packed, j * terms, tileColumns);
                }
                return;
            }
            int whole = width / tileColumns * tileColumns;
            micro.packPanels(b, k * columns + column, columns, terms, whole / tileColumns, packed);
            for (int i = 0; whole < width && i < terms; i++) {
                System.arraycopy(
                        b, (k + i) * columns + column + whole, packed, whole * terms + i * tileColumns, width - whole);
            }
        }

        private void multiplyBlock(Scratch scratch, int height, int terms, int width, boolean first) {
            float[] start = first ? scratch.start : scratch.block;
            int startStride = first ? 0 : blockStride;
            for (int j = 0; j < width; j += tileColumns) {
                for (int i = 0; i < height; i += tileRows) {
                    micro.tile(
                            terms,
                            scratch.a,
                            i * A_STRIDE,
                            scratch.b,
                            j * terms,
                            start,
                            i * startStride + j,
                            startStride,
                            scratch.block,
                            i * blockStride + j,
                            blockStride);
                }
            }
        }

        private void send(float[] block, int row, int height, int column, int width) {
            for (int i = 0; i < height; i++) {
                sink.accept(block, i * blockStride, row + i, column, width);
            }
        }
    }
}
