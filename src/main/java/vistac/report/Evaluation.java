package vistac.report;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import vistac.error.InputException;
import vistac.experiment.Results;
import vistac.experiment.Trial;

/** Runs an experiment's trials into a folder. Its {@code run.json} holds those that are finished, so a later call resumes. */
public final class Evaluation {
    private static final String TRIALS = "trials";
    private static final String CONDITIONS = "conditions";

    private final RunFolder folder;
    private final RunRecord record;
    private final String axis;
    private final Map<Trial.Key, Map<String, Double>> finished = new LinkedHashMap<>();

    /**
     * Opens the folder, and refuses one that holds trials of another experiment.
     *
     * @param axis what the trials' points are, as a column's name
     */
    public Evaluation(Path out, List<Path> inputs, RunRecord record, String axis) {
        this.record = record;
        this.axis = axis;
        folder = RunFolder.forEvaluating(out, inputs);
        String own = record.inputs(inputs).conditions();
        record.field(CONDITIONS, own);
        Map<String, Object> earlier = folder.earlierRecord();
        if (earlier.get(TRIALS) instanceof List<?> trials) {
            if (!own.equals(earlier.get(CONDITIONS))) {
                throw new InputException(
                        out + " holds an evaluation of other inputs or options; delete it, or choose another --out");
            }
            trials.forEach(trial -> restore((Map<?, ?>) trial));
        }
    }

    private void restore(Map<?, ?> trial) {
        Map<String, Double> scores = new LinkedHashMap<>();
        ((Map<?, ?>) Objects.requireNonNull(trial.get("scores")))
                .forEach((name, value) -> scores.put(name.toString(), ((Number) value).doubleValue()));
        finished.put(
                new Trial.Key(
                        String.valueOf(trial.get("method")),
                        String.valueOf(trial.get(axis)),
                        Integer.parseInt(String.valueOf(trial.get("repeat")))),
                scores);
    }

    public List<Trial> unfinished(List<Trial> trials) {
        return trials.stream()
                .filter(trial -> !finished.containsKey(trial.key()))
                .toList();
    }

    /** Runs one, and writes all that is finished. */
    public void run(Trial trial) {
        finished.put(trial.key(), trial.run().get());
        write();
    }

    /** The files keep every finished trial, also those that only an earlier call asked for. Returns their names. */
    public List<String> write() {
        List<Map<String, Object>> listed = new ArrayList<>();
        finished.forEach((key, scores) -> listed.add(new TreeMap<>(
                Map.of("method", key.method(), axis, key.at(), "repeat", key.repeat(), "scores", scores))));
        return folder.write(new Results(finished), axis, record.field(TRIALS, listed));
    }

    public Results resultsOf(List<Trial> trials) {
        Map<Trial.Key, Map<String, Double>> chosen = new LinkedHashMap<>();
        trials.forEach(trial -> chosen.put(trial.key(), Objects.requireNonNull(finished.get(trial.key()))));
        return new Results(chosen);
    }
}
