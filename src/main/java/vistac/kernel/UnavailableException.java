package vistac.kernel;

/** A back end cannot be used on this machine. The message is the cause. */
public final class UnavailableException extends Exception {
    private static final long serialVersionUID = 1;

    private final String mend;

    public UnavailableException(String cause, String mend) {
        super(cause);
        this.mend = mend;
    }

    public String withMend() {
        return getMessage() + "; " + mend;
    }
}
