package vistac;

import java.util.Locale;

/** What a row of zeros means. Many published data sets use one to mark an absent view. */
public enum ZeroRows {
    /** Absent, if the view has 16 columns or more and no mask is given. */
    AUTO,
    ABSENT,
    DATA;

    private static final int LEAST_COLUMNS = 16;

    boolean meanAbsence(View view, boolean masked) {
        return this == ABSENT || (this == AUTO && !masked && view.columns() >= LEAST_COLUMNS);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
