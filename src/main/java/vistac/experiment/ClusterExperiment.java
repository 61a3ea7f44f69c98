package vistac.experiment;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import vistac.ClusterOptions;
import vistac.Engine;
import vistac.Labels;
import vistac.Samples;
import vistac.gpvtf.Setting;
import vistac.metrics.Scores;

/**
 * The GPVTF paper's experiments. All methods see the same masks, and the labels only score.
 *
 * @param masks by the name of their missing rate, the samples of each repeat
 */
public record ClusterExperiment(
        Engine engine, Labels truth, int clusters, long seed, Map<String, List<Supplier<Samples>>> masks) {
    /** What can be compared. */
    public enum Method {
        DEFAULT,
        /** The default's three ablations. */
        ABLATIONS,
        PAPER,
        NO_GANS,
        NO_FUSED_KL,
        /** Spectral clustering of each view alone. */
        SC,
        CONCAT_PCA,
        /** The paper preset with α, β, φ₁ or φ₂ changed, at the first rate. */
        SWEEPS;

        public boolean needsTwoViews() {
            return this == PAPER || this == NO_GANS || this == NO_FUSED_KL || this == SWEEPS;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    private static final List<String> WEIGHTS = List.of("0.01", "0.1", "1", "10", "100");
    private static final Map<Setting, List<String>> SWEPT = new TreeMap<>(Map.of(
            Setting.ALPHA,
            List.of("0.1", "0.2", "0.3", "0.4", "0.5"),
            Setting.BETA,
            WEIGHTS,
            Setting.PHI1,
            WEIGHTS,
            Setting.PHI2,
            WEIGHTS));

    /** A method on one repeat's samples, with that repeat's seed. */
    @FunctionalInterface
    private interface Contender {
        Scores run(Samples samples, long seed);
    }

    public List<Trial> trials(List<Method> methods, int views) {
        List<Trial> trials = new ArrayList<>();
        for (Method method : methods) {
            List<String> rates = masks.keySet().stream()
                    .limit(method == Method.SWEEPS ? 1 : masks.size())
                    .toList();
            contenders(method, views)
                    .forEach((name, contender) -> rates.forEach(rate -> trials.addAll(repeats(name, rate, contender))));
        }
        return trials;
    }

    private List<Trial> repeats(String name, String rate, Contender contender) {
        List<Supplier<Samples>> repeats = Objects.requireNonNull(masks.get(rate));
        return IntStream.range(0, repeats.size())
                .mapToObj(i -> new Trial(
                        new Trial.Key(name, rate, i + 1),
                        () -> contender.run(repeats.get(i).get(), seed + i).byName()))
                .toList();
    }

    private Map<String, Contender> contenders(Method method, int views) {
        ClusterOptions usual = ClusterOptions.defaults(clusters), paper = ClusterOptions.paper(clusters);
        List<Integer> all = IntStream.range(0, views).boxed().toList();
        Map<String, Contender> named = new LinkedHashMap<>();
        switch (method) {
            case DEFAULT -> named.put("default", fitted(usual));
            case ABLATIONS -> {
                named.put(
                        "warm start",
                        (samples, repeatSeed) -> whereGiven(engine.cluster(
                                        samples,
                                        usual.withoutGans().withoutFusedKl().withSeed(repeatSeed))
                                .warmStart()
                                .orElseThrow()));
                named.put("default no-gans", fitted(usual.withoutGans()));
                named.put("default no-fused-kl", fitted(usual.withoutFusedKl()));
            }
            case PAPER -> named.put("paper", fitted(paper));
            case NO_GANS -> named.put("paper no-gans", fitted(paper.withoutGans()));
            case NO_FUSED_KL -> named.put("paper no-fused-kl", fitted(paper.withoutFusedKl()));
            case SC -> all.forEach(view -> named.put("SC" + (view + 1), spectral(List.of(view))));
            case CONCAT_PCA -> named.put("ConcatPCA", spectral(all));
            case SWEEPS ->
                SWEPT.forEach((setting, values) -> values.forEach(value -> named.put(
                        "paper " + setting.key() + "=" + value,
                        fitted(paper.with(setting, Double.parseDouble(value))))));
        }
        return named;
    }

    /** On a large set the warm start sees only a sample. */
    private Scores whereGiven(Labels clusters) {
        return clusters.score(new Labels(IntStream.range(0, truth.names().size())
                .mapToObj(row ->
                        clusters.names().get(row).isEmpty() ? "" : truth.names().get(row))
                .toList()));
    }

    private Contender fitted(ClusterOptions options) {
        return (samples, repeatSeed) -> engine.cluster(samples, options.withSeed(repeatSeed))
                .predictions()
                .score(truth);
    }

    private Contender spectral(List<Integer> views) {
        return (samples, repeatSeed) ->
                engine.spectralBaseline(samples, views, clusters, repeatSeed).score(truth);
    }
}
