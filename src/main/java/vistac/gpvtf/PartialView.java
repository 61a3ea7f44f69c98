package vistac.gpvtf;

import vistac.array.Matrix;

/**
 * One view of the training samples.
 *
 * @param values z-scores; a sample that lacks this view has a row of zeros
 * @param present the rows that have it, in order
 */
@SuppressWarnings("ArrayRecordComponent")
public record PartialView(Matrix values, int[] present) {}
