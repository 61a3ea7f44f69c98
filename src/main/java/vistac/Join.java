package vistac;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vistac.error.InputException;
import vistac.io.Ids;

/** Matches the rows of several files by their ids. Samples come in the first view's order, and then as later views add them. */
final class Join {
    /** The rows of one file. */
    record Table(String source, int rows, Ids ids) {}

    /** Among the rows of a file, the place of a sample that it lacks. */
    static final int ABSENT = -1;

    private final List<Table> named; // those whose ids are to be trusted
    private final boolean needed;
    private final UnaryOperator<String> key;
    private final Map<String, String> samples = new LinkedHashMap<>(); // by key, the id as first spelled
    private final List<Table> views;

    /** The others are labels and masks, which add no sample. */
    Join(List<Table> views, List<Table> others) {
        this.views = views;
        List<Table> all = Stream.concat(views.stream(), others.stream())
                .filter(table -> !table.ids.names().isEmpty())
                .toList();
        named = all.stream()
                .filter(table -> !table.ids.positional() || indexes(table, all))
                .toList();
        boolean caseMatters =
                named.stream().anyMatch(table -> distinct(table, Join::folded) < distinct(table, id -> id));
        key = caseMatters ? id -> id : Join::folded;
        boolean agree = named.stream().map(this::keys).distinct().count() <= 1
                || named.stream().allMatch(table -> table.ids.count() && table.rows == named.get(0).rows);
        needed = !agree;
        if (needed) {
            named.forEach(this::requireUsableIds);
            views.forEach(this::add);
        }
    }

    /** A mere count of rows is an id only where another file's ids point into it, as after pandas has dropped some rows. */
    private static boolean indexes(Table counted, List<Table> all) {
        Set<String> own = new HashSet<>(counted.ids.names());
        return all.stream().anyMatch(other -> !other.ids.count() && own.containsAll(other.ids.names()));
    }

    private static String folded(String id) {
        return id.toLowerCase(Locale.ROOT);
    }

    private static long distinct(Table table, UnaryOperator<String> key) {
        return table.ids.names().stream().map(key).distinct().count();
    }

    private List<String> keys(Table table) {
        return table.ids.names().stream().map(key).toList();
    }

    private void requireUsableIds(Table table) {
        Set<String> seen = new HashSet<>();
        for (String id : table.ids.names()) {
            if (id.isEmpty() || !seen.add(key.apply(id))) {
                throw new InputException("the files' ids differ, so rows are joined by id, but " + table.source
                        + (id.isEmpty() ? " has a row with no id" : " has the id " + id + " twice"));
            }
        }
    }

    private void add(Table view) {
        if (!named.contains(view)) {
            throw new InputException(
                    named.stream().map(Table::source).collect(Collectors.joining(" and ")) + " have different ids, and "
                            + view.source + " has none to be joined by; give it a column named id");
        }
        view.ids.names().forEach(id -> samples.putIfAbsent(key.apply(id), id));
    }

    /** Whether any rows must move. If not, they go by position. */
    boolean needed() {
        return needed;
    }

    /** Each sample's id, or none. */
    List<String> ids() {
        return needed
                ? List.copyOf(samples.values())
                : views.stream()
                        .filter(named::contains)
                        .findFirst()
                        .map(view -> view.ids.names())
                        .orElse(List.of());
    }

    boolean hasIds(Table table) {
        return named.contains(table);
    }

    /** For each sample, its row in a file that has ids, or {@link #ABSENT}. */
    int[] rowsIn(Table table) {
        Map<String, Integer> rows = new HashMap<>();
        keys(table).forEach(id -> rows.put(id, rows.size()));
        Table other = named.get(named.get(0).equals(table) ? 1 : 0);
        if (named.stream()
                .filter(each -> !each.equals(table))
                .allMatch(each -> keys(each).stream().noneMatch(rows::containsKey))) {
            throw new InputException(table.source + " and " + other.source + " share no id (they begin with "
                    + table.ids.names().get(0) + " and " + other.ids.names().get(0)
                    + "); make the ids agree, or remove them to match rows by position");
        }
        return samples.keySet().stream()
                .mapToInt(id -> rows.getOrDefault(id, ABSENT))
                .toArray();
    }

    /** Whether every view has the samples' order, so that a list with no ids can only be meant in that order. */
    boolean keepsOrder() {
        return views.stream().allMatch(view -> {
                    int[] rows = Arrays.stream(rowsIn(view))
                            .filter(row -> row != ABSENT)
                            .toArray();
                    return IntStream.range(0, rows.length).allMatch(i -> rows[i] == i);
                })
                && views.get(0).rows == samples.size();
    }
}
