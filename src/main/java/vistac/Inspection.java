package vistac;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import vistac.io.DataFiles;
import vistac.io.Item;

/**
 * What a file holds, and a guess at how to use it.
 *
 * @param contents a line per array or column
 * @param views references that may be its views
 */
public record Inspection(List<String> contents, List<String> views, Optional<String> labels, Optional<String> mask) {
    private static final int MOST_LISTED = 60;
    private static final int MOST_LEVELS = 4;
    private static final int MOST_VIEWS_IN_A_MASK = 10;
    private static final Pattern LABEL_NAME =
            Pattern.compile("(?i)(.*[./])?(y|gt|gnd|truth|(true_?)?labels?|class(es)?|groups?|objects?|targets?)");

    public static Inspection of(Path file) {
        return DataFiles.guarded(file, () -> read(file));
    }

    private static Inspection read(Path file) {
        try (DataFiles files = new DataFiles()) {
            List<String> contents =
                    new ArrayList<>(files.layoutOf(file).stream().toList());
            List<Item> listed = new ArrayList<>();
            list(files.itemsIn(file), 0, listed, contents);
            if (files.layoutOf(file).isPresent()) {
                boolean hasFeatures = files.itemsIn(file).stream().anyMatch(item -> !item.looksLikeLabels());
                Optional<String> labels = files.itemsIn(file).stream()
                        .filter(Item::looksLikeLabels)
                        .findFirst()
                        .map(item -> file + ":" + item.name());
                return new Inspection(
                        contents, hasFeatures ? List.of(file.toString()) : List.of(), labels, Optional.empty());
            }
            return guess(item -> listed.size() == 1 ? file.toString() : file + ":" + item.name(), listed, contents);
        }
    }

    private static void list(List<Item> items, int level, List<Item> listed, List<String> contents) {
        for (int i = 0; i < items.size(); i++) {
            if (i >= MOST_LISTED / (level + 1) || listed.size() >= MOST_LISTED * MOST_LEVELS) {
                contents.add("  ".repeat(level) + "and " + (items.size() - i) + " more");
                return;
            }
            listed.add(items.get(i));
            contents.add("  ".repeat(level) + items.get(i).name() + ": "
                    + items.get(i).describe());
            if (level + 1 < MOST_LEVELS) {
                list(items.get(i).members(), level + 1, listed, contents);
            }
        }
    }

    private static Inspection guess(Function<Item, String> reference, List<Item> listed, List<String> contents) {
        List<Item> matrices = listed.stream()
                .filter(item -> item.sizes().size() == 2 && Collections.min(item.sizes()) > 1)
                .toList();
        Optional<Item> labels = listed.stream()
                .filter(item -> item.sizes().size() == 2 && Collections.min(item.sizes()) == 1)
                .filter(item -> matrices.isEmpty()
                        || matrices.stream().anyMatch(matrix -> matrix.sizes().contains(Collections.max(item.sizes()))))
                .min(Comparator.comparing(item -> !LABEL_NAME
                        .matcher(item.name().replaceFirst("\\{\\d+}$", ""))
                        .matches()));
        List<Item> fitting = matrices.stream()
                .filter(item -> labels.isEmpty()
                        || item.sizes().contains(Collections.max(labels.get().sizes())))
                .toList();
        if (labels.isEmpty()
                && !fitting.isEmpty()
                && fitting.stream()
                        .allMatch(item ->
                                Collections.min(item.sizes()) <= MOST_VIEWS_IN_A_MASK && holdsOnlyMarks(item))) {
            return new Inspection(contents, List.of(), Optional.empty(), Optional.of(reference.apply(fitting.get(0))));
        }
        Optional<Item> mask = fitting.stream()
                .filter(item -> Collections.min(item.sizes()) == fitting.size() - 1 && holdsOnlyMarks(item))
                .findFirst();
        return new Inspection(
                contents,
                fitting.stream()
                        .filter(item -> !mask.equals(Optional.of(item)))
                        .map(reference)
                        .toList(),
                labels.map(reference),
                mask.map(reference));
    }

    private static boolean holdsOnlyMarks(Item item) {
        return item.numbers().blocks().stream()
                .allMatch(block -> IntStream.range(0, block.length).allMatch(i -> block[i] == 0 || block[i] == 1));
    }
}
