package vistac.experiment;

import java.util.Map;
import java.util.function.Supplier;

/** One run of an experiment, which gives scores by name. */
public record Trial(Key key, Supplier<Map<String, Double>> run) {
    /**
     * What tells a trial from the others of its experiment.
     *
     * @param at the point on the experiment's axis: a missing rate, or a number of axes
     * @param repeat counted from 1
     */
    public record Key(String method, String at, int repeat) {}
}
