package vistac.io;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Replaces several files of one folder at once: killed at any point, it leaves all the old ones or all the new ones.
 *
 * <p>A rename changes only one name. So each name first becomes a link through one switch to its old file. One rename then
 * turns the switch to the new files, and those are moved over the links.
 */
final class Publication {
    private static final String STAGE = ".vistac-stage-";

    /** A change to the disk. Tests stop between two. */
    @FunctionalInterface
    interface Step {
        void take() throws IOException;
    }

    private final Path folder;
    private final Path stage;

    /** The caller holds the folder's lock. */
    Publication(Path folder) throws IOException {
        this.folder = folder;
        stage = Files.createDirectory(folder.resolve(STAGE + System.nanoTime()));
        Files.createDirectory(stage.resolve("old"));
        Files.createDirectory(stage.resolve("new"));
    }

    /** Where to write a new file. */
    Path draft(String name) {
        return stage.resolve("new").resolve(name);
    }

    /** A name with no draft ends up deleted. On a file system with no links only the last renames are left. */
    List<Step> steps(List<String> names) throws IOException {
        List<Step> steps = new ArrayList<>();
        if (keepOld(names)) {
            names.forEach(name -> steps.add(
                    () -> link(folder.resolve(name), Path.of(String.valueOf(stage.getFileName()), "now", name))));
            steps.add(() -> link(stage.resolve("now"), Path.of("new")));
        }
        for (String name : names) {
            steps.add(
                    Files.exists(draft(name))
                            ? () -> Files.move(draft(name), folder.resolve(name), StandardCopyOption.ATOMIC_MOVE)
                            : () -> Files.deleteIfExists(folder.resolve(name)));
        }
        steps.add(this::clearStages);
        return steps;
    }

    private boolean keepOld(List<String> names) throws IOException {
        try {
            Files.createSymbolicLink(stage.resolve("now"), Path.of("old"));
            for (String name : names) {
                if (Files.exists(folder.resolve(name))) {
                    Files.createLink(
                            stage.resolve("old").resolve(name),
                            folder.resolve(name).toRealPath());
                }
            }
            return true;
        } catch (FileSystemException | UnsupportedOperationException noLinks) {
            return false;
        }
    }

    private void link(Path name, Path target) throws IOException {
        Files.move(Files.createSymbolicLink(stage.resolve("link"), target), name, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Also those of runs that were killed, to which no name leads any more. */
    private void clearStages() throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.filter(
                            path -> String.valueOf(path.getFileName()).startsWith(STAGE))
                    .toList()) {
                deleteTree(entry);
            }
        }
    }

    /** Before any step. */
    void abandon() throws IOException {
        deleteTree(stage);
    }

    private static void deleteTree(Path root) throws IOException {
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
