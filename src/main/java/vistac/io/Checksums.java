package vistac.io;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/** Identifies input files in a run's record. */
public final class Checksums {
    private Checksums() {}

    /** CRC-32C, in hexadecimal. A cryptographic hash of a large input would take as long as the run. */
    public static String crc32c(Path file) {
        return FileErrors.reading(file, () -> {
            CRC32C crc = new CRC32C();
            ByteBuffer chunk = ByteBuffer.allocateDirect(Bytes.CHUNK);
            try (FileChannel channel = FileChannel.open(file)) {
                while (channel.read(chunk.clear()) >= 0) {
                    crc.update(chunk.flip());
                }
            }
            return HexFormat.of().toHexDigits((int) crc.getValue());
        });
    }
}
