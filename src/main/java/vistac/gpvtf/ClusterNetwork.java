package vistac.gpvtf;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import vistac.autodiff.Tensor;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;
import vistac.plan.Plan;
import vistac.plan.Update;

/** Trained networks that place samples among centres. Threads may share them. */
public interface ClusterNetwork {

    Settings settings();

    /** By name, all that a model file must keep. */
    Map<String, Buffer> parameters();

    /** Plans the answer for a fixed number of rows. Each thread needs its own. */
    Inference inference(int rows);

    /** Tells which rows have which view. Every row has one. */
    @FunctionalInterface
    interface Presence {
        boolean has(int row, int view);
    }

    /**
     * Write the inputs, tell their presence, run the kernel, and read the results.
     *
     * @param inputs per view, [rows, width]: z-scores, with zeros for an absent view
     * @param codes [rows, code width], in the fused space
     * @param distances [rows, k], squared; the nearest centre has the largest q
     * @param strangeness [rows, k]; above 1 the row is unlike that cluster's training rows
     */
    record Inference(
            List<Buffer> inputs,
            Consumer<Presence> presence,
            Kernel kernel,
            Buffer codes,
            Buffer distances,
            Buffer strangeness) {
        static Inference of(
                Backend backend,
                List<Buffer> inputs,
                Consumer<Presence> presence,
                Tensor codes,
                Tensor distances,
                Tensor strangeness) {
            List<Tensor> values = List.of(codes, distances, strangeness);
            List<Buffer> results = values.stream()
                    .map(value -> backend.allocate(value.shape()))
                    .toList();
            Kernel kernel = Plan.compile(
                    backend,
                    IntStream.range(0, values.size())
                            .mapToObj(i -> Update.store(values.get(i), results.get(i)))
                            .toList());
            return new Inference(inputs, presence, kernel, results.get(0), results.get(1), results.get(2));
        }
    }
}
