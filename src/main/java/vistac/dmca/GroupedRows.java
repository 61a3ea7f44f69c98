package vistac.dmca;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import vistac.array.Matrix;

/**
 * One view's training rows, group by group. Both views number the groups alike, and a group may be empty in one.
 *
 * @param rows the matrix's rows that take part, by group; a row's place in this list is its position
 * @param starts group g has the positions from starts[g] up to starts[g + 1]
 */
@SuppressWarnings("ArrayRecordComponent")
public record GroupedRows(Matrix values, int[] rows, int[] starts) {
    /**
     * Orders the rows by group and then by their values, so that no result depends on their order in the file.
     *
     * @param groupOf each row's group, or −1 to leave the row out
     */
    public static GroupedRows of(Matrix values, int[] groupOf, int groups) {
        Comparator<Integer> byValues = (i, j) -> Arrays.compare(
                values.blockOf(i),
                values.offsetOf(i),
                values.offsetOf(i) + values.columns(),
                values.blockOf(j),
                values.offsetOf(j),
                values.offsetOf(j) + values.columns());
        int[] rows = IntStream.range(0, groupOf.length)
                .filter(row -> groupOf[row] >= 0)
                .boxed()
                .sorted(Comparator.<Integer>comparingInt(row -> groupOf[row]).thenComparing(byValues))
                .mapToInt(Integer::intValue)
                .toArray();
        int[] starts = new int[groups + 1];
        Arrays.stream(rows).forEach(row -> starts[groupOf[row] + 1]++);
        for (int group = 0; group < groups; group++) {
            starts[group + 1] += starts[group];
        }
        return new GroupedRows(values, rows, starts);
    }

    /** The groups that have rows in every view. */
    public static int[] sharedGroups(List<GroupedRows> views) {
        return IntStream.range(0, views.get(0).groups())
                .filter(group -> views.stream().allMatch(view -> view.size(group) > 0))
                .toArray();
    }

    public int groups() {
        return starts.length - 1;
    }

    public int size(int group) {
        return starts[group + 1] - starts[group];
    }

    /** The group at each position. */
    int[] groupOfPositions() {
        int[] groupOf = new int[rows.length];
        for (int group = 0; group < groups(); group++) {
            Arrays.fill(groupOf, starts[group], starts[group + 1], group);
        }
        return groupOf;
    }
}
