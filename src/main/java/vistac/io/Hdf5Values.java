package vistac.io;

import io.jhdf.api.Dataset;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.object.datatype.EnumDataType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vistac.error.InputException;

/** A data set's values in the order of storage. They are read a slab at a time, so that no second copy is held. */
final class Hdf5Values {
    private static final int SLAB_VALUES = 1 << 20;

    private final Iterator<Object> runs; // arrays along the last axis
    private Object run = new int[0];
    private int length;
    private int next;

    Hdf5Values(Dataset data) {
        if (data.isEmpty()) {
            throw new InputException("no values were written to it");
        }
        int[] sizes = data.getDimensions();
        if (data.getSize() <= SLAB_VALUES) {
            runs = List.of(data.isScalar() ? new Object[] {data.getData()} : data.getDataFlat())
                    .iterator();
            return;
        }
        int chunk = data instanceof ChunkedDataset chunked ? chunked.getChunkDimensions()[0] : 1;
        int height = (int) Math.max(1, SLAB_VALUES / (data.getSize() / sizes[0]) / chunk) * chunk;
        runs = IntStream.iterate(0, top -> top < sizes[0], top -> top + height)
                .boxed()
                .flatMap(top -> {
                    long[] corner = new long[sizes.length];
                    int[] slab = sizes.clone();
                    corner[0] = top;
                    slab[0] = Math.min(height, sizes[0] - top);
                    return innermost(data.getData(corner, slab), sizes.length);
                })
                .iterator();
    }

    private static Stream<Object> innermost(Object array, int axes) {
        return axes == 1
                ? Stream.of(array)
                : Arrays.stream((Object[]) array).flatMap(part -> innermost(part, axes - 1));
    }

    /** h5py stores truth values as an enumeration of FALSE and TRUE. */
    static boolean isText(Dataset data) {
        return data.getJavaType() == String.class
                && !(data.getDataType() instanceof EnumDataType names
                        && names.getEnumMapping().containsValue("TRUE"));
    }

    private int advance() {
        if (next == length) {
            run = runs.next();
            length = Array.getLength(run);
            next = 0;
        }
        return next++;
    }

    double next() {
        int at = advance();
        if (run instanceof double[] doubles) {
            return doubles[at];
        }
        if (run instanceof float[] floats) {
            return floats[at];
        }
        Object value = Array.get(run, at);
        return value instanceof Number number ? number.doubleValue() : CsvCell.number(value.toString(), false);
    }

    String nextWord() {
        int at = advance();
        Object value = Array.get(run, at);
        return value instanceof Double || value instanceof Float
                ? Words.of(((Number) value).doubleValue())
                : value.toString();
    }

    void fill(float[] into) {
        for (int i = 0; i < into.length; i++) {
            into[i] = (float) next();
        }
    }
}
