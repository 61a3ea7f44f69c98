package vistac;

/** The two nearest of some clusters or groups, by a distance that is 0 at their centres. */
final class Ranking {
    private int nearest = Predictions.NONE;
    private float least = Float.POSITIVE_INFINITY;
    private float next = Float.POSITIVE_INFINITY;

    /** The first of equals wins. */
    void offer(int candidate, float distance) {
        next = Math.min(next, Math.max(least, distance));
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }

    int nearest() {
        return nearest;
    }

    float distance() {
        return least;
    }

    /** 1 − the ratio of the two distances: 0 at a tie, and 1 on the centre itself. */
    float confidence() {
        return next <= 0 || nearest == Predictions.NONE ? 0 : Math.min(1, 1 - least / next);
    }
}
