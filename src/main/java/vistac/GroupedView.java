package vistac;

import vistac.error.InputException;

/**
 * One view's rows, each with its group: the object or material that it shows. Rows of two such views need not be paired.
 * A row that is absent, or whose group is empty, takes no part.
 *
 * @param samples with just this view
 */
public record GroupedView(Samples samples, Labels groups) {
    public GroupedView {
        if (samples.views().size() != 1 || samples.size() != groups.names().size()) {
            throw new InputException(
                    samples.views().size() != 1
                            ? samples.views().get(0).source() + " is one of "
                                    + samples.views().size()
                                    + " views, where one is needed; choose it, as in 'FILE:X{1}'"
                            : samples.views().get(0).source() + " has " + samples.size() + " rows, but there are "
                                    + groups.names().size() + " groups");
        }
    }

    public static GroupedView of(View view, Labels groups) {
        return new GroupedView(Samples.of(view), groups);
    }
}
