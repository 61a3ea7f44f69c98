package vistac.dmca;

import java.util.Arrays;

/** Π: position first[i] of view 1 is paired with position second[i] of view 2. */
@SuppressWarnings("ArrayRecordComponent")
record Pairing(int[] first, int[] second) {
    boolean sameAs(Pairing other) {
        return Arrays.equals(first, other.first) && Arrays.equals(second, other.second);
    }
}
