package vistac;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import vistac.array.Matrix;
import vistac.error.InputException;
import vistac.gpvtf.Gpvtf;
import vistac.gpvtf.Setting;
import vistac.gpvtf.Settings;
import vistac.io.ModelFile;
import vistac.io.SafeFiles;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.linalg.Standardizer;

/** A fitted GPVTF model. It answers for new samples, from whichever views they have. Threads may share it. */
public final class ClusterModel {
    private static final String METHOD = "gpvtf";
    private static final int ROWS_AT_A_TIME = 192;

    /** Takes one sample's results, which start at {@code at}. */
    @FunctionalInterface
    private interface RowSink {
        void accept(int row, float[] values, int at);
    }

    private final Gpvtf networks;
    private final List<ViewProfile> profiles;
    private final ZeroRows zeroRows;

    ClusterModel(Gpvtf networks, List<ViewProfile> profiles, ZeroRows zeroRows) {
        this.networks = networks;
        this.profiles = List.copyOf(profiles);
        this.zeroRows = zeroRows;
    }

    public Settings settings() {
        return networks.settings();
    }

    /** The number of columns in each view. */
    public List<Integer> widths() {
        return profiles.stream().map(ViewProfile::width).toList();
    }

    /** Each sample's cluster. It does not depend on the other samples. */
    public Predictions predict(Samples samples) {
        return assign(accept(samples));
    }

    /** Each sample's place in the fused space, z³. A sample with no view gets a row of NaN. */
    public Matrix embed(Samples samples) {
        Matrix codes = new Matrix(samples.size(), settings().count(Setting.CODE_WIDTH));
        codes.blocks().forEach(block -> Arrays.fill(block, Float.NaN));
        infer(accept(samples), Gpvtf.Inference::codes, codes::setRow);
        return codes;
    }

    /** The samples under this model's rule for rows of zeros. Views that it was not fitted on are refused. */
    public Samples accept(Samples given) {
        return ViewProfile.accept(profiles, zeroRows, given);
    }

    Predictions assign(Samples samples) {
        int[] clusters = new int[samples.size()];
        float[] confidences = new float[samples.size()];
        infer(samples, Gpvtf.Inference::q, (row, q, at) -> {
            for (int j = 0; j < settings().clusters(); j++) {
                if (q[at + j] > confidences[row]) {
                    confidences[row] = q[at + j];
                    clusters[row] = j + 1;
                }
            }
        });
        return new Predictions(samples, clusters, confidences);
    }

    /** Rows are independent here, so a short last chunk runs in the same plan and its spare rows are ignored. */
    private void infer(Samples samples, Function<Gpvtf.Inference, Buffer> wanted, RowSink sink) {
        int[] rows = samples.rowsWhere(row -> samples.viewCount(row) > 0);
        int chunk = Math.max(1, Math.min(ROWS_AT_A_TIME, rows.length));
        Gpvtf.Inference inference = networks.inference(chunk);
        Buffer output = wanted.apply(inference);
        float[] scores = new float[chunk * Collections.max(widths())];
        float[] results = new float[output.size()];
        for (int from = 0; from < rows.length; from += chunk) {
            int[] batch = Arrays.copyOfRange(rows, from, Math.min(rows.length, from + chunk));
            for (int view = 0; view < profiles.size(); view++) {
                standardize(samples, view, batch, scores);
                inference.inputs().get(view).write(scores);
            }
            inference.kernel().run();
            output.read(results);
            for (int i = 0; i < batch.length; i++) {
                if (!Float.isFinite(results[i * output.columns()])) {
                    throw new InputException(
                            "row " + (batch[i] + 1) + " lies too far outside the training data to be placed");
                }
                sink.accept(batch[i], results, i * output.columns());
            }
        }
    }

    private void standardize(Samples samples, int view, int[] batch, float[] scores) {
        Standardizer standardizer = profiles.get(view).standardizer();
        int width = standardizer.width();
        for (int i = 0; i < batch.length; i++) {
            if (samples.has(batch[i], view)) {
                standardizer.apply(samples.views().get(view).values(), batch[i], scores, i * width);
            } else {
                Arrays.fill(scores, i * width, (i + 1) * width, 0);
            }
        }
    }

    /** Writes a safetensors file, whole or not at all. {@link Engine#load} opens it on any back end. */
    public void save(Path file) {
        SafeFiles.write(file, this::writeTo);
    }

    public void writeTo(OutputStream out) throws IOException {
        ModelFile file = new ModelFile(new LinkedHashMap<>(), new LinkedHashMap<>());
        Map<String, String> metadata = file.metadata();
        metadata.put("method", METHOD);
        metadata.put("clusters", Integer.toString(settings().clusters()));
        metadata.put("seed", Long.toString(settings().seed()));
        metadata.put("gans", Boolean.toString(settings().gans()));
        metadata.put("zero-rows", zeroRows.toString());
        settings().values().forEach((setting, value) -> metadata.put(setting.key(), value.toString()));
        for (int index = 0; index < profiles.size(); index++) {
            profiles.get(index).addTo(file, index);
        }
        networks.parameters()
                .forEach((name, buffer) ->
                        file.tensors().put(name, new ModelFile.Values(buffer.shape(), buffer.toFloats())));
        file.write(out);
    }

    static ClusterModel from(ModelFile file, Backend backend) {
        if (!file.text("method").equals(METHOD)) {
            throw new InputException(
                    "this version cannot use a model of the kind " + file.text("method") + "; upgrade vistac");
        }
        Map<Setting, Double> values = new EnumMap<>(Setting.class);
        for (Setting setting : Setting.values()) {
            values.put(setting, Double.parseDouble(file.text(setting.key())));
        }
        Settings settings = new Settings(
                Integer.parseInt(file.text("clusters")),
                Long.parseLong(file.text("seed")),
                Boolean.parseBoolean(file.text("gans")),
                values);
        List<ViewProfile> profiles = IntStream.range(0, Gpvtf.VIEWS)
                .mapToObj(index -> ViewProfile.from(file, index))
                .toList();
        Gpvtf networks = new Gpvtf(
                backend, settings, profiles.stream().map(ViewProfile::width).toList(), file::values);
        return new ClusterModel(
                networks, profiles, ZeroRows.valueOf(file.text("zero-rows").toUpperCase(Locale.ROOT)));
    }
}
