package dev.millrace.internal.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The one text that each value has: plain digits, ISO dates, Base64 bytes, compact JSON. */
public final class PlainText {
    /** Past this a decimal's plain digits would fill the heap: {@code 1e999999999} is eleven characters. */
    public static final int MAX_DIGITS = 150_000;

    /** A fraction that would be a number of thousands where the decimal mark is a comma. */
    public static final Pattern LIKE_THOUSANDS = Pattern.compile("[-+]?[1-9]\\d{0,2}\\.\\d{3}");

    private PlainText() {}

    public static String of(Object value) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof BigDecimal number) {
            return Math.abs((long) number.scale()) > MAX_DIGITS ? number.toString() : number.toPlainString();
        } else if (value instanceof LocalDateTime timestamp) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(timestamp);
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof Double number) {
            return Double.isFinite(number) ? of(number.doubleValue()) : number.toString();
        } else if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        } else if (value instanceof Map || value instanceof List) {
            return JsonWriter.write(value);
        }
        return value.toString();
    }

    /** The decimal that people mean by a finite double. */
    public static BigDecimal decimal(double number) {
        BigDecimal decimal = shortest(number);
        return decimal.scale() < 0 ? decimal.setScale(0) : decimal;
    }

    /** The double that people mean by a float: 0.1 for {@code 0.1f}, and not 0.10000000149. */
    public static double widen(float number) {
        return Double.parseDouble(NumberOutput.toString(number, true));
    }

    private static String of(double number) {
        if (number == 0) {
            return Double.toString(number);
        }
        BigDecimal decimal = shortest(number);
        int exponent = decimal.precision() - decimal.scale() - 1;
        boolean plain = exponent >= -7 && exponent < 21;
        BigDecimal shown = plain ? decimal : decimal.scaleByPowerOfTen(-exponent);
        return shown.setScale(Math.max(1, shown.scale())).toPlainString() + (plain ? "" : "E" + exponent);
    }

    /** Before Java 19, Double.toString may give digits to spare: 2e23 as 1.9999999999999998E23. */
    private static BigDecimal shortest(double number) {
        return new BigDecimal(NumberOutput.toString(number, true)).stripTrailingZeros();
    }
}
