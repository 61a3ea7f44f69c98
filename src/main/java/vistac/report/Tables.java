package vistac.report;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import vistac.Alignment;
import vistac.Predictions;
import vistac.Samples;
import vistac.experiment.Results;

/** The CSV files of a run. They are the same in every locale. */
final class Tables {
    private static final int DECIMALS = 5;
    private static final Pattern FORMULA = Pattern.compile("\\s*[-+=@]");
    private static final Pattern SIGNED_NUMBER = Pattern.compile("[-+][\\d.]+([eE]-?\\d+)?");

    private Tables() {}

    static void writeLabels(Predictions predictions, OutputStream out) throws IOException {
        List<String> ids = predictions.samples().ids();
        int columns = ids.isEmpty() ? 4 : 5;
        CsvWriter csv = writer(out)
                .writeRecord(List.of("row", predictions.kind(), "confidence", "novel", "id")
                        .subList(0, columns));
        for (int row = 0; row < predictions.samples().size(); row++) {
            boolean placed = predictions.number(row) != Predictions.NONE;
            csv.writeRecord(List.of(
                            Integer.toString(row + 1),
                            text(predictions.label(row)),
                            placed ? decimal(predictions.confidence(row)) : "",
                            placed ? predictions.isNovel(row) ? "1" : "0" : "",
                            ids.isEmpty() ? "" : text(ids.get(row)))
                    .subList(0, columns));
        }
        csv.flush();
    }

    /** Samples × views, with no header. */
    static void writeMask(Samples samples, OutputStream out) throws IOException {
        CsvWriter csv = writer(out);
        String[] cells = new String[samples.views().size()];
        for (int row = 0; row < samples.size(); row++) {
            for (int view = 0; view < cells.length; view++) {
                cells[view] = samples.has(row, view) ? "1" : "0";
            }
            csv.writeRecord(cells);
        }
        csv.flush();
    }

    static void writePairs(List<Alignment.Pair> pairs, OutputStream out) throws IOException {
        CsvWriter csv = writer(out).writeRecord("group", "row1", "row2", "score");
        for (Alignment.Pair pair : pairs) {
            csv.writeRecord(
                    text(pair.group()),
                    Integer.toString(pair.row1() + 1),
                    Integer.toString(pair.row2() + 1),
                    decimal(pair.score()));
        }
        csv.flush();
    }

    static void writeTrials(Results results, String axis, OutputStream out) throws IOException {
        CsvWriter csv = writer(out).writeRecord("method", axis, "repeat", "score", "value");
        results.trials()
                .forEach((key, scores) -> scores.forEach((score, value) -> csv.writeRecord(
                        text(key.method()),
                        text(key.at()),
                        Integer.toString(key.repeat()),
                        text(score),
                        decimal(value))));
        csv.flush();
    }

    static void writeSummary(Results results, String axis, OutputStream out) throws IOException {
        CsvWriter csv = writer(out).writeRecord("method", axis, "score", "repeats", "mean", "sd");
        for (Results.Cell cell : results.summary()) {
            csv.writeRecord(
                    text(cell.method()),
                    text(cell.at()),
                    text(cell.score()),
                    Integer.toString(cell.repeats()),
                    decimal(cell.mean()),
                    cell.repeats() == 1 ? "" : decimal(cell.deviation()));
        }
        csv.flush();
    }

    /** An apostrophe keeps a spreadsheet from running a name as a formula. */
    private static String text(String name) {
        return FORMULA.matcher(name).lookingAt() && !SIGNED_NUMBER.matcher(name).matches() ? "'" + name : name;
    }

    private static String decimal(double value) {
        return BigDecimal.valueOf(Math.round(value * Math.pow(10, DECIMALS)), DECIMALS)
                .toPlainString();
    }

    private static CsvWriter writer(OutputStream out) {
        return CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
    }
}
