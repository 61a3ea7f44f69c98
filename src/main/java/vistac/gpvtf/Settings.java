package vistac.gpvtf;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import vistac.kernel.Draws;

/**
 * Everything that decides a GPVTF run, apart from its data.
 *
 * @param gans false for the ablation with no generators or discriminators
 * @param values one for each setting
 */
public record Settings(int clusters, long seed, boolean gans, Map<Setting, Double> values) {
    public Settings {
        values = Collections.unmodifiableMap(new EnumMap<>(values));
        values.forEach(Setting::check);
    }

    /** The paper's values, with some of them changed. */
    public static Settings paper(int clusters, long seed, boolean gans, Map<Setting, Double> changes) {
        Map<Setting, Double> values = new EnumMap<>(Setting.class);
        for (Setting setting : Setting.values()) {
            values.put(setting, changes.getOrDefault(setting, setting.paperValue()));
        }
        return new Settings(clusters, seed, gans, values);
    }

    public double get(Setting setting) {
        return Objects.requireNonNull(values.get(setting));
    }

    public int count(Setting setting) {
        return (int) get(setting);
    }

    /** The random stream for one purpose. */
    Draws draws(String purpose) {
        return Draws.seeded(seed).stream(purpose);
    }
}
