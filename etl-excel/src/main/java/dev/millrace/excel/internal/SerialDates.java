package dev.millrace.excel.internal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** Excel's dates: days since an epoch, with the time of day as the fraction, good to a millisecond. */
final class SerialDates {
    private static final BigDecimal MILLIS_PER_DAY = BigDecimal.valueOf(86_400_000);
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int FRACTION_DIGITS = 15;
    private static final LocalDateTime EPOCH_1900 = LocalDate.of(1899, 12, 30).atStartOfDay();
    private static final LocalDateTime EPOCH_1904 = LocalDate.of(1904, 1, 1).atStartOfDay();

    /** Excel counts a 29 February 1900, which never was, as day 60; other programs don't, so they agree only after it. */
    private static final int PHANTOM_DAY = 60;

    private static final LocalDateTime FIRST = EPOCH_1900.plusDays(PHANTOM_DAY + 1);
    private static final LocalDateTime END = LocalDate.of(10_000, 1, 1).atStartOfDay();
    private static final long LAST_DAY = Duration.between(EPOCH_1900, END).toDays();

    private SerialDates() {}

    /** Returns null where no serial number means exactly this moment. */
    static @Nullable BigDecimal of(LocalDateTime moment) {
        return moment.isBefore(FIRST) || !moment.isBefore(END) ? null : days(Duration.between(EPOCH_1900, moment));
    }

    static @Nullable BigDecimal of(LocalTime time) {
        return days(Duration.ofNanos(time.toNanoOfDay()));
    }

    /** Returns null for a number that Excel shows as no date. */
    static @Nullable LocalDateTime toMoment(double serial, boolean from1904) {
        if (!(serial >= 0 && serial < LAST_DAY) || (!from1904 && (int) serial == PHANTOM_DAY)) {
            return null;
        }
        LocalDateTime epoch = from1904 ? EPOCH_1904 : serial < PHANTOM_DAY ? EPOCH_1900.plusDays(1) : EPOCH_1900;
        return epoch.plus(toDuration(serial));
    }

    static Duration toDuration(double days) {
        return Duration.ofMillis(Math.round(days * MILLIS_PER_DAY.doubleValue()));
    }

    private static @Nullable BigDecimal days(Duration span) {
        return span.toNanosPart() % NANOS_PER_MILLI != 0
                ? null
                : BigDecimal.valueOf(span.toMillis()).divide(MILLIS_PER_DAY, new MathContext(FRACTION_DIGITS + 2));
    }
}
