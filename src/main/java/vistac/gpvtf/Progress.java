package vistac.gpvtf;

/** Hears how a fit is getting on. */
@FunctionalInterface
public interface Progress {
    void epoch(Epoch epoch);

    /** One of the default's steps before its epochs has ended. */
    default void step() {}
}
