package vistac.autodiff;

import java.util.ArrayList;
import java.util.List;
import vistac.array.Shape;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/** Matrices side by side. */
public record Concat() implements Op {
    public static Tensor of(List<Tensor> parts) {
        return of(parts.toArray(Tensor[]::new));
    }

    public static Tensor of(Tensor... parts) {
        int rows = parts[0].rows();
        int columns = 0;
        for (Tensor part : parts) {
            Tensor.require(part.rows() == rows, "join", parts[0].shape(), part.shape());
            columns += part.columns();
        }
        return new Tensor(new Concat(), Shape.of(rows, columns), parts);
    }

    @Override
    public Kernel kernel(Backend backend, List<Buffer> inputs, Buffer out) {
        List<Kernel> copies = new ArrayList<>();
        int start = 0;
        for (Buffer part : inputs) {
            copies.add(backend.copyColumns(part, 0, part.columns(), out, start));
            start += part.columns();
        }
        return backend.sequence(copies);
    }

    @Override
    public Tensor gradient(Tensor node, Tensor upstream, int input) {
        int start =
                node.inputs().stream().limit(input).mapToInt(Tensor::columns).sum();
        return upstream.columns(start, node.input(input).columns());
    }
}
