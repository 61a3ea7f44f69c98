package vistac.io;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A text file as lines of cells. Blank lines are skipped, and cells lose the spaces around them.
 *
 * @param separator a space stands for any run of spaces
 */
record CsvLines(Path file, char separator) {
    /** A line's cells, and its number in the file. */
    record Line(long number, CsvCells cells) {
        boolean isEmpty() {
            return cells.allEmpty();
        }
    }

    /** Commas come after tabs and semicolons, beside which they are decimal marks. */
    private static final char[] SEPARATORS = {'\t', ';', '|', ',', ' '};

    private static final int SAMPLE_LINES = 64;

    /** Takes the first separator that cuts most of the opening lines into several cells. */
    static CsvLines of(Path file) throws IOException {
        for (char separator : SEPARATORS) {
            CsvLines lines = new CsvLines(file, separator);
            if (lines.cutsMostLines()) {
                return lines;
            }
        }
        return new CsvLines(file, ',');
    }

    private boolean cutsMostLines() throws IOException {
        try {
            List<Line> sample = sample();
            return 2
                            * sample.stream()
                                    .filter(line -> line.cells.size() > 1
                                            && (separator != ' '
                                                    || line.cells.stream().noneMatch(CsvCell::isText)))
                                    .count()
                    > sample.size();
        } catch (CsvParseException quoteBeforeAnotherSeparator) {
            return false;
        }
    }

    List<Line> sample() throws IOException {
        try (Stream<Line> lines = stream()) {
            return lines.limit(SAMPLE_LINES).toList();
        }
    }

    /** The caller closes it. */
    Stream<Line> stream() throws IOException {
        return stream(false);
    }

    /** The caller closes it. A blank line has one empty cell. */
    Stream<Line> stream(boolean withBlankLines) throws IOException {
        return CsvReader.builder()
                .skipEmptyLines(!withBlankLines)
                .fieldSeparator(separator == ' ' ? '\t' : separator)
                .allowUnclosedQuote(false)
                .detectBomHeader(true)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .build(new CsvCells.Collector(separator == ' '), file)
                .stream()
                .dropWhile(line -> line.number() == 1 && line.cells().get(0).startsWith("sep=")); // Excel's hint
    }
}
