package vistac.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Array;
import us.hebi.matlab.mat.types.Cell;
import us.hebi.matlab.mat.types.Char;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.Source;
import us.hebi.matlab.mat.types.Sources;
import us.hebi.matlab.mat.types.Sparse;
import vistac.array.Matrix;
import vistac.error.InputException;

/** A MATLAB 5 file, as {@code save -v6} and {@code save -v7} write it. */
final class MatlabFile implements Container {
    private final MatFile contents;
    private final List<Item> items = new ArrayList<>();

    MatlabFile(Path file) throws IOException {
        try (Source source = Sources.openStreamingFile(file.toFile())) {
            contents = Mat5.newReader(source).disableSubsystemProcessing().readMat();
        }
        contents.getEntries().forEach(entry -> items.add(new Variable(file, entry.getName(), entry.getValue())));
    }

    @Override
    public List<Item> items() {
        return items;
    }

    @Override
    public void close() throws IOException {
        contents.close();
    }

    private record Variable(Path file, String name, Array array) implements Item {
        @Override
        public String describe() {
            if (!cells().isEmpty()) {
                return "cells: "
                        + cells().stream()
                                .limit(10)
                                .map(cell -> cell.name() + " " + cell.describe())
                                .collect(Collectors.joining("; "));
            }
            String sizes = Arrays.stream(array.getDimensions())
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining(" x "));
            return sizes + (array instanceof us.hebi.matlab.mat.types.Matrix ? "" : " " + array.getType());
        }

        @Override
        public List<Item> cells() {
            if (!(array instanceof Cell cell) || isText(cell)) {
                return List.of();
            }
            return IntStream.range(0, cell.getNumElements())
                    .<Item>mapToObj(i -> new Variable(file, name + "{" + (i + 1) + "}", cell.get(i)))
                    .toList();
        }

        private static boolean isText(Cell cell) {
            return IntStream.range(0, cell.getNumElements()).allMatch(i -> cell.get(i) instanceof Char);
        }

        @Override
        public Matrix numbers() {
            return FileErrors.reading(file + ":" + name, () -> {
                us.hebi.matlab.mat.types.Matrix values = realMatrix();
                if (values instanceof Sparse sparse) {
                    Matrix dense = new Matrix(values.getNumRows(), values.getNumCols());
                    sparse.forEach((row, column, real, imaginary) -> dense.set(row, column, (float) real));
                    return dense;
                }
                Matrix byColumn = new Matrix(values.getNumCols(), values.getNumRows());
                int next = 0;
                for (float[] block : byColumn.blocks()) {
                    for (int i = 0; i < block.length; i++) {
                        block[i] = (float) values.getDouble(next++);
                    }
                }
                return byColumn.transposed();
            });
        }

        @Override
        public List<String> words(int expected) {
            return FileErrors.reading(file + ":" + name, () -> {
                if (array instanceof Char text) {
                    return IntStream.range(0, text.getNumRows())
                            .mapToObj(row -> text.getRow(row).strip())
                            .toList();
                }
                if (array instanceof Cell cell && isText(cell)) {
                    return IntStream.range(0, cell.getNumElements())
                            .mapToObj(i -> cell.getChar(i).asCharSequence().toString())
                            .toList();
                }
                us.hebi.matlab.mat.types.Matrix values = realMatrix();
                Words.requireVector(values.getNumRows(), values.getNumCols());
                return IntStream.range(0, values.getNumElements())
                        .mapToObj(i -> Words.of(values.getDouble(i)))
                        .toList();
            });
        }

        private us.hebi.matlab.mat.types.Matrix realMatrix() {
            if (array instanceof us.hebi.matlab.mat.types.Matrix values
                    && !values.isComplex()
                    && values.getNumDimensions() == 2
                    && values.getNumRows() > 0
                    && values.getNumCols() > 0) {
                return values;
            }
            throw new InputException("a matrix of real numbers is needed, and it is " + describe());
        }
    }
}
