package vistac.kernel.audit;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.kernel.reference.ReferenceBackend;

/** Holds a back end to the reference, on the cases of {@link KernelTable}. */
public final class KernelAudit {
    private static final double FLOAT32_TOLERANCE = 2e-5;
    private static final double TF32_TOLERANCE = 4e-3;

    /** An output smaller than this is judged as if it were this large: it is a difference of larger terms. */
    private static final double LEAST_SCALE = 5e-3;

    private KernelAudit() {}

    public static Set<String> names() {
        return KernelTable.cases().keySet();
    }

    /** Every case, at all its sizes. */
    public static List<KernelCheck> all(Backend backend) {
        return names().stream().map(name -> check(name, backend)).toList();
    }

    /** Every case at one small size. It stops at the first that fails. */
    public static Optional<KernelCheck> firstFault(Backend backend) {
        return names().stream()
                .map(name -> check(name, backend, Inputs.QUICK_DRAWS))
                .filter(check -> !check.passed())
                .findFirst();
    }

    public static KernelCheck check(String name, Backend backend) {
        return check(name, backend, Inputs.DRAWS);
    }

    /** Every output of a case, over all its sizes. */
    public static List<double[]> outputs(String name, Backend backend) {
        return outputs(name, backend, Inputs.DRAWS);
    }

    private static List<double[]> outputs(String name, Backend backend, int draws) {
        Function<Inputs, List<Buffer>> run =
                Objects.requireNonNull(KernelTable.cases().get(name));
        return IntStream.range(0, draws)
                .boxed()
                .flatMap(draw -> run.apply(new Inputs(backend, draw)).stream())
                .map(Buffer::toDoubles)
                .toList();
    }

    private static KernelCheck check(String name, Backend backend, int draws) {
        List<double[]> expected = outputs(name, new ReferenceBackend(), draws);
        List<double[]> actual = outputs(name, backend, draws);
        double error = 0; // Math.max keeps a NaN
        for (int output = 0; output < expected.size(); output++) {
            double[] right = expected.get(output), found = actual.get(output);
            double scale = Arrays.stream(right).map(Math::abs).reduce(LEAST_SCALE, Math::max);
            for (int i = 0; i < right.length; i++) {
                error = Math.max(error, Math.abs(found[i] - right[i]) / scale);
            }
        }
        boolean rounded = !backend.atFullPrecision().name().equals(backend.name());
        return new KernelCheck(name, error, rounded ? TF32_TOLERANCE : FLOAT32_TOLERANCE);
    }
}
