package vistac;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vistac.dmca.Dmca;

/**
 * The groups of two views under one numbering.
 *
 * @param names in an order that does not depend on the rows'
 * @param groupOf per view, each row's group, or −1 for a row that takes no part
 */
record Grouping(List<String> names, List<int[]> groupOf, List<String> notes) {
    private static final int MOST_NAMED = 8;

    /** Each sample is a group of its own, named by its row. */
    static Grouping ofPairs(Samples samples) {
        List<String> names = IntStream.rangeClosed(1, samples.size())
                .mapToObj(Integer::toString)
                .toList();
        List<int[]> groupOf = IntStream.range(0, Dmca.VIEWS)
                .mapToObj(view -> IntStream.range(0, samples.size())
                        .map(row -> samples.has(row, view) ? row : -1)
                        .toArray())
                .toList();
        return new Grouping(names, groupOf, List.of());
    }

    static Grouping of(List<GroupedView> views) {
        List<String> first = namesOfPresentRows(views.get(0));
        List<List<String>> perRow = List.of(first, spelledAs(first, namesOfPresentRows(views.get(1))));
        List<String> names = perRow.stream()
                .flatMap(List::stream)
                .filter(name -> !name.isEmpty())
                .distinct()
                .sorted(Grouping::shortNumbersFirst)
                .toList();
        Map<String, Integer> numbers =
                IntStream.range(0, names.size()).boxed().collect(Collectors.toMap(names::get, number -> number));
        List<String> notes = new ArrayList<>();
        for (int view = 0; view < Dmca.VIEWS; view++) {
            describe(views.get(view), view, perRow, notes);
        }
        return new Grouping(
                names,
                perRow.stream()
                        .map(rows -> rows.stream()
                                .mapToInt(name -> numbers.getOrDefault(name, -1))
                                .toArray())
                        .toList(),
                notes);
    }

    private static List<String> namesOfPresentRows(GroupedView view) {
        return IntStream.range(0, view.samples().size())
                .mapToObj(row ->
                        view.samples().has(row, 0) ? view.groups().names().get(row) : "")
                .toList();
    }

    /** Respells a name that matches a model name apart from letter case, where neither list tells names apart by case. */
    static List<String> spelledAs(List<String> model, List<String> names) {
        Map<String, List<String>> known = byLowerCase(model);
        Map<String, List<String>> own = byLowerCase(names);
        Map<String, String> spelling = new HashMap<>();
        own.forEach((lower, spellings) -> {
            List<String> theirs = known.getOrDefault(lower, List.of());
            if (spellings.size() == 1 && theirs.size() == 1) {
                spelling.put(spellings.get(0), theirs.get(0));
            }
        });
        return names.stream().map(name -> spelling.getOrDefault(name, name)).toList();
    }

    private static Map<String, List<String>> byLowerCase(List<String> names) {
        return names.stream().distinct().collect(Collectors.groupingBy(name -> name.toLowerCase(Locale.ROOT)));
    }

    /** Puts 9 before 10. */
    private static int shortNumbersFirst(String a, String b) {
        ToIntFunction<String> digits =
                name -> name.chars().allMatch(Character::isDigit) ? name.length() : Integer.MAX_VALUE;
        return Comparator.comparingInt(digits)
                .thenComparing(Comparator.naturalOrder())
                .compare(a, b);
    }

    private static void describe(GroupedView given, int view, List<List<String>> perRow, List<String> notes) {
        String name = "view " + (view + 1);
        Map<String, Long> sizes = perRow.get(view).stream()
                .filter(group -> !group.isEmpty())
                .collect(Collectors.groupingBy(group -> group, Collectors.counting()));
        Set<String> others = new HashSet<>(perRow.get(1 - view));
        list(
                sizes.keySet().stream().filter(group -> !others.contains(group)),
                "only " + name + " has these groups, which are not paired but can be recognised there",
                notes);
        list(
                sizes.keySet().stream().filter(group -> Objects.equals(sizes.get(group), 1L)),
                "these groups have one row in " + name,
                notes);
        long ungrouped = Arrays.stream(given.samples().rowsWith(0))
                .filter(row -> perRow.get(view).get(row).isEmpty())
                .count();
        if (ungrouped > 0) {
            notes.add(ungrouped + " rows of " + name + " have no group, and were left out");
        }
    }

    private static void list(Stream<String> groups, String what, List<String> notes) {
        List<String> all = groups.sorted(Grouping::shortNumbersFirst).toList();
        if (!all.isEmpty()) {
            notes.add(what + ": " + String.join(", ", all.subList(0, Math.min(MOST_NAMED, all.size())))
                    + (all.size() > MOST_NAMED ? " and " + (all.size() - MOST_NAMED) + " more" : ""));
        }
    }
}
