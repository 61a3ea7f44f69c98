package vistac;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import vistac.error.InputException;
import vistac.gpvtf.Setting;
import vistac.gpvtf.Settings;

/** How to cluster. It is immutable: each {@code with} method returns a changed copy. */
public final class ClusterOptions {
    private final boolean paper;
    private final int clusters;
    private final long seed;
    private final Set<Setting.Part> leftOut;
    private final Map<Setting, Double> changes;

    private ClusterOptions(
            boolean paper, int clusters, long seed, Set<Setting.Part> leftOut, Map<Setting, Double> changes) {
        this.paper = paper;
        this.clusters = clusters;
        this.seed = seed;
        this.leftOut = leftOut;
        this.changes = changes;
    }

    /** The recommended method, for two or more views: a warm start on a graph, and then GPVTF's networks. */
    public static ClusterOptions defaults(int clusters) {
        return new ClusterOptions(false, clusters, 0, Set.of(), Map.of());
    }

    /** The same, with the number of clusters chosen from the data. */
    public static ClusterOptions defaults() {
        return defaults(Settings.UNCHOSEN);
    }

    /** GPVTF as published. */
    public static ClusterOptions paper(int clusters) {
        return new ClusterOptions(true, clusters, 0, Set.of(), Map.of());
    }

    public ClusterOptions withSeed(long newSeed) {
        return new ClusterOptions(paper, clusters, newSeed, leftOut, changes);
    }

    public ClusterOptions with(Setting setting, double value) {
        setting.check(value);
        Map<Setting, Double> changed = new TreeMap<>(changes);
        changed.put(setting, value);
        return new ClusterOptions(paper, clusters, seed, leftOut, changed);
    }

    /** The paper's first ablation: no generators or discriminators, and φ = 0. The default then has no generators. */
    public ClusterOptions withoutGans() {
        return without(Setting.Part.GANS);
    }

    /** The paper's second ablation: β = 0. The default then has no epochs. */
    public ClusterOptions withoutFusedKl() {
        return without(Setting.Part.FUSED_KL);
    }

    private ClusterOptions without(Setting.Part part) {
        Set<Setting.Part> parts = new HashSet<>(leftOut);
        parts.add(part);
        return new ClusterOptions(paper, clusters, seed, parts, changes);
    }

    /** Every value in force. A setting that was changed but could have no effect is an error. */
    public Settings settings() {
        boolean gans = !leftOut.contains(Setting.Part.GANS);
        Map<Setting, Double> values = new TreeMap<>(changes);
        if (!gans) {
            requireUnchanged(setting -> setting.needs(Setting.Part.GANS), "without the GANs");
        }
        if (!gans && paper) {
            values.putAll(Map.of(Setting.PHI1, 0.0, Setting.PHI2, 0.0));
        }
        if (leftOut.contains(Setting.Part.FUSED_KL)) {
            Setting off = paper ? Setting.BETA : Setting.EPOCHS;
            requireUnchanged(off::equals, "without the fused KL");
            values.put(off, 0.0);
        }
        Settings settings =
                paper ? Settings.paper(clusters, seed, gans, values) : Settings.defaults(clusters, seed, gans, values);
        if (settings.count(Setting.EPOCHS) == 0) {
            requireUnchanged(
                    setting -> paper
                            ? setting.needs(Setting.Part.TRAINING)
                            : setting == Setting.ENCODER_RATE || setting == Setting.GAMMA,
                    "with 0 epochs");
        }
        return settings;
    }

    private void requireUnchanged(Predicate<Setting> idle, String circumstance) {
        for (Setting setting : changes.keySet()) {
            if (idle.test(setting)) {
                throw new InputException(setting.key() + " has no effect " + circumstance + "; leave one of them out");
            }
        }
    }
}
