package vistac.io;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import vistac.array.Matrix;
import vistac.error.InputException;

/** A NumPy array, in a file of its own or inside an {@code .npz}. Nothing pickled is ever read. */
public final class NpyArray implements Item {
    /** Opens the array's bytes from their start. */
    @FunctionalInterface
    interface Opener {
        ReadableByteChannel open() throws IOException;
    }

    private final Object place;
    private final String name;
    private final Opener opener;
    private final long fileBytes;
    private final NpyHeader header;

    NpyArray(Object place, String name, Opener opener, long fileBytes) throws IOException {
        this.place = place;
        this.name = name;
        this.opener = opener;
        this.fileBytes = fileBytes;
        try (ReadableByteChannel channel = opener.open()) {
            header = NpyHeader.read(channel);
        }
    }

    /** Writes a float32 {@code .npy}. */
    public static void write(Matrix matrix, OutputStream out) throws IOException {
        Channels.newChannel(out).write(NpyHeader.ofFloats(matrix.rows(), matrix.columns()));
        for (float[] block : matrix.blocks()) {
            Bytes.write(out, block);
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String describe() {
        String sizes = header.sizes().stream().map(String::valueOf).collect(Collectors.joining(" x "));
        return (sizes.isEmpty() ? "1" : sizes) + (header.isText() ? " words" : "");
    }

    @Override
    public Matrix numbers() {
        return FileErrors.reading(place, () -> {
            if (header.isText()) {
                throw new InputException("it holds text, where numbers are needed");
            }
            int[] size = checkedSize();
            Matrix stored = header.columnMajor() ? new Matrix(size[1], size[0]) : new Matrix(size[0], size[1]);
            ByteBuffer chunk = ByteBuffer.allocateDirect(Bytes.CHUNK).order(header.order());
            try (ReadableByteChannel channel = openValues()) {
                for (float[] block : stored.blocks()) {
                    for (int at = 0; at < block.length; ) {
                        int count = Math.min(Bytes.CHUNK / header.itemBytes(), block.length - at);
                        convert(Bytes.refill(channel, chunk, count * header.itemBytes()), block, at, count);
                        at += count;
                    }
                }
            }
            return header.columnMajor() ? stored.transposed() : stored;
        });
    }

    private void convert(ByteBuffer bytes, float[] into, int at, int count) {
        if (header.kind() == 'f' && header.itemBytes() == Float.BYTES) {
            bytes.asFloatBuffer().get(into, at, count);
            return;
        }
        for (int i = at; i < at + count; i++) {
            into[i] = (float) header.number(bytes);
        }
    }

    @Override
    public List<String> words(int expected) {
        return FileErrors.reading(place, () -> {
            int[] size = checkedSize();
            Words.requireVector(size[0], size[1]);
            try (ReadableByteChannel channel = openValues()) {
                ByteBuffer bytes = Bytes.read(channel, Math.multiplyExact(size[0] * size[1], header.itemBytes()))
                        .order(header.order());
                return Stream.generate(() -> header.word(bytes))
                        .limit((long) size[0] * size[1])
                        .toList();
            }
        });
    }

    /** Rows and columns, once it is certain that the file holds so many values. */
    private int[] checkedSize() {
        if (!header.isNumeric() && !header.isText()) {
            throw new InputException(
                    "it holds Python objects, records or complex numbers; save it with astype(float), or astype(str) for labels");
        }
        List<Long> sizes = header.sizes();
        if (sizes.size() > 2) {
            throw new InputException("it is " + describe() + "; reshape it to samples x features");
        }
        long rows = sizes.isEmpty() ? 1 : sizes.get(0);
        long columns = sizes.size() < 2 ? 1 : sizes.get(1);
        double needed = header.length() + (double) rows * (double) columns * header.itemBytes();
        if (needed > (double) fileBytes) {
            throw new InputException("it is cut short: " + describe() + " values need " + (long) needed
                    + " bytes, and it has " + fileBytes);
        }
        if (rows == 0 || columns == 0) {
            throw new InputException("it is empty (" + describe() + ")");
        }
        return new int[] {Math.toIntExact(rows), Math.toIntExact(columns)};
    }

    private ReadableByteChannel openValues() throws IOException {
        ReadableByteChannel channel = opener.open();
        Bytes.read(channel, header.length());
        return channel;
    }
}
