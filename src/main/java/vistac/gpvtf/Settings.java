package vistac.gpvtf;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import vistac.error.InputException;
import vistac.kernel.Draws;
import vistac.warm.WarmStart;

/**
 * Everything that decides a run, apart from its data.
 *
 * @param paper whether it is GPVTF as published, or the default
 * @param clusters {@link #UNCHOSEN} until the data has decided
 * @param gans false for the ablation with no generators or discriminators
 * @param values one for each setting that the method has
 */
public record Settings(boolean paper, int clusters, long seed, boolean gans, Map<Setting, Double> values) {
    public static final int UNCHOSEN = Integer.MIN_VALUE;

    public Settings {
        values = Collections.unmodifiableMap(new EnumMap<>(values));
        values.forEach(Setting::check);
    }

    /** The paper's values, with some of them changed. */
    public static Settings paper(int clusters, long seed, boolean gans, Map<Setting, Double> changes) {
        Map<Setting, Double> values = new EnumMap<>(Setting.class);
        Stream.of(Setting.values())
                .forEach(setting -> values.put(setting, changes.getOrDefault(setting, setting.paperValue())));
        return new Settings(true, clusters, seed, gans, values);
    }

    /** The default's values, with some of them changed. */
    public static Settings defaults(int clusters, long seed, boolean gans, Map<Setting, Double> changes) {
        Map<Setting, Double> values = new EnumMap<>(Setting.class);
        Stream.of(Setting.values())
                .forEach(setting -> setting.defaultValue()
                        .ifPresent(value -> values.put(setting, changes.getOrDefault(setting, value))));
        for (Setting setting : changes.keySet()) {
            if (!values.containsKey(setting)) {
                throw new InputException(setting.key()
                        + " has no effect on the default method; it is for the paper preset (--preset paper)");
            }
        }
        return new Settings(false, clusters, seed, gans, values);
    }

    public Settings withClusters(int chosen) {
        return new Settings(paper, chosen, seed, gans, values);
    }

    /** The default's codes are as wide as its embedding, and no hidden layer may be narrower. */
    Settings fittedTo(int codeWidth) {
        Map<Setting, Double> fitted = new EnumMap<>(values);
        Stream.of(Setting.CODE_WIDTH, Setting.ENCODER_WIDTH, Setting.GENERATOR_WIDTH)
                .forEach(width -> fitted.merge(width, (double) codeWidth, Math::max));
        return new Settings(paper, clusters, seed, gans, fitted);
    }

    /** How often a fit reports progress. */
    public int progressSteps() {
        return count(Setting.EPOCHS) + (paper ? 0 : WarmStart.STEPS + WarmTraining.STEPS);
    }

    public double get(Setting setting) {
        return Objects.requireNonNull(values.get(setting));
    }

    public int count(Setting setting) {
        return (int) get(setting);
    }

    /** The random stream for one purpose. */
    public Draws draws(String purpose) {
        return Draws.seeded(seed).stream(purpose);
    }
}
