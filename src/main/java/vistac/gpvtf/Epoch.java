package vistac.gpvtf;

import java.util.Map;

/**
 * One finished epoch.
 *
 * @param number counted from 1
 * @param losses each network's loss by name, as the mean over the epoch's steps
 */
public record Epoch(int number, double seconds, Map<String, Double> losses) {}
