package vistac.io;

import java.util.List;

/**
 * What a table calls its rows.
 *
 * @param positional whether they only count the rows, as the index that pandas or R adds does
 */
public record Ids(List<String> names, boolean positional) {
    public static final Ids NONE = new Ids(List.of(), true);

    public boolean count() {
        return CsvLayout.isCounter(names);
    }
}
