package vistac.cli;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import vistac.Dataset;
import vistac.DatasetReader;
import vistac.ZeroRows;
import vistac.dmca.Dmca;
import vistac.error.InputException;
import vistac.report.RunRecord;

/** The options that say how views are read. */
final class InputOptions {
    @Option(names = "--mask", paramLabel = "REF", description = "Samples x views, with 0 where a view is absent.")
    private @Nullable String mask;

    @Option(
            names = "--zero-rows",
            paramLabel = "RULE",
            description =
                    "What a row of zeros is: absent, data, or auto (absent in a view of 16 columns or more, if there is no mask). A model remembers it.")
    private @Nullable ZeroRows zeroRows;

    @Option(names = "--transpose", description = "Every view has its samples in columns.")
    private boolean transpose;

    boolean hasMask() {
        return mask != null;
    }

    Dataset read(DatasetReader reader, List<String> views, RunRecord record) {
        record.option("views", views).option("mask", mask).option("transpose", transpose);
        Dataset data = reader.mask(mask).transposed(transpose).read(views);
        return zeroRows == null ? data : data.with(data.samples().withZeroRows(zeroRows));
    }

    /** A data set per view, whose labels are its rows' groups. */
    List<Dataset> readGrouped(List<String> given, List<String> groups, RunRecord record) {
        List<String> views = given.size() == 1 ? DatasetReader.viewsIn(given.get(0)) : given;
        if (views.size() != Dmca.VIEWS || groups.size() != Dmca.VIEWS) {
            throw new InputException(
                    "align takes 2 views and 2 lists of groups, not " + views.size() + " and " + groups.size());
        }
        if (mask != null) {
            throw new InputException(
                    "--mask has no effect with --groups, where rows are not shared; leave a row's group empty to leave it out");
        }
        List<Dataset> data = IntStream.range(0, Dmca.VIEWS)
                .mapToObj(m -> read(new DatasetReader().labels(groups.get(m)), List.of(views.get(m)), record))
                .toList();
        record.option("views", views);
        return data;
    }
}
