package vistac.io;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import vistac.error.InputException;

/** Writes files so that a failure leaves the earlier ones whole. */
public final class SafeFiles {
    /** A file's content. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private SafeFiles() {}

    /** Refuses, before any work is done, a file that is one of the inputs or that could not be written. */
    public static void requireWritable(Path file, Collection<Path> inputs) {
        try {
            for (Path input : inputs) {
                if (Files.exists(file) && Files.isSameFile(file, input)) {
                    throw new InputException(file + " is an input, and would be overwritten; choose another --out");
                }
            }
            if (Files.isDirectory(file)) {
                throw new InputException(file + " is a folder, where a file is to be written");
            }
            Path folder = folderOf(file);
            while (!Files.exists(folder)) {
                folder = folderOf(folder);
            }
            Files.delete(Files.createTempFile(folder, ".vistac", null));
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    public static void write(Path file, Content content) {
        replace(Map.of(file, content), List.of());
    }

    /** Writes all files under other names first. Only then does it rename them into place and delete the stale ones. */
    public static void replace(Map<Path, Content> files, Collection<Path> stale) {
        Map<Path, Path> drafts = new LinkedHashMap<>();
        Path current = Path.of("");
        try {
            try {
                for (Map.Entry<Path, Content> file : files.entrySet()) {
                    current = file.getKey();
                    Path draft = Files.createDirectories(folderOf(current))
                            .resolve("." + current.getFileName() + "."
                                    + ProcessHandle.current().pid() + "-" + System.nanoTime() + ".part");
                    drafts.put(current, draft);
                    writeDraft(draft, file.getValue());
                }
                publish(drafts, stale);
            } finally {
                for (Path draft : drafts.values()) {
                    Files.deleteIfExists(draft);
                }
            }
        } catch (IOException e) {
            throw FileErrors.writing(current, e);
        }
    }

    private static void writeDraft(Path draft, Content content) throws IOException {
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), Bytes.CHUNK);
            content.writeTo(out);
            out.flush();
            channel.force(false);
        }
    }

    private static void publish(Map<Path, Path> drafts, Collection<Path> stale) throws IOException {
        for (Map.Entry<Path, Path> draft : drafts.entrySet()) {
            Files.move(draft.getValue(), draft.getKey(), StandardCopyOption.ATOMIC_MOVE);
        }
        for (Path file : stale) {
            Files.deleteIfExists(file);
        }
    }

    /** Makes Ctrl-C wait for the work, so that it leaves neither drafts nor a mixture of old and new files. */
    public static void uninterrupted(Runnable work) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        Thread hook = new Thread(done::join);
        try {
            Runtime.getRuntime().addShutdownHook(hook);
        } catch (IllegalStateException e) {
            throw new InputException("the program is ending, so nothing was written", e);
        }
        try {
            work.run();
        } finally {
            done.complete(true);
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException ending) {
                // The hook is already running, and has just been released.
            }
        }
    }

    private static Path folderOf(Path file) {
        return Objects.requireNonNull(file.toAbsolutePath().getParent());
    }
}
