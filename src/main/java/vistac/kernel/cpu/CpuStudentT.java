package vistac.kernel.cpu;

import java.util.Arrays;
import java.util.function.IntConsumer;
import vistac.kernel.Buffer;
import vistac.kernel.Kernel;

/** The Student-t assignment, its target and their KL divergence (GPVTF Eq. 2 to 4). */
final class CpuStudentT {
    private static final int COST_PER_VALUE = 8;

    private final Microkernels micro;
    private final Workers workers;

    CpuStudentT(Microkernels micro, Workers workers) {
        this.micro = micro;
        this.workers = workers;
    }

    Kernel assignment(Buffer distances, float gamma, Buffer out) {
        float[] d = Floats.of(distances);
        float[] q = Floats.of(out);
        int k = out.columns();
        return byRows(out, row -> assign(d, gamma, q, row * k, k));
    }

    Kernel target(Buffer assignment, Buffer out) {
        float[] q = Floats.of(assignment);
        float[] p = Floats.of(out);
        int k = out.columns();
        double[] frequency = new double[k];
        Kernel sharpen = byRows(out, row -> {
            for (int j = 0, i = row * k; j < k; j++, i++) {
                p[i] = q[i] == 0 ? 0 : (float) (q[i] / frequency[j] * q[i]);
            }
            normalise(p, row * k, k);
        });
        return () -> {
            Arrays.fill(frequency, 0);
            for (int at = 0; at < out.size(); at += k) {
                for (int j = 0; j < k; j++) {
                    frequency[j] += q[at + j];
                }
            }
            sharpen.run();
        };
    }

    /** With q = eˡ / Σeˡ: KL = Σ p (log p − l) + Σp · log Σeˡ. */
    Kernel kl(Buffer distances, Buffer target, float gamma, Buffer out) {
        float[] d = Floats.of(distances);
        float[] p = Floats.of(target);
        float[] logP = new float[distances.size()];
        float[] logits = new float[distances.size()];
        int k = distances.columns();
        return byRows(distances, row -> {
            int at = row * k;
            System.arraycopy(p, at, logP, at, k);
            micro.log(logP, at, k);
            logits(d, gamma, logits, at, k);
            double sum = 0;
            for (int i = at; i < at + k; i++) {
                sum += p[i] * (logP[i] - logits[i]);
            }
            micro.exp(logits, at, k);
            Floats.of(out)[row] = (float) (sum + Rows.sum(p, at, k) * Math.log(Rows.sum(logits, at, k)));
        });
    }

    Kernel klGradient(Buffer distances, Buffer target, float gamma, Buffer upstream, Buffer out) {
        float[] d = Floats.of(distances);
        float[] p = Floats.of(target);
        float[] slope = Floats.of(out);
        int k = out.columns();
        return byRows(out, row -> {
            int at = row * k;
            assign(d, gamma, slope, at, k);
            float mass = (float) Rows.sum(p, at, k);
            float scale = Floats.of(upstream)[row] * (gamma + 1) / 2;
            for (int i = at; i < at + k; i++) {
                slope[i] = scale / (gamma + d[i]) * (p[i] - slope[i] * mass);
            }
        });
    }

    private void assign(float[] d, float gamma, float[] q, int at, int k) {
        logits(d, gamma, q, at, k);
        micro.exp(q, at, k);
        normalise(q, at, k);
    }

    /** The logarithm of Eq. 2's numerator over the row's largest one, which keeps a large γ from underflowing. */
    private void logits(float[] d, float gamma, float[] out, int at, int k) {
        float least = d[at];
        for (int i = at + 1; i < at + k; i++) {
            least = d[i] < least ? d[i] : least;
        }
        for (int i = at; i < at + k; i++) {
            out[i] = (gamma + d[i]) / (gamma + least);
        }
        micro.log(out, at, k);
        float power = -(gamma + 1) / 2;
        for (int i = at; i < at + k; i++) {
            out[i] *= power;
        }
    }

    private static void normalise(float[] x, int at, int k) {
        Rows.divide(x, at, k, (float) Rows.sum(x, at, k));
    }

    private Kernel byRows(Buffer matrix, IntConsumer row) {
        return workers.split(matrix.rows(), (long) COST_PER_VALUE * matrix.columns(), (from, to) -> {
            for (int i = from; i < to; i++) {
                row.accept(i);
            }
        });
    }
}
