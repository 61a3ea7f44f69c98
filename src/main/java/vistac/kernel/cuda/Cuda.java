package vistac.kernel.cuda;

import vistac.kernel.Backend;
import vistac.kernel.UnavailableException;

/** The way into the CUDA back end. It names no JCuda type, so that it also loads where JCuda is missing. */
public final class Cuda {
    private static final Object LOADING = new Object();

    private Cuda() {}

    /** Opens the first GPU that the driver shows. The threads are for host code. */
    public static Backend open(int threads, boolean tf32) throws UnavailableException {
        Installation installation = Installation.find();
        synchronized (LOADING) {
            JniLibraries.load(installation);
        }
        return CudaBackend.open(threads, tf32);
    }
}
