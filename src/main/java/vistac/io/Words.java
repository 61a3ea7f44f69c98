package vistac.io;

/** Labels as text. */
final class Words {
    private Words() {}

    /** One spelling per number, so that 3 and 3.0 are the same label. NaN is a missing label. */
    static String of(double number) {
        if (Double.isNaN(number)) {
            return "";
        }
        return number == (double) (long) number ? Long.toString((long) number) : Double.toString(number);
    }
}
