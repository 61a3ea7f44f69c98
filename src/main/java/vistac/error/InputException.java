package vistac.error;

/** A fault in the caller's data or options. The message names the place and the mend, and is fit to show as it is. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public InputException(String message) {
        super(message);
    }

    public InputException(String message, Throwable cause) {
        super(message, cause);
    }
}
