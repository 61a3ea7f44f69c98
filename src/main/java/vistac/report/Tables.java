package vistac.report;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import vistac.Predictions;
import vistac.Samples;

/** The CSV files of a run. They are the same in every locale. */
final class Tables {
    private static final int CONFIDENCE_DECIMALS = 5;

    private Tables() {}

    static void writeLabels(Predictions predictions, OutputStream out) throws IOException {
        CsvWriter csv = writer(out).writeRecord("row", "cluster", "confidence");
        for (int row = 0; row < predictions.samples().size(); row++) {
            boolean placed = predictions.cluster(row) != Predictions.NONE;
            csv.writeRecord(
                    Integer.toString(row + 1),
                    placed ? Integer.toString(predictions.cluster(row)) : "",
                    placed ? decimal(predictions.confidence(row)) : "");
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

    private static String decimal(double value) {
        return BigDecimal.valueOf(Math.round(value * Math.pow(10, CONFIDENCE_DECIMALS)), CONFIDENCE_DECIMALS)
                .toPlainString();
    }

    private static CsvWriter writer(OutputStream out) {
        return CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
    }
}
