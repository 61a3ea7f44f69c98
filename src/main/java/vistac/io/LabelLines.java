package vistac.io;

import java.util.Collections;
import java.util.List;
import vistac.error.InputException;

/**
 * Fits a column of words to a known number of samples. Alone in its file, a header looks like a label, and a blank line may
 * be an unknown label or mere spacing. Only the count tells them apart.
 */
final class LabelLines {
    private static final int MOST_LINES_ABOVE = 4;

    private LabelLines() {}

    /**
     * The labels, or the filled lines if nothing fits.
     *
     * @param filled the words on the lines that are not blank
     * @param all the same with "" for each blank line
     * @param headed whether a header was already found above them
     */
    static List<String> fit(List<String> filled, List<String> all, boolean headed, int expected) {
        int extra = filled.size() - expected;
        if (extra > 0) {
            return !headed && extra <= MOST_LINES_ABOVE && areHeadings(filled, extra)
                    ? filled.subList(extra, filled.size())
                    : filled;
        }
        boolean fitsBelowHeader = !headed && areHeadings(all, 1) && holds(all.subList(1, all.size()), expected);
        if (fitsBelowHeader && (extra == 0 || holds(all, expected)) && all.size() > filled.size()) {
            throw new InputException("\"" + all.get(0) + "\" may be a header or a label, because line "
                    + (all.indexOf("") + 1) + " is blank; remove that line, or head the column \"label\"");
        }
        if (extra < 0 && fitsBelowHeader) {
            return all.subList(1, expected + 1);
        }
        return extra < 0 && holds(all, expected) ? all.subList(0, expected) : filled;
    }

    /** Whether the first lines are words that never recur, with any gaps between them. */
    private static boolean areHeadings(List<String> words, int count) {
        return words.subList(0, count).stream()
                        .allMatch(word ->
                                word.isEmpty() || (CsvCell.isText(word) && Collections.frequency(words, word) == 1))
                && !words.get(count - 1).isEmpty();
    }

    /** Whether there are so many lines, with only blank ones after them. */
    private static boolean holds(List<String> lines, int count) {
        return lines.size() >= count
                && lines.subList(count, lines.size()).stream().allMatch(String::isEmpty);
    }
}
