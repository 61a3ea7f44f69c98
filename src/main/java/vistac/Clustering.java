package vistac;

import java.util.List;
import java.util.Optional;
import vistac.gpvtf.Epoch;
import vistac.warm.ClusterCount;

/**
 * The result of fitting.
 *
 * @param predictions the model's answer for the samples that it was fitted on
 * @param candidates the numbers of clusters that were tried, the best first; none if k was given
 * @param warmStart the default's clusters before its networks, for the samples that it trained on
 */
public record Clustering(
        ClusterModel model,
        Predictions predictions,
        List<Epoch> epochs,
        List<ClusterCount.Candidate> candidates,
        Optional<Labels> warmStart) {}
