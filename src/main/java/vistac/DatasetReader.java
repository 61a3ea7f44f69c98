package vistac;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import vistac.array.Matrix;
import vistac.error.InputException;
import vistac.io.DataFiles;
import vistac.io.Item;
import vistac.io.Reference;

/**
 * Reads samples from files. A reference is {@code FILE} or {@code FILE:NAME}, where NAME is an array in an {@code .npz}
 * or {@code .mat} file, a MATLAB cell such as {@code X{2}}, or a CSV column. See docs/inputs.md.
 */
public final class DatasetReader {
    /** The reference for a view that no sample has. */
    public static final String NONE = "none";

    private @Nullable String labels;
    private @Nullable String mask;
    private boolean transposed;
    private List<Integer> widths = List.of();

    /** The true classes, for scoring. */
    public DatasetReader labels(@Nullable String reference) {
        labels = reference;
        return this;
    }

    /** A matrix of samples × views, with 1 where a sample has the view and 0 where it lacks it. */
    public DatasetReader mask(@Nullable String reference) {
        mask = reference;
        return this;
    }

    /** Says that every view has its samples in columns. Otherwise the shapes decide. */
    public DatasetReader transposed(boolean samplesInColumns) {
        transposed = samplesInColumns;
        return this;
    }

    /** The widths that a model expects, which settle which way round a matrix lies. */
    public DatasetReader widths(List<Integer> expected) {
        widths = List.copyOf(expected);
        return this;
    }

    /** The references of the views that one reference stands for: several, for a MATLAB cell array. */
    public static List<String> viewsIn(String text) {
        try (DataFiles files = new DataFiles()) {
            Reference reference = Reference.parse(text);
            List<Item> cells = files.find(reference).cells();
            return cells.isEmpty()
                    ? List.of(text)
                    : cells.stream()
                            .map(cell -> reference.file() + ":" + cell.name())
                            .toList();
        }
    }

    public Dataset read(String... views) {
        return read(List.of(views));
    }

    public Dataset read(List<String> views) {
        try (DataFiles files = new DataFiles()) {
            return new Reading(files).dataset(views);
        }
    }

    /** The samples under each mask that a reference holds: one matrix, or a MATLAB cell array of them. */
    public List<Samples> readMasks(String reference, Samples samples) {
        try (DataFiles files = new DataFiles()) {
            Reading reading = new Reading(files);
            return viewsIn(reference).stream()
                    .map(one -> samples.withMask(
                            reading.presence(one, reading.find(one).numbers(), samples)))
                    .toList();
        }
    }

    /** Lists of labels for the same samples. */
    public List<Labels> readLabels(List<String> references) {
        try (DataFiles files = new DataFiles()) {
            return new Reading(files).labelLists(references);
        }
    }

    /** Labels for a known number of samples. */
    public Labels readLabels(String reference, int samples) {
        try (DataFiles files = new DataFiles()) {
            List<String> words = new Reading(files).words(reference, samples);
            requireOnePerSample(reference, words, samples);
            return new Labels(words);
        }
    }

    private static void requireOnePerSample(String reference, List<String> words, int samples) {
        if (words.size() != samples || words.stream().allMatch(String::isEmpty)) {
            throw new InputException(reference + " has "
                    + words.stream().filter(word -> !word.isEmpty()).count() + " labels in " + words.size()
                    + " rows, but there are " + samples + " samples"
                    + (words.size() == samples + 1 ? "; if its first line is a header, make that a word" : ""));
        }
    }

    /** The state of one call. */
    private final class Reading {
        private final DataFiles files;
        private final Set<Path> paths = new LinkedHashSet<>();
        private final List<String> notes = new ArrayList<>();
        private final Map<String, Item> items = new LinkedHashMap<>(); // by source

        Reading(DataFiles files) {
            this.files = files;
        }

        Dataset dataset(List<String> references) {
            if (labels != null) {
                find(labels).keepFromFeatures();
            }
            List<Optional<Orientation.Stored>> slots =
                    references.stream().flatMap(this::views).toList();
            List<Orientation.Stored> given =
                    slots.stream().flatMap(Optional::stream).toList();
            if (given.isEmpty()) {
                throw new InputException("no view was given");
            }
            List<String> words =
                    labels == null ? null : words(labels, given.get(0).values().rows());
            Matrix marks = mask == null ? null : find(mask).numbers();
            Set<Integer> hints = words != null
                    ? Set.of(words.size())
                    : marks != null ? new HashSet<>(List.of(marks.rows(), marks.columns())) : Set.of();
            OptionalInt count = Orientation.sampleCount(given, hints);
            requireSameIds();

            List<View> views = new ArrayList<>();
            for (Optional<Orientation.Stored> slot : slots) {
                views.add(
                        slot.map(stored -> orient(stored, views.size(), count)).orElseGet(View::none));
            }
            int fewest = views.stream()
                    .filter(view -> !view.isNone())
                    .mapToInt(View::rows)
                    .reduce(words == null ? Integer.MAX_VALUE : words.size(), Math::min);
            Samples samples = Samples.of(views.stream()
                    .map(view -> view.withoutEmptyRowsFrom(fewest))
                    .toList());
            if (marks != null) {
                samples = samples.withMask(presence(Objects.requireNonNull(mask), marks, samples));
            }
            if (words != null) {
                requireOnePerSample(Objects.requireNonNull(labels), words, samples.size());
            }
            items.values().forEach(item -> notes.addAll(item.notes()));
            return new Dataset(
                    samples, Optional.ofNullable(words).map(Labels::new), List.copyOf(paths), List.copyOf(notes));
        }

        /** Each list's own length may be off by a header or by blank lines, so the count that suits them all is taken. */
        List<Labels> labelLists(List<String> references) {
            List<Integer> lengths = references.stream()
                    .map(text -> words(text, Integer.MAX_VALUE).size())
                    .toList();
            int count = lengths.stream()
                    .filter(length -> references.stream()
                            .allMatch(text -> words(text, length).size() == length))
                    .findFirst()
                    .orElse(lengths.get(0));
            references.forEach(text -> requireOnePerSample(text, words(text, count), count));
            requireSameIds();
            return references.stream()
                    .map(text -> new Labels(words(text, count)))
                    .toList();
        }

        private Item find(String text) {
            Reference reference = Reference.parse(text);
            paths.add(reference.file());
            return items.computeIfAbsent(text, unused -> files.find(reference));
        }

        /** A cell array with no index stands for all its views. */
        private Stream<Optional<Orientation.Stored>> views(String text) {
            if (text.equals(NONE)) {
                return Stream.of(Optional.empty());
            }
            Item item = find(text);
            Reference reference = Reference.parse(text);
            if (item.cells().isEmpty()) {
                String name = reference.name() != null
                        ? item.name()
                        : String.valueOf(reference.file().getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
                return Stream.of(
                        Optional.of(new Orientation.Stored(name, text, item, item.numbers(), name.endsWith("}"))));
            }
            return item.cells().stream()
                    .map(cell -> Optional.of(new Orientation.Stored(
                            cell.name(), reference.file() + ":" + cell.name(), cell, cell.numbers(), true)));
        }

        /** Some files repeat the labels in a cell per view. */
        private List<String> words(String text, int expected) {
            Item item = find(text);
            List<List<String>> copies = item.cells().stream()
                    .map(cell -> cell.words(expected))
                    .distinct()
                    .toList();
            return copies.size() == 1 ? copies.get(0) : item.words(expected);
        }

        private View orient(Orientation.Stored stored, int index, OptionalInt count) {
            Matrix values = stored.values();
            boolean inColumns = index < widths.size()
                    ? stored.item().mayBeTransposed()
                            && values.columns() != widths.get(index)
                            && values.rows() == widths.get(index)
                    : count.isPresent() && values.rows() != count.getAsInt();
            if (inColumns && !transposed) {
                notes.add(stored.source() + " is " + values.rows() + " x " + values.columns()
                        + ", so its columns were taken as the samples");
            }
            return transposed || inColumns
                    ? new View(stored.name(), stored.source(), values.transposed(), List.of())
                    : new View(
                            stored.name(),
                            stored.source(),
                            values,
                            stored.item().columnNames());
        }

        private boolean[][] presence(String reference, Matrix stored, Samples samples) {
            Matrix marks = stored.rows() != samples.size() && stored.columns() == samples.size()
                    ? stored.transposed()
                    : new View(reference, reference, stored, find(reference).columnNames())
                            .inOrderOf(samples.views().stream().map(View::name).toList())
                            .values();
            boolean[][] present = new boolean[marks.rows()][marks.columns()];
            for (int row = 0; row < marks.rows(); row++) {
                for (int view = 0; view < marks.columns(); view++) {
                    float mark = marks.get(row, view);
                    if (mark != 0 && mark != 1) {
                        throw new InputException(reference + ": row " + (row + 1) + ", column " + (view + 1) + " is "
                                + mark + "; a mask holds only 0 and 1");
                    }
                    present[row][view] = mark == 1;
                }
            }
            return present;
        }

        /** Rows are matched by position, which is wrong if the files' own ids say otherwise. */
        private void requireSameIds() {
            List<Map.Entry<String, Item>> identified = items.entrySet().stream()
                    .filter(entry -> !entry.getValue().ids().isEmpty())
                    .toList();
            for (Map.Entry<String, Item> other : identified) {
                List<String> expected = identified.get(0).getValue().ids();
                List<String> ids = other.getValue().ids();
                int row = Arrays.mismatch(expected.toArray(), ids.toArray());
                if (row >= 0 && row < Math.min(expected.size(), ids.size())) {
                    throw new InputException(
                            "row " + (row + 1) + " has the id " + expected.get(row) + " in "
                                    + identified.get(0).getKey() + " but " + ids.get(row) + " in " + other.getKey()
                                    + "; give the files the same samples in the same order, with empty cells for an absent view");
                }
            }
        }
    }
}
