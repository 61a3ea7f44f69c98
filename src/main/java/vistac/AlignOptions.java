package vistac;

import java.util.OptionalInt;
import vistac.dmca.Dmca;
import vistac.error.InputException;

/** How to align two views. It is immutable: each {@code with} method returns a changed copy. */
public final class AlignOptions {
    /** The small dense problems grow with the cube of this. */
    private static final int MOST_AXES = 1024;

    private final Dmca.Method method;
    private final OptionalInt dim;
    private final long seed;

    private AlignOptions(Dmca.Method method, OptionalInt dim, long seed) {
        this.seed = seed;
        this.method = method;
        this.dim = dim;
    }

    /** DMCA on views that are first conditioned by their groups. It recognises better than the published method. */
    public static AlignOptions defaults() {
        return new AlignOptions(Dmca.Method.DEFAULT, OptionalInt.empty(), 0);
    }

    /** DMCA as published. */
    public static AlignOptions paper() {
        return new AlignOptions(Dmca.Method.PAPER, OptionalInt.empty(), 0);
    }

    /** The number of axes in the shared space. A model has fewer if the data's rank is lower. */
    public AlignOptions withDim(int axes) {
        if (axes < 1) {
            throw new InputException("dim must be at least 1, not " + axes);
        }
        return new AlignOptions(method, OptionalInt.of(axes), seed);
    }

    /** Seeds the start of the SVD on wide views. It moves a result only within that solver's tolerance. */
    public AlignOptions withSeed(long newSeed) {
        return new AlignOptions(method, dim, newSeed);
    }

    long seed() {
        return seed;
    }

    Dmca.Method method() {
        return method;
    }

    /**
     * The axes to ask for.
     *
     * @param mostRank an upper bound on the data's rank
     */
    int dim(Dmca.Method used, int sharedGroups, int mostRank) {
        int axes = dim.orElse(used.defaultDim(sharedGroups));
        if (Math.min(axes, mostRank) > MOST_AXES) {
            throw new InputException("dim is " + axes + ", above the limit of " + MOST_AXES);
        }
        return axes;
    }
}
