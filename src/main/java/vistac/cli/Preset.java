package vistac.cli;

import java.util.Locale;

/** Which version of a method to run. */
enum Preset {
    DEFAULT,
    PAPER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
