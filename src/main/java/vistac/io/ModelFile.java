package vistac.io;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import vistac.array.Shape;
import vistac.error.InputException;

/**
 * A model on disk, in the safetensors format: the length of a JSON header, the header, then little-endian float32 data.
 * vistac adds a format version and a checksum to the metadata.
 */
public record ModelFile(Map<String, String> metadata, Map<String, Values> tensors) {
    /** A tensor. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Values(Shape shape, float[] values) {}

    public static final String NAME = "model.safetensors";

    private static final int VERSION = 1;
    private static final String VERSION_KEY = "vistac_format";
    private static final String CHECKSUM_KEY = "crc32c";
    private static final String METADATA_KEY = "__metadata__";
    private static final int LONGEST_HEADER = 100_000_000;

    public void write(OutputStream out) throws IOException {
        Map<String, String> stamped = new LinkedHashMap<>(metadata);
        stamped.put(VERSION_KEY, Integer.toString(VERSION));
        stamped.put(CHECKSUM_KEY, checksum());
        Map<String, Object> header = new LinkedHashMap<>(Map.of(METADATA_KEY, stamped));
        long offset = 0;
        for (Map.Entry<String, Values> tensor : tensors.entrySet()) {
            Shape shape = tensor.getValue().shape();
            long end = offset + (long) shape.size() * Float.BYTES;
            header.put(
                    tensor.getKey(),
                    new TreeMap<>(
                            Map.of("dtype", "F32", "shape", shape.sizes(), "data_offsets", new long[] {offset, end})));
            offset = end;
        }
        byte[] json = JSON.std.asBytes(header);
        int padding = Math.floorMod(-json.length, Long.BYTES);
        out.write(ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong((long) json.length + padding)
                .array());
        out.write(json);
        out.write(" ".repeat(padding).getBytes(StandardCharsets.US_ASCII));
        for (Values tensor : tensors.values()) {
            Bytes.write(out, tensor.values());
        }
    }

    /** The model file that a path means: itself, or the one in a run's folder. */
    public static Path locate(Path fileOrFolder) {
        return Files.isDirectory(fileOrFolder) ? fileOrFolder.resolve(NAME) : fileOrFolder;
    }

    /** Reads a file and gives it to {@code use}, whose own complaints then name the file too. */
    public static <T> T read(Path file, Function<ModelFile, T> use) {
        return FileErrors.reading(file, () -> {
            try (FileChannel channel = FileChannel.open(file)) {
                return use.apply(read(channel));
            }
        });
    }

    private static ModelFile read(FileChannel channel) throws IOException {
        long length = Bytes.read(channel, Long.BYTES).getLong();
        if (length < 0 || length > Math.min(LONGEST_HEADER, channel.size())) {
            throw new InputException("it is not a vistac model");
        }
        Map<String, Object> header = new LinkedHashMap<>(
                JSON.std.mapFrom(Bytes.read(channel, (int) length).array()));
        Map<String, String> metadata = new LinkedHashMap<>();
        if (header.remove(METADATA_KEY) instanceof Map<?, ?> entries) {
            entries.forEach((key, value) -> metadata.put(String.valueOf(key), String.valueOf(value)));
        }
        String version = metadata.remove(VERSION_KEY);
        if (version == null) {
            throw new InputException("it is not a vistac model");
        }
        if (!version.equals(Integer.toString(VERSION))) {
            throw new InputException("it has format version " + version + ", and this vistac reads version " + VERSION
                    + "; upgrade vistac");
        }
        String checksum = metadata.remove(CHECKSUM_KEY);
        Map<String, Values> tensors = new LinkedHashMap<>();
        for (Map.Entry<String, Object> entry : header.entrySet()) {
            tensors.put(entry.getKey(), readTensor(channel, Long.BYTES + length, (Map<?, ?>) entry.getValue()));
        }
        ModelFile model = new ModelFile(metadata, tensors);
        if (!model.checksum().equals(checksum)) {
            throw new InputException("it is damaged or was altered: its checksum is wrong");
        }
        return model;
    }

    private static Values readTensor(FileChannel channel, long dataStart, Map<?, ?> entry) throws IOException {
        Shape shape =
                Shape.of(numbers(entry, "shape").mapToInt(Number::intValue).toArray());
        long start = dataStart
                + numbers(entry, "data_offsets").findFirst().orElseThrow().longValue();
        if (start + (long) shape.size() * Float.BYTES > channel.size()) {
            throw new EOFException();
        }
        float[] values = new float[shape.size()];
        Bytes.read(channel.position(start), Math.multiplyExact(values.length, Float.BYTES))
                .asFloatBuffer()
                .get(values);
        return new Values(shape, values);
    }

    private static Stream<Number> numbers(Map<?, ?> entry, String key) {
        return ((List<?>) Objects.requireNonNull(entry.get(key))).stream().map(Number.class::cast);
    }

    /** Over the metadata and the tensors, each in order of name. */
    private String checksum() throws IOException {
        CRC32C crc = new CRC32C();
        try (OutputStream out = new CheckedOutputStream(OutputStream.nullOutputStream(), crc)) {
            for (Map.Entry<String, String> entry : new TreeMap<>(metadata).entrySet()) {
                out.write((entry.getKey() + "=" + entry.getValue() + "\n").getBytes(StandardCharsets.UTF_8));
            }
            for (Map.Entry<String, Values> tensor : new TreeMap<>(tensors).entrySet()) {
                out.write((tensor.getKey() + "=" + tensor.getValue().shape() + "\n").getBytes(StandardCharsets.UTF_8));
                Bytes.write(out, tensor.getValue().values());
            }
        }
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }

    public String text(String key) {
        String value = metadata.get(key);
        if (value == null) {
            throw new InputException("the model lacks " + key);
        }
        return value;
    }

    public Values tensor(String name) {
        Values tensor = tensors.get(name);
        if (tensor == null) {
            throw new InputException("the model lacks " + name);
        }
        return tensor;
    }

    /** The values of a tensor that must have this shape. */
    public float[] values(String name, Shape shape) {
        if (!tensor(name).shape().equals(shape)) {
            throw new InputException(name + " is " + tensor(name).shape() + ", where " + shape + " is needed");
        }
        return tensor(name).values();
    }
}
