package vistac;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import vistac.metrics.Scores;

/** The true class of each sample. Labels only score a result; fitting never sees them. */
public record Labels(List<String> names) {
    /** An empty name is a sample whose class is unknown, and is left out of scores. */
    public Labels {
        names = List.copyOf(names);
    }

    public static Labels of(int... classes) {
        return new Labels(Arrays.stream(classes).mapToObj(Integer::toString).toList());
    }

    /** How many different names there are. */
    public int classes() {
        return (int) names.stream().filter(name -> !name.isEmpty()).distinct().count();
    }

    /** Rates these as clusters against the true classes. An empty name is a sample with no cluster. */
    public Scores score(Labels truth) {
        return Scores.of(numbered(), truth.numbered());
    }

    /** Each sample's class as a number from 0, or −1 where it is unknown. */
    int[] numbered() {
        Map<String, Integer> numbers = new HashMap<>();
        return names.stream()
                .mapToInt(name -> name.isEmpty() ? -1 : numbers.computeIfAbsent(name, unused -> numbers.size()))
                .toArray();
    }
}
