package dev.millrace.spi;

import dev.millrace.Origin;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A row that cannot go on.
 *
 * @param origin where it came from
 * @param column the column at fault, if one is
 * @param reason what was found and what was expected, with values in double quotes, and then what to do, if anything
 *     particular: {@code "Range Rover" has 11 characters, but cars.model holds 8. Widen the column}
 * @param row the row as the step got it: a JSON object, or the raw text of a row that could not be parsed
 * @param cause the exception behind it, if any
 */
public record BadRow(
        Origin origin,
        @Nullable String column,
        String reason,
        String row,
        @Nullable Throwable cause) implements Serializable {
    /** The most bytes of a value, or of a row that cannot be split, that the rejects show. */
    public static final int LONGEST_SHOWN = 1 << 20;
}
