package dev.millrace.internal.typing;

import dev.millrace.Type;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.spi.TextFormat;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads one piece of text as a boolean, number, date or time. */
public final class TextValues {
    private TextValues() {}

    /**
     * Returns the value; null for empty text and missing-value marks.
     *
     * @throws BadValueException if the text is no such value, or could be read in two ways
     */
    public static @Nullable Object parse(String text, Type type, TextFormat format) {
        String value = text.strip();
        if (value.isEmpty() || format.missingMarks().contains(value.toUpperCase(Locale.ROOT))) {
            return null;
        }
        try {
            return switch (type) {
                case BOOLEAN -> parseBoolean(value);
                case INTEGER -> Long.valueOf(new BigDecimal(value).longValueExact());
                case DECIMAL -> new BigDecimal(value);
                case FLOAT -> Double.valueOf(new BigDecimal(value).doubleValue());
                case DATE -> LocalDate.parse(value);
                case TIME -> LocalTime.parse(value);
                case TIMESTAMP -> LocalDateTime.parse(value.replace(' ', 'T'));
                case INSTANT -> OffsetDateTime.parse(value.replace(' ', 'T')).toInstant();
                case TEXT, JSON, BYTES -> throw new IllegalStateException("Not a parsed type: " + type);
            };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new BadValueException(Messages.quote(text) + " is not " + Conversions.noun(type));
        }
    }

    private static Boolean parseBoolean(String value) {
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(value);
        }
        return Boolean.valueOf(value);
    }
}
