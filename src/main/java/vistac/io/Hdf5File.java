package vistac.io;

import io.jhdf.HdfFile;
import java.nio.file.Path;
import java.util.List;

/** An HDF5 file, which is also what MATLAB's {@code save -v7.3} writes. */
final class Hdf5File implements Container {
    private final Path file;
    private final HdfFile contents;
    private final boolean matlab;

    Hdf5File(Path file, boolean matlab) {
        this.file = file;
        this.matlab = matlab;
        contents = new HdfFile(file);
    }

    @Override
    public List<Item> items() {
        return new Hdf5Node(file, contents, matlab, "", contents).members();
    }

    @Override
    public List<Item> find(String name) {
        return Container.super.find(name.replaceFirst("^/", ""));
    }

    @Override
    public void close() {
        contents.close();
    }
}
