package vistac.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class PublicationTest {
    private static final List<String> NAMES = List.of("a", "b", "c");
    private static final Map<String, String> OLD = Map.of("a", "old", "b", "old"), NEW = Map.of("b", "new", "c", "new");

    @TempDir
    Path root;

    private static void publish(Path folder, Map<String, String> texts) {
        Map<String, SafeFiles.Content> files = new TreeMap<>();
        texts.forEach((name, text) -> files.put(name, out -> out.write(text.getBytes(StandardCharsets.UTF_8))));
        SafeFiles.replace(folder, NAMES, files);
    }

    private static Map<String, String> visible(Path folder) throws IOException {
        Map<String, String> texts = new TreeMap<>();
        for (String name : NAMES) {
            if (Files.exists(folder.resolve(name))) {
                texts.put(name, Files.readString(folder.resolve(name)));
            }
        }
        return texts;
    }

    /** Returns whether any step was left. */
    private static boolean publishAndStopAfter(int count, Path folder, Map<String, String> texts) throws IOException {
        Publication publication = new Publication(folder);
        for (String name : texts.keySet()) {
            Files.writeString(publication.draft(name), texts.get(name));
        }
        List<Publication.Step> steps = publication.steps(NAMES);
        for (Publication.Step step : steps.subList(0, count)) {
            step.take();
        }
        return count < steps.size();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void stoppedAfterAnyStepItLeavesOneWholeRunAndTheNextRunTidiesUp() throws IOException {
        Set<Map<String, String>> seen = new HashSet<>();
        boolean more = true;
        for (int count = 0; more; count++) {
            Path folder = root.resolve("run" + count);
            publish(folder, OLD);
            more = publishAndStopAfter(count, folder, NEW);
            Map<String, String> left = visible(folder);
            seen.add(left);
            publishAndStopAfter(2, folder, Map.of("a", "third"));
            assertEquals(left, visible(folder));

            publish(folder, Map.of("c", "last"));
            try (Stream<Path> entries = Files.list(folder)) {
                assertEquals(List.of(folder.resolve("c")), entries.toList());
            }
            assertFalse(Files.isSymbolicLink(folder.resolve("c")));
        }
        assertEquals(Set.of(OLD, NEW), seen);
    }
}
