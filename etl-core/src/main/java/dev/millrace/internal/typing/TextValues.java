package dev.millrace.internal.typing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.Type;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.spi.DatePattern;
import dev.millrace.spi.TextFormat;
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
        byte[] bytes = text.getBytes(UTF_8);
        ValueReader reader = new ValueReader(format);
        return reader.read(type, CellKind.TEXT, bytes, 0, bytes.length) ? reader.object(type) : null;
    }

    /** As {@link #parse(String, Type, TextFormat)}, for a text that must fit a pattern. */
    public static @Nullable Object parse(String text, DatePattern pattern) {
        String stripped = Padding.strip(text);
        Object value = pattern.parse(stripped);
        byte[] bytes = stripped.getBytes(UTF_8);
        if (value == null && !ValueReader.isMissing(TextFormat.DEFAULT, bytes, 0, bytes.length)) {
            throw new BadValueException(text, "is not a date or time of the form " + pattern);
        }
        return value;
    }

    /**
     * Returns what a text could be in some file: BOOLEAN, DECIMAL for any number, DATE for any date or time, or TEXT. Returns
     * null for empty text and missing-value marks.
     */
    public static @Nullable Type resembles(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        Classifier classifier = new Classifier(TextFormat.DEFAULT);
        int readings = classifier.classify(CellKind.TEXT, bytes, 0, bytes.length, new ColumnEvidence());
        if (readings == Readings.ALL) {
            return null;
        } else if (Signs.any(readings, Readings.NUMBERS | Readings.TEMPORAL)) {
            return Signs.any(readings, Readings.NUMBERS) ? Type.DECIMAL : Type.DATE;
        }
        return readings == Readings.BOOLEAN ? Type.BOOLEAN : Type.TEXT;
    }

    /** Tells whether a text could be a number, a date, a boolean or a code of digits. */
    public static boolean looksLikeValue(String text) {
        Type type = resembles(text);
        return type != null && (type != Type.TEXT || text.chars().allMatch(Character::isDigit));
    }
}
