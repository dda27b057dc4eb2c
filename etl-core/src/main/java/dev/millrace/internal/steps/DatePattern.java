package dev.millrace.internal.steps;

import dev.millrace.EtlException;
import dev.millrace.Type;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.typing.Conversions;
import dev.millrace.internal.typing.JavaValues;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.spi.TextFormat;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads dates and times strictly by a user's pattern, in English. The pattern's fields decide the type. */
final class DatePattern implements MapText.Mapping {
    private static final ZonedDateTime SAMPLE =
            ZonedDateTime.of(2021, 11, 23, 14, 35, 46, 0, ZoneId.of("Europe/Paris"));

    private final String pattern;
    private final Type type;
    private transient @Nullable DateTimeFormatter formatter;

    DatePattern(String pattern) {
        this.pattern = pattern;
        try {
            type = JavaValues.typeOf(read(formatter().format(SAMPLE)));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new EtlException(
                    Messages.quote(pattern) + " is not the pattern of a whole date or time, such as"
                            + " \"dd.MM.yyyy HH:mm\".",
                    e);
        }
    }

    Type type() {
        return type;
    }

    @Override
    public @Nullable Object apply(String text) {
        String value = text.strip();
        if (value.isEmpty() || TextFormat.DEFAULT.missingMarks().contains(value.toUpperCase(Locale.ROOT))) {
            return null;
        }
        try {
            return read(value);
        } catch (DateTimeException e) {
            throw new BadValueException(
                    Messages.quote(text) + " is not " + Conversions.noun(type) + " of the form " + pattern);
        }
    }

    private Object read(String text) {
        TemporalAccessor fields = formatter().parse(text);
        boolean hasDay = fields.isSupported(ChronoField.YEAR) || fields.isSupported(ChronoField.DAY_OF_MONTH);
        boolean hasTime = fields.isSupported(ChronoField.HOUR_OF_DAY)
                || fields.isSupported(ChronoField.HOUR_OF_AMPM)
                || fields.isSupported(ChronoField.MINUTE_OF_HOUR);
        if (fields.isSupported(ChronoField.INSTANT_SECONDS)) {
            return instant(text, fields);
        } else if (hasDay) {
            return hasTime ? LocalDateTime.from(fields) : LocalDate.from(fields);
        }
        if (fields.query(TemporalQueries.zone()) != null) {
            throw new DateTimeException("A time of day would lose its zone");
        }
        return LocalTime.from(fields);
    }

    /** Where a zone's clocks change, a time comes twice or never, and java.time would guess. */
    private static Instant instant(String text, TemporalAccessor fields) {
        ZoneId zone = fields.query(TemporalQueries.zoneId());
        if (zone != null
                && fields.query(TemporalQueries.offset()) == null
                && zone.getRules().getValidOffsets(LocalDateTime.from(fields)).size() != 1) {
            throw new BadValueException(
                    Messages.quote(text) + " comes twice or never in " + zone + ", as the clocks change then");
        }
        return Instant.from(fields);
    }

    private DateTimeFormatter formatter() {
        if (formatter == null) {
            // Strict resolving wants an era beside "yyyy", which nobody writes.
            formatter = new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT);
        }
        return formatter;
    }
}
