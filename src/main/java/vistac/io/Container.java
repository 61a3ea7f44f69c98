package vistac.io;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An open data file. */
interface Container extends Closeable {
    /** All that a name can select. */
    List<Item> items();

    /** What the file stands for when no name is given, if that is plain. */
    default Optional<Item> whole() {
        return items().size() == 1 ? Optional.of(items().get(0)) : Optional.empty();
    }

    /** The items with this name or, failing that, with this name in other letter case. */
    default List<Item> find(String name) {
        List<Item> all = items().stream()
                .flatMap(item -> Stream.concat(Stream.of(item), item.cells().stream()))
                .toList();
        List<Item> exact = all.stream().filter(item -> item.name().equals(name)).toList();
        return exact.isEmpty()
                ? all.stream()
                        .filter(item -> item.name().equalsIgnoreCase(name))
                        .toList()
                : exact;
    }

    @Override
    default void close() throws IOException {}
}
