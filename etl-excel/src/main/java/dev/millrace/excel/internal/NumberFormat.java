package dev.millrace.excel.internal;

import dev.millrace.internal.typing.CellKind;
import dev.millrace.internal.value.PlainText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a cell's format says of its number: that it is a date, a span of time, or a code with leading zeros.
 *
 * @param digits the width to which a code is padded
 */
record NumberFormat(Kind kind, int digits) {
    enum Kind {
        NUMBER,
        CODE,
        DATE,
        TIMESTAMP,
        TIME,
        ELAPSED
    }

    static final NumberFormat GENERAL = new NumberFormat(Kind.NUMBER, 0);

    private static final int LONGEST_CODE = 255;
    private static final int SHOWN_DIGITS = 15;

    /** Quoted and escaped text, spacing, colours, conditions and locales: the parts that show no value. */
    private static final Pattern DECORATION = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general");

    static NumberFormat of(String code) {
        String shown = code.length() > LONGEST_CODE
                ? ""
                : DECORATION
                        .matcher(code.toLowerCase(Locale.ROOT))
                        .replaceAll("")
                        .split(";", -1)[0];
        boolean hasTime = shown.contains("h") || shown.contains("s");
        if (code.length() <= LONGEST_CODE && code.matches("00+")) {
            return new NumberFormat(Kind.CODE, code.length());
        } else if (shown.contains("[")) {
            return new NumberFormat(Kind.ELAPSED, 0);
        } else if (shown.contains("y") || shown.contains("d") || (shown.contains("m") && !hasTime)) {
            return new NumberFormat(hasTime ? Kind.TIMESTAMP : Kind.DATE, 0);
        }
        return hasTime ? new NumberFormat(Kind.TIME, 0) : GENERAL;
    }

    /** The formats that ECMA-376 numbers, the East Asian and Thai ones included. */
    static NumberFormat builtIn(String id) {
        return switch (id) {
            case "14",
                    "15",
                    "16",
                    "17",
                    "27",
                    "28",
                    "29",
                    "30",
                    "31",
                    "36",
                    "50",
                    "51",
                    "52",
                    "53",
                    "54",
                    "57",
                    "58",
                    "71",
                    "72",
                    "73",
                    "74",
                    "81" -> new NumberFormat(Kind.DATE, 0);
            case "18", "19", "20", "21", "32", "33", "34", "35", "45", "47", "55", "56", "75", "76", "78", "80" ->
                new NumberFormat(Kind.TIME, 0);
            case "22", "77" -> new NumberFormat(Kind.TIMESTAMP, 0);
            case "46", "79" -> new NumberFormat(Kind.ELAPSED, 0);
            default -> GENERAL;
        };
    }

    /**
     * Returns the cell that a stored number means. Excel stores 19.99 as 19.989999999999998, so a number is the
     * shortest decimal for its double; and a formula's result has the 15 digits that Excel shows.
     */
    Cell read(int column, String stored, boolean computed, boolean from1904) {
        double number = Double.parseDouble(stored);
        if (!Double.isFinite(number)) {
            throw new NumberFormatException(stored);
        } else if (kind != Kind.NUMBER && kind != Kind.CODE) {
            String iso = temporal(number, from1904);
            return iso == null
                    ? Cell.faulty(column, stored, "is formatted as a date or time, but " + stored + " is none")
                    : new Cell(column, CellKind.STRING, iso, null);
        }
        String plain;
        if (number == (long) number && Math.abs(number) < 1e15) {
            plain = Long.toString((long) number);
        } else if (stored.chars().allMatch(character -> character == '-' || Character.isDigit(character))) {
            plain = stored;
        } else {
            BigDecimal decimal = PlainText.decimal(number);
            plain = (computed ? decimal.round(new MathContext(SHOWN_DIGITS)).stripTrailingZeros() : decimal)
                    .toPlainString();
        }
        return plain.length() < digits && plain.chars().allMatch(Character::isDigit)
                ? new Cell(column, CellKind.TEXT, "0".repeat(digits - plain.length()) + plain, null)
                : new Cell(column, CellKind.NUMBER, plain, null);
    }

    private @Nullable String temporal(double serial, boolean from1904) {
        Duration span = SerialDates.toDuration(serial);
        if (kind == Kind.ELAPSED
                || (serial >= 0 && span.toDays() == 0 && !from1904)
                || (kind == Kind.TIME && span.toDays() == 0)) {
            String clock = PlainText.of(LocalTime.MIDNIGHT.plus(span.abs()));
            long hours = span.abs().toHours();
            return (span.isNegative() ? "-" : "") + (hours < 10 ? "0" : "") + hours + clock.substring(2);
        }
        LocalDateTime moment = SerialDates.toMoment(serial, from1904);
        if (moment == null) {
            return null;
        }
        return PlainText.of(
                kind == Kind.DATE && moment.toLocalTime().equals(LocalTime.MIDNIGHT) ? moment.toLocalDate() : moment);
    }
}
