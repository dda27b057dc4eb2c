package dev.millrace.internal.typing;

import java.time.Month;
import java.time.Year;

/** Reads the commonest spelling of a date, {@code 2024-01-31}, without searching. */
final class PlainDates {
    /** Stands for a text or numbers that give no day of the calendar. */
    static final long NO_DAY = Long.MIN_VALUE;

    static final int LENGTH = 10;

    /** From the first of March of the year 0. */
    private static final int DAYS_TO_1970 = 719_468;

    private PlainDates() {}

    /** Returns the epoch day of a text that is such a date and no more, or {@link #NO_DAY}. */
    static long read(byte[] bytes, int start, int end) {
        if (end - start != LENGTH || bytes[start + 4] != '-' || bytes[start + 7] != '-') {
            return NO_DAY;
        }
        int century = pair(bytes, start);
        int year = pair(bytes, start + 2);
        return (century | year) < 0
                ? NO_DAY
                : epochDay(century * 100 + year, pair(bytes, start + 5), pair(bytes, start + 8));
    }

    static long epochDay(int year, int month, int day) {
        boolean exists = year >= 1
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
        if (!exists) {
            return NO_DAY;
        }
        // Years that start in March have their leap day last. LocalDate would check the fields again, and branch.
        int early = (month - 3) >>> 31;
        int years = year - early;
        int dayOfYear = (153 * (month - 3 + 12 * early) + 2) / 5 + day - 1;
        return years * 365L + years / 4 - years / 100 + years / 400 + dayOfYear - DAYS_TO_1970;
    }

    /** Returns the number of the two digits at a position, or a negative one. */
    static int pair(byte[] bytes, int at) {
        int tens = bytes[at] - '0';
        int ones = bytes[at + 1] - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
    }
}
