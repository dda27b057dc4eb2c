package dev.millrace.internal.typing;

import dev.millrace.EtlException;
import dev.millrace.internal.text.Messages;
import dev.millrace.spi.TextFormat;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A pattern for dates that the user gave: strict, in English and in any letter case. */
final class DatePattern {
    private static final ZonedDateTime SAMPLE = ZonedDateTime.of(2001, 11, 23, 16, 45, 56, 0, ZoneOffset.UTC);

    /** Casts read value after value by the same pattern, and compiling it costs more than using it. */
    private static volatile @Nullable DatePattern latest;

    private final String pattern;
    private final DateTimeFormatter formatter;

    private DatePattern(String pattern) {
        this.pattern = pattern;
        DateTimeFormatterBuilder builder =
                new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
        if (letters(pattern).contains("y")) {
            // Strictly, yyyy is a year of an era, and means nothing without one.
            builder.parseDefaulting(ChronoField.ERA, 1);
        }
        this.formatter = builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
    }

    static DatePattern of(String pattern) {
        DatePattern known = latest;
        if (known == null || !known.pattern.equals(pattern)) {
            known = new DatePattern(pattern);
            latest = known;
        }
        return known;
    }

    /** Refuses a pattern that would not give all that it reads, such as {@code dd/mm/yyyy} or hours with no AM or PM. */
    static void check(String pattern) {
        String fault;
        try {
            DatePattern compiled = of(pattern);
            TemporalAccessor read = compiled.formatter.parse(compiled.formatter.format(SAMPLE));
            String letters = letters(pattern);
            boolean date = read.query(TemporalQueries.localDate()) != null;
            boolean time = read.query(TemporalQueries.localTime()) != null;
            if ((date || time)
                    && date == letters.matches(".*[yuYMLdD].*")
                    && time == letters.matches(".*[HhKkmsS].*")) {
                return;
            }
            fault = "it does not give a whole date or time";
        } catch (IllegalArgumentException | DateTimeException e) {
            fault = String.valueOf(e.getMessage());
        }
        throw new EtlException(
                "The dateFormat " + Messages.quote(pattern) + " cannot be used: " + Messages.sentence(fault)
                        + " Write yyyy for the year, MM for the month, dd for the day, HH for the hour and mm for the minute.");
    }

    /** Returns the order of day and month in a pattern that ends with its year. */
    static TextFormat.DateOrder order(String pattern) {
        String letters = letters(pattern);
        if (letters.matches("[^yu]*d[^yu]*M.*")) {
            return TextFormat.DateOrder.DAY_FIRST;
        }
        return letters.matches("[^yu]*M[^yu]*d.*") ? TextFormat.DateOrder.MONTH_FIRST : TextFormat.DateOrder.UNKNOWN;
    }

    /** Returns the fields of a text that fits the pattern, or null. */
    @Nullable
    TemporalAccessor parse(String text) {
        ParsePosition position = new ParsePosition(0);
        try {
            // Most texts do not fit, and this tells so without an exception.
            boolean fits = formatter.parseUnresolved(text, position) != null && position.getIndex() == text.length();
            return fits ? formatter.parse(text) : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static String letters(String pattern) {
        return pattern.replaceAll("'[^']*'|\\s", "");
    }
}
