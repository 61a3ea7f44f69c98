package vistac.io;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An open data file. */
interface Container extends Closeable {
    int MOST_LEVELS = 16;
    int MOST_MATCHES = 1000;

    /** What it holds at the top. */
    List<Item> items();

    /** What the file stands for when no name is given, if that is plain. */
    default Optional<Item> whole() {
        return items().size() == 1 ? Optional.of(items().get(0)) : Optional.empty();
    }

    /** What a user should know about how it was read. */
    default List<String> notes() {
        return List.of();
    }

    /** How a table is laid out, for a person. */
    default Optional<String> layout() {
        return Optional.empty();
    }

    /** The items with this name or, failing that, with this name in other letter case. */
    default List<Item> find(String name) {
        List<Item> onTheWay = new ArrayList<>();
        List<Item> level = items();
        for (int depth = 0; depth < MOST_LEVELS && !level.isEmpty(); depth++) {
            List<Item> leading = level.stream()
                    .filter(item -> name.regionMatches(
                            true, 0, item.name(), 0, item.name().length()))
                    .limit(MOST_MATCHES)
                    .toList();
            onTheWay.addAll(leading);
            level = leading.stream()
                    .filter(item -> item.name().length() < name.length())
                    .flatMap(item -> item.members().stream())
                    .toList();
        }
        List<Item> exact =
                onTheWay.stream().filter(item -> item.name().equals(name)).toList();
        return exact.isEmpty()
                ? onTheWay.stream()
                        .filter(item -> item.name().equalsIgnoreCase(name))
                        .toList()
                : exact;
    }

    @Override
    default void close() throws IOException {}
}
