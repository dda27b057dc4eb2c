package dev.millrace.spi;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a source learnt about a column while choosing its type.
 *
 * @param vacant whether it holds only nulls, empty text and missing-value marks, and so agrees with any type
 * @param whyText for a text column, the first value that kept it from being anything narrower, with its place, such
 *     as {@code "12.5O" at cars.csv, line 7}
 * @param format how its text is read when a step or a target needs a number or a date from it
 */
public record Inference(boolean vacant, @Nullable String whyText, TextFormat format) implements Serializable {
    /** For a column whose type was declared or computed. */
    public static final Inference NONE = new Inference(false, null, TextFormat.DEFAULT);

    /** For a column with no value at all. */
    public static final Inference VACANT = new Inference(true, null, TextFormat.DEFAULT);
}
