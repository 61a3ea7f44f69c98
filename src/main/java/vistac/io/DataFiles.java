package vistac.io;

import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import vistac.error.InputException;

/** Finds what references name. Each file is opened once, and its format is told by its first bytes. */
public final class DataFiles implements AutoCloseable {
    private static final int MOST_LISTED = 20;
    private static final int HEAD_BYTES = 16;

    private final Map<Path, Container> open = new LinkedHashMap<>();

    public Item find(Reference reference) {
        Container container =
                open.computeIfAbsent(reference.file().toAbsolutePath().normalize(), unused -> open(reference.file()));
        String name = reference.name();
        List<Item> found = name == null ? container.whole().stream().toList() : container.find(name);
        if (found.size() == 1) {
            return found.get(0);
        }
        String problem = name == null
                ? "say which array, as FILE:NAME"
                : found.isEmpty() ? "nothing is named " + name : "several are named " + name;
        throw new InputException(reference.file() + ": " + problem + ". It holds " + list(container.items()));
    }

    private static String list(List<Item> items) {
        String listed = items.stream()
                .limit(MOST_LISTED)
                .map(item -> item.name() + " (" + item.describe() + ")")
                .collect(Collectors.joining(", "));
        return items.isEmpty()
                ? "nothing"
                : listed + (items.size() > MOST_LISTED ? " and " + (items.size() - MOST_LISTED) + " more" : "");
    }

    private static Container open(Path file) {
        return FileErrors.reading(file, () -> {
            if (!Files.isRegularFile(file)) {
                throw new InputException("it is a pipe or a device; save it as a file first");
            }
            String head;
            try (InputStream in = Files.newInputStream(file)) {
                head = new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
            }
            if (head.startsWith(NpyHeader.MAGIC)) {
                List<Item> only = List.of(new NpyArray(file, "array", () -> FileChannel.open(file), Files.size(file)));
                return () -> only;
            }
            if (head.startsWith("PK\003\004")) {
                return new NpzFile(file);
            }
            if (head.startsWith("MATLAB 7.3") || head.startsWith("\211HDF")) {
                throw new InputException("MATLAB 7.3 and HDF5 files cannot be read; save it with -v7, or as .npz");
            }
            return head.startsWith("MATLAB ") ? new MatlabFile(file) : new CsvFile(file);
        });
    }

    @Override
    public void close() {
        open.forEach((file, container) -> FileErrors.reading(file, () -> {
            container.close();
            return file;
        }));
    }
}
