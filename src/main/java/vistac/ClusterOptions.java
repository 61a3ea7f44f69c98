package vistac;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import vistac.error.InputException;
import vistac.gpvtf.Setting;
import vistac.gpvtf.Settings;

/** How to cluster. It is immutable: each {@code with} method returns a changed copy. */
public final class ClusterOptions {
    private final int clusters;
    private final long seed;
    private final Set<Setting.Part> leftOut;
    private final Map<Setting, Double> changes;

    private ClusterOptions(int clusters, long seed, Set<Setting.Part> leftOut, Map<Setting, Double> changes) {
        this.clusters = clusters;
        this.seed = seed;
        this.leftOut = leftOut;
        this.changes = changes;
    }

    /** The recommended method, which is the paper's in this version. */
    public static ClusterOptions defaults(int clusters) {
        return paper(clusters);
    }

    /** GPVTF as published. */
    public static ClusterOptions paper(int clusters) {
        return new ClusterOptions(clusters, 0, Set.of(), Map.of());
    }

    public ClusterOptions withSeed(long newSeed) {
        return new ClusterOptions(clusters, newSeed, leftOut, changes);
    }

    public ClusterOptions with(Setting setting, double value) {
        setting.check(value);
        Map<Setting, Double> changed = new TreeMap<>(changes);
        changed.put(setting, value);
        return new ClusterOptions(clusters, seed, leftOut, changed);
    }

    /** The paper's first ablation: no generators or discriminators, and φ = 0. */
    public ClusterOptions withoutGans() {
        return without(Setting.Part.GANS);
    }

    /** The paper's second ablation: β = 0. */
    public ClusterOptions withoutFusedKl() {
        return without(Setting.Part.FUSED_KL);
    }

    private ClusterOptions without(Setting.Part part) {
        Set<Setting.Part> parts = new HashSet<>(leftOut);
        parts.add(part);
        return new ClusterOptions(clusters, seed, parts, changes);
    }

    /** Every value in force. A setting that was changed but could have no effect is an error. */
    public Settings settings() {
        boolean gans = !leftOut.contains(Setting.Part.GANS);
        Map<Setting, Double> values = new TreeMap<>(changes);
        if (!gans) {
            requireUnchanged(Setting.Part.GANS, "without the GANs");
            values.putAll(Map.of(Setting.PHI1, 0.0, Setting.PHI2, 0.0));
        }
        if (leftOut.contains(Setting.Part.FUSED_KL)) {
            requireUnchanged(Setting.Part.FUSED_KL, "without the fused KL");
            values.put(Setting.BETA, 0.0);
        }
        Settings settings = Settings.paper(clusters, seed, gans, values);
        if (settings.count(Setting.EPOCHS) == 0) {
            requireUnchanged(Setting.Part.TRAINING, "with 0 epochs");
        }
        return settings;
    }

    private void requireUnchanged(Setting.Part part, String circumstance) {
        for (Setting setting : changes.keySet()) {
            if (setting.needs(part)) {
                throw new InputException(setting.key() + " has no effect " + circumstance + "; leave one of them out");
            }
        }
    }
}
