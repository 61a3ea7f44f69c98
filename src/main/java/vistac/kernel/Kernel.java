package vistac.kernel;

/** Work that is bound to its buffers. It may run any number of times, by one thread at a time. */
@FunctionalInterface
public interface Kernel {
    void run();
}
