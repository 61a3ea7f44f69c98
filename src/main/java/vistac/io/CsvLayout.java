package vistac.io;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vistac.error.InputException;
import vistac.io.CsvLines.Line;

/**
 * Where a table's data starts and what its columns are, judged from its opening lines.
 *
 * @param header the column names, or none
 * @param opening the first data lines
 */
record CsvLayout(int width, List<String> header, List<Line> opening, boolean decimalComma) {
    /** What a column is for. */
    enum Role {
        FEATURE,
        ID,
        LABEL,
        TEXT,
        EMPTY
    }

    private static final Pattern ID_NAME = Pattern.compile(
            "(.*[_ .-])?id|idx|index|row|sample|name|file(name)?|path|unnamed: 0", Pattern.CASE_INSENSITIVE);
    private static final Pattern LABEL_NAME = Pattern.compile(
            "(labels?|class(es)?|category|cluster|group|object|target|truth|gt)([_ .-]?id)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern LIKE_A_NUMBER =
            Pattern.compile("\\P{L}{0,3}\\p{Nd}[\\p{Nd}\\p{Z}.,']{0,40}[^\\p{L}\\p{Nd}]?\\p{L}{0,3}");
    private static final int LEAST_COUNTED_ROWS = 5;
    private static final int LEAST_EVEN_NAMES = 4;

    static CsvLayout of(CsvLines lines) throws IOException {
        List<Line> sample = lines.sample();
        if (sample.isEmpty()) {
            throw new InputException("it is empty");
        }
        if (sample.stream().flatMap(line -> line.cells().stream()).anyMatch(cell -> cell.indexOf(0) >= 0)) {
            throw new InputException("it is not a .npy, .npz, MATLAB or HDF5 file, nor a table in UTF-8");
        }
        int width =
                sample.stream().mapToInt(line -> line.cells().size()).sorted().toArray()[sample.size() / 2];
        int start = dataStart(sample, width);
        List<String> header =
                start > 0 && sample.get(start - 1).cells().size() == width && !isTitle(sample.get(start - 1), width)
                        ? sample.get(start - 1).cells()
                        : List.of();
        List<Line> opening = sample.subList(start, sample.size());
        if (opening.isEmpty()) {
            throw new InputException("it has no rows of data");
        }
        boolean decimalComma = lines.separator() != ','
                && cells(opening).anyMatch(cell -> cell.contains(",") && CsvCell.isNumber(cell));
        return new CsvLayout(width, header, opening, decimalComma);
    }

    /** The position after the last title or header among the lines that come before any data. */
    private static int dataStart(List<Line> sample, int width) {
        int start = 0;
        boolean headed = false;
        // One column of words with a separator after each looks like nothing but titles.
        boolean hasTitles = sample.stream().anyMatch(line -> !line.isEmpty() && !isTitle(line, width));
        for (int i = 0; i < sample.size(); i++) {
            Line line = sample.get(i);
            List<Line> below = sample.subList(i + 1, sample.size());
            if (!headed && hasTitles && isTitle(line, width)) {
                start = i + 1;
            } else if (line.cells().size() == width
                    && (namesNumbers(line, below, headed) || (!headed && countsColumns(line, below)))) {
                start = i + 1;
                headed = true;
            } else if (!line.isEmpty()) {
                break;
            }
        }
        return start;
    }

    private static boolean isTitle(Line line, int width) {
        List<String> cells = line.cells();
        return width > 1
                && CsvCell.isText(cells.get(0))
                && (cells.size() != width || cells.stream().skip(1).allMatch(String::isEmpty));
    }

    /** Whether the line has words where the lines below have numbers, or calls a column an id or a label. */
    private static boolean namesNumbers(Line line, List<Line> below, boolean headed) {
        List<String> cells = line.cells();
        long numbers = cells.stream().filter(CsvCell::isNumber).count();
        long names = IntStream.range(0, cells.size())
                .filter(j -> CsvCell.isText(cells.get(j))
                        && column(below, j).noneMatch(cells.get(j)::equals)
                        && !isTextColumn(below, j)
                        && column(below, j).anyMatch(CsvCell::isNumber))
                .count();
        boolean known = IntStream.range(0, cells.size())
                .anyMatch(j -> (isIdName(cells.get(j)) || isLabelName(cells.get(j)))
                        && column(below, j).noneMatch(cells.get(j)::equals));
        return names > numbers || (known && !headed);
    }

    /** pandas names columns 0, 1, 2, …, and starts again at 0 for a joined label column. Spectra have evenly spaced names. */
    private static boolean countsColumns(Line line, List<Line> below) {
        List<String> names = line.cells().stream().dropWhile(String::isEmpty).toList();
        int last = names.size() - 1;
        boolean counts =
                last >= 0 && isCounter(last > 2 && names.get(last).equals("0") ? names.subList(0, last) : names);
        boolean indexed = names.size() == line.cells().size() - 1
                && isCounter(column(below, 0).toList());
        boolean unlikeTheData =
                last > 2 || (last > 0 && cells(below).anyMatch(cell -> cell.contains(".") || cell.contains(",")));
        return (counts && (indexed || unlikeTheData))
                || (risesEvenly(names) && below.stream().noneMatch(other -> risesEvenly(other.cells())));
    }

    private static boolean risesEvenly(List<String> cells) {
        if (cells.size() < LEAST_EVEN_NAMES || !cells.stream().allMatch(CsvCell::isNumber)) {
            return false;
        }
        double[] values = cells.stream()
                .mapToDouble(cell -> CsvCell.number(cell, cell.contains(",")))
                .toArray();
        double step = values[1] - values[0];
        return step > 0
                && IntStream.range(1, values.length)
                        .allMatch(j -> Math.abs(values[j] - values[j - 1] - step) < 1e-6 * step);
    }

    /** Whether the cells are 0, 1, 2, … or 1, 2, 3, …. */
    static boolean isCounter(List<String> cells) {
        int first = !cells.isEmpty() && cells.get(0).equals("1") ? 1 : 0;
        return IntStream.range(0, cells.size()).allMatch(i -> cells.get(i).equals(Integer.toString(first + i)));
    }

    Role role(int j) {
        String name = header.isEmpty() ? "#" : header.get(j);
        boolean loneY = name.equalsIgnoreCase("y") && header.stream().noneMatch("x"::equalsIgnoreCase);
        if (column(opening, j).anyMatch(CsvCell::isFraction) && !name.isEmpty()) {
            return isTextColumn(opening, j)
                    ? Role.TEXT
                    : Role.FEATURE; // a measurement, even if it is named "index" or "Y"
        }
        if (isLabelName(name) || loneY || (j > 0 && name.equals("0") && header.indexOf("0") < j)) {
            return Role.LABEL;
        }
        boolean counts = width > 1
                && opening.size() >= LEAST_COUNTED_ROWS
                && isCounter(column(opening, j).toList());
        if (isIdName(name) || (j == 0 && (name.isEmpty() || counts))) {
            return Role.ID;
        }
        if (isTextColumn(opening, j)) {
            return j == 0 && width > 1 && column(opening, j).distinct().count() == opening.size() ? Role.ID : Role.TEXT;
        }
        // A separator at the end of every line makes a last column with nothing in it.
        return j == width - 1
                        && j > 0
                        && (header.isEmpty() || name.isEmpty())
                        && column(opening, j).allMatch(String::isEmpty)
                ? Role.EMPTY
                : Role.FEATURE;
    }

    /** The column's name in the header, or else its position, as in {@code #3}. */
    String name(int j) {
        return header.isEmpty() || header.get(j).isEmpty() || header.indexOf(header.get(j)) < j
                ? "#" + (j + 1)
                : header.get(j);
    }

    /** Whether the column has a name that a program gives to the count of rows that it adds, or none. */
    boolean isNamedLikeACount(int j) {
        return name(j).matches("(?i)#\\d+|idx|index|row|unnamed: 0");
    }

    private static boolean isIdName(String name) {
        return ID_NAME.matcher(name).matches();
    }

    private static boolean isLabelName(String name) {
        return LABEL_NAME.matcher(name).matches();
    }

    /** A column of numbers in a form that cannot be read, such as "12 mm", is an error and not text. */
    private static boolean isTextColumn(List<Line> lines, int j) {
        long filled = column(lines, j).filter(cell -> !CsvCell.isMissing(cell)).count();
        long words = column(lines, j)
                .filter(CsvCell::isText)
                .filter(LIKE_A_NUMBER.asMatchPredicate().negate())
                .count();
        return 2 * words > filled;
    }

    private static Stream<String> column(List<Line> lines, int j) {
        return lines.stream()
                .filter(line -> j < line.cells().size())
                .map(line -> line.cells().get(j));
    }

    private static Stream<String> cells(List<Line> lines) {
        return lines.stream().flatMap(line -> line.cells().stream());
    }
}
