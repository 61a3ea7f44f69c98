package vistac;

import java.util.Locale;
import java.util.Optional;
import vistac.error.InputException;
import vistac.kernel.Backend;
import vistac.kernel.cpu.CpuBackend;
import vistac.kernel.reference.ReferenceBackend;

/** Where the arithmetic runs. */
public enum Device {
    /** The fastest that works here. */
    AUTO,
    /** Float32 on the processor's vector units. */
    CPU,
    /** An NVIDIA GPU. */
    CUDA,
    /** Plain float64 loops: the definition that the others are tested against. Slow. */
    REFERENCE;

    /** Why it cannot be used here, if it cannot. */
    public Optional<String> obstacle() {
        return this == CUDA ? Optional.of("this version has no CUDA back end") : Optional.empty();
    }

    Backend open(int threads) {
        obstacle().ifPresent(reason -> {
            throw new InputException("the " + this + " back end cannot be used: " + reason);
        });
        return this == REFERENCE ? new ReferenceBackend() : new CpuBackend(threads);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
