package vistac;

import java.util.List;
import org.jspecify.annotations.Nullable;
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
            List<Item> cells = DataFiles.guarded(reference.file(), files.find(reference)::cells);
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
            return new Reading(files).dataset(views, labels, mask, new Orientation(transposed, widths));
        }
    }

    /** The samples under each mask that a reference holds: one matrix, or a MATLAB cell array of them. */
    public List<Samples> readMasks(String reference, Samples samples) {
        try (DataFiles files = new DataFiles()) {
            Reading reading = new Reading(files);
            return viewsIn(reference).stream()
                    .map(one -> reading.masked(samples, one))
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
            return new Reading(files).labels(reference, samples);
        }
    }
}
