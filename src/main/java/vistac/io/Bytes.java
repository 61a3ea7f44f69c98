package vistac.io;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;

/** Whole reads and writes on channels, which may move only part of a buffer per call. */
final class Bytes {
    /** Small enough to stay in cache between the read and the conversion. */
    static final int CHUNK = 1 << 18;

    private Bytes() {}

    /** Exactly so many bytes, little-endian. */
    static ByteBuffer read(ReadableByteChannel channel, int count) throws IOException {
        return refill(channel, ByteBuffer.allocate(count).order(ByteOrder.LITTLE_ENDIAN), count);
    }

    static ByteBuffer refill(ReadableByteChannel channel, ByteBuffer buffer, int count) throws IOException {
        buffer.clear().limit(count);
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                throw new EOFException();
            }
        }
        return buffer.flip();
    }

    /** Writes little-endian float32. */
    static void write(OutputStream out, float[] values) throws IOException {
        ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(CHUNK, (long) values.length * Float.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0; at < values.length; ) {
            int count = Math.min(CHUNK / Float.BYTES, values.length - at);
            chunk.asFloatBuffer().put(values, at, count);
            out.write(chunk.array(), 0, count * Float.BYTES);
            at += count;
        }
    }
}
