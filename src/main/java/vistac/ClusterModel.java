package vistac;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import vistac.array.Matrix;
import vistac.gpvtf.Gpvtf;
import vistac.gpvtf.Setting;
import vistac.gpvtf.Settings;
import vistac.io.ModelFile;
import vistac.kernel.Backend;
import vistac.kernel.Buffer;
import vistac.linalg.Standardizer;

/** A fitted GPVTF model. Its shared space is the fused one, z³. */
public final class ClusterModel extends Model {
    static final String METHOD = "gpvtf";

    private static final int ROWS_AT_A_TIME = 192;

    /** Takes one sample's results, which start at {@code at}. */
    @FunctionalInterface
    private interface RowSink {
        void accept(int row, float[] values, int at);
    }

    private final Gpvtf networks;

    ClusterModel(Gpvtf networks, List<ViewProfile> profiles, ZeroRows zeroRows) {
        super(profiles, zeroRows);
        this.networks = networks;
    }

    public Settings settings() {
        return networks.settings();
    }

    @Override
    public int dim() {
        return settings().count(Setting.CODE_WIDTH);
    }

    @Override
    void embed(Samples samples, Matrix codes) {
        infer(samples, Gpvtf.Inference::codes, codes::setRow);
    }

    @Override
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
        return Predictions.ofClusters(samples, settings().clusters(), clusters, confidences);
    }

    /** Rows are independent here, so a short last chunk runs in the same plan and its spare rows are ignored. */
    private void infer(Samples samples, Function<Gpvtf.Inference, Buffer> wanted, RowSink sink) {
        int chunk = Math.min(ROWS_AT_A_TIME, samples.size());
        Gpvtf.Inference inference = networks.inference(chunk);
        Buffer output = wanted.apply(inference);
        float[] scores = new float[chunk * Collections.max(widths())];
        float[] results = new float[output.size()];
        for (int[] batch : chunks(samples, chunk)) {
            for (int view = 0; view < profiles.size(); view++) {
                standardize(samples, view, batch, scores);
                inference.inputs().get(view).write(scores);
            }
            inference.kernel().run();
            output.read(results);
            for (int i = 0; i < batch.length; i++) {
                requireFinite(results[i * output.columns()], batch[i]);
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

    @Override
    void addTo(ModelFile file) {
        Map<String, String> metadata = file.metadata();
        metadata.put(METHOD_KEY, METHOD);
        metadata.put("clusters", Integer.toString(settings().clusters()));
        metadata.put("seed", Long.toString(settings().seed()));
        metadata.put("gans", Boolean.toString(settings().gans()));

        settings().values().forEach((setting, value) -> metadata.put(setting.key(), value.toString()));
        networks.parameters().forEach((name, buffer) -> addTensor(file, name, buffer));
    }

    static ClusterModel from(ModelFile file, Backend backend, List<ViewProfile> profiles, ZeroRows zeroRows) {
        Map<Setting, Double> values = new EnumMap<>(Setting.class);
        for (Setting setting : Setting.values()) {
            values.put(setting, Double.parseDouble(file.text(setting.key())));
        }
        Settings settings = new Settings(
                Integer.parseInt(file.text("clusters")),
                Long.parseLong(file.text("seed")),
                Boolean.parseBoolean(file.text("gans")),
                values);

        Gpvtf networks = new Gpvtf(
                backend, settings, profiles.stream().map(ViewProfile::width).toList(), file::values);
        return new ClusterModel(networks, profiles, zeroRows);
    }
}
