package vistac.io;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import us.hebi.matlab.mat.types.Array;
import us.hebi.matlab.mat.types.Cell;
import us.hebi.matlab.mat.types.Char;
import us.hebi.matlab.mat.types.Sparse;
import us.hebi.matlab.mat.types.Struct;
import vistac.array.Matrix;

/** An array of a MATLAB 5 file, or a part of one. */
record MatlabVariable(Path file, String name, Array array) implements Item {
    @Override
    public List<Long> sizes() {
        if (array instanceof Char text) {
            return List.of((long) text.getNumRows(), 1L);
        }
        return isReal() || isListOfWords() ? dimensions().asMatrix() : List.of();
    }

    @Override
    public String describe() {
        String kind = isListOfWords()
                ? " words"
                : isReal() ? "" : array instanceof us.hebi.matlab.mat.types.Matrix ? " complex" : " " + array.getType();
        return dimensions() + (array instanceof Sparse ? " sparse" : "") + kind;
    }

    private Dimensions dimensions() {
        return Dimensions.of(array.getDimensions());
    }

    private boolean isReal() {
        return array instanceof us.hebi.matlab.mat.types.Matrix values && !values.isComplex();
    }

    private boolean isListOfWords() {
        return array instanceof Cell cell
                && IntStream.range(0, cell.getNumElements()).allMatch(i -> cell.get(i) instanceof Char);
    }

    @Override
    public List<Item> cells() {
        if (!(array instanceof Cell cell) || isListOfWords()) {
            return List.of();
        }
        return IntStream.range(0, cell.getNumElements())
                .<Item>mapToObj(i -> new MatlabVariable(file, name + "{" + (i + 1) + "}", cell.get(i)))
                .toList();
    }

    @Override
    public List<Item> members() {
        if (!(array instanceof Struct struct)) {
            return cells();
        }
        int count = struct.getFieldNames().isEmpty() ? 0 : struct.getNumElements();
        return IntStream.range(0, count)
                .boxed()
                .flatMap(i -> struct.getFieldNames().stream()
                        .<Item>map(field -> new MatlabVariable(
                                file,
                                name + (count == 1 ? "" : "(" + (i + 1) + ")") + "." + field,
                                struct.get(field, i))))
                .toList();
    }

    @Override
    public Matrix numbers() {
        return FileErrors.reading(file + ":" + name, () -> {
            us.hebi.matlab.mat.types.Matrix values = realMatrix();
            int[] size = dimensions().rowsAndColumns();
            if (values instanceof Sparse sparse) {
                Matrix dense = new Matrix(size[0], size[1]);
                sparse.forEach((row, column, real, imaginary) -> dense.set(row, column, (float) real));
                return dense;
            }
            return Matrix.ofColumns(size[0], size[1], (into, column) -> {
                for (int row = 0; row < into.length; row++) {
                    into[row] = (float) values.getDouble(column * into.length + row);
                }
            });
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
            if (array instanceof Cell cell && isListOfWords()) {
                return IntStream.range(0, cell.getNumElements())
                        .mapToObj(i -> cell.getChar(i).asCharSequence().toString())
                        .toList();
            }
            us.hebi.matlab.mat.types.Matrix values = realMatrix();
            return IntStream.range(0, dimensions().vectorLength())
                    .mapToObj(i -> Words.of(values.getDouble(i)))
                    .toList();
        });
    }

    private us.hebi.matlab.mat.types.Matrix realMatrix() {
        if (!isReal()) {
            throw notNumbers();
        }
        return (us.hebi.matlab.mat.types.Matrix) array;
    }
}
