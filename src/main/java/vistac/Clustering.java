package vistac;

import java.util.List;
import vistac.gpvtf.Epoch;

/**
 * The result of fitting.
 *
 * @param predictions the model's answer for the samples that it was fitted on
 */
public record Clustering(ClusterModel model, Predictions predictions, List<Epoch> epochs) {}
