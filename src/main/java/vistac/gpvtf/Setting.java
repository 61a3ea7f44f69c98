package vistac.gpvtf;

import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Set;
import vistac.error.InputException;

/** The hyper-parameters of GPVTF. Options, help, run records and model files are all made from this one table. */
public enum Setting {
    ALPHA(0.2, Range.FRACTION, "Weight of view 2 in the fused space (Eq. 1).", Part.MODEL),
    BETA(1, Range.NOT_NEGATIVE, "Weight of the fused KL (Eq. 4).", Part.TRAINING, Part.FUSED_KL),
    GAMMA(1, Range.POSITIVE, "Degrees of freedom of the Student-t (Eq. 2).", Part.MODEL),
    LAMBDA(0.1, Range.NOT_NEGATIVE, "Weight of the generators' squared error (Eq. 7).", Part.TRAINING, Part.GANS),
    PHI1(0.01, Range.NOT_NEGATIVE, "Weight of generator 1 in the fused space (Eq. 9).", Part.GANS),
    PHI2(0.01, Range.NOT_NEGATIVE, "Weight of generator 2 in the fused space (Eq. 9).", Part.GANS),
    SIGMA(0.1, Range.NOT_NEGATIVE, "Deviation of the normal noise.", Part.GANS),
    EPOCHS(30, Range.COUNT, "Passes over the data.", Part.MODEL),
    BATCH(64, Range.SIZE, "Rows per step.", Part.TRAINING),
    ENCODER_RATE(1e-4, Range.POSITIVE, "Learning rate of the encoders.", Part.TRAINING),
    GENERATOR1_RATE(3e-6, Range.POSITIVE, "Learning rate of generator 1.", Part.TRAINING, Part.GANS),
    GENERATOR2_RATE(4e-6, Range.POSITIVE, "Learning rate of generator 2.", Part.TRAINING, Part.GANS),
    DISCRIMINATOR_RATE(1e-6, Range.POSITIVE, "Learning rate of the discriminators.", Part.TRAINING, Part.GANS),
    GENERATOR_STEPS(5, Range.SIZE, "Generator steps per discriminator step.", Part.TRAINING, Part.GANS),
    ENCODER_WIDTH(512, Range.SIZE, "Hidden units of an encoder.", Part.MODEL),
    CODE_WIDTH(128, Range.SIZE, "Dimensions of the shared space.", Part.MODEL),
    NOISE_WIDTH(32, Range.SIZE, "Normal values in a generator's noise.", Part.GANS),
    GENERATOR_WIDTH(256, Range.SIZE, "Hidden units per generator layer.", Part.GANS),
    DISCRIMINATOR_WIDTH(128, Range.SIZE, "Hidden units of a discriminator.", Part.TRAINING, Part.GANS),
    KMEANS_STARTS(3, Range.SIZE, "k-means++ starts before training.", Part.MODEL),
    KMEANS_ROUNDS(10, Range.COUNT, "Most k-means rounds per epoch.", Part.TRAINING);

    /** A part of the method, without which a setting has no effect. */
    public enum Part {
        MODEL,
        TRAINING,
        GANS,
        FUSED_KL
    }

    private static final double LARGEST = 1e6;

    private enum Range {
        FRACTION("from 0 to 1"),
        NOT_NEGATIVE("from 0 to 1000000"),
        POSITIVE("above 0, and at most 1000000"),
        COUNT("a whole number from 0 to 1000000"),
        SIZE("a whole number from 1 to 1000000");

        private final String words;

        Range(String words) {
            this.words = words;
        }

        boolean holds(double value) {
            return value <= LARGEST
                    && switch (this) {
                        case FRACTION -> value >= 0 && value <= 1;
                        case NOT_NEGATIVE -> value >= 0;
                        case POSITIVE -> value > 0;
                        case COUNT -> value >= 0 && value == Math.rint(value);
                        case SIZE -> value >= 1 && value == Math.rint(value);
                    };
        }
    }

    private final double paperValue;
    private final Range range;
    private final String meaning;

    @SuppressWarnings("ImmutableEnumChecker") // made by Set.of
    private final Set<Part> parts;

    Setting(double paperValue, Range range, String meaning, Part... parts) {
        this.paperValue = paperValue;
        this.range = range;
        this.meaning = meaning;
        this.parts = Set.of(parts);
    }

    /** The name in options and files, such as {@code encoder-rate}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Its value in the default method, if that has it. The widths are raised to the code's, which the data decides. */
    public OptionalDouble defaultValue() {
        return switch (this) {
            case GAMMA, ENCODER_RATE -> OptionalDouble.of(paperValue);
            case EPOCHS -> OptionalDouble.of(3);
            case BATCH, ENCODER_WIDTH, GENERATOR_WIDTH -> OptionalDouble.of(128);
            case KMEANS_STARTS -> OptionalDouble.of(10);
            default -> OptionalDouble.empty();
        };
    }

    /** The paper's value or, where it gives none, the one chosen in docs/gpvtf.md. */
    public double paperValue() {
        return paperValue;
    }

    public String meaning() {
        return meaning;
    }

    public boolean isWhole() {
        return range == Range.COUNT || range == Range.SIZE;
    }

    public boolean needs(Part part) {
        return parts.contains(part);
    }

    /** Refuses a value outside this setting's range. */
    public void check(double value) {
        if (!range.holds(value)) {
            throw new InputException(key() + " must be " + range.words + ", not "
                    + Double.toString(value).replaceFirst("\\.0$", ""));
        }
    }
}
