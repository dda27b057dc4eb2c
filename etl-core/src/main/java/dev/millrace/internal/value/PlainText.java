package dev.millrace.internal.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** The one text that each value has: plain digits, ISO dates, Base64 bytes, compact JSON. */
public final class PlainText {
    private PlainText() {}

    public static String of(Object value) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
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
        BigDecimal decimal = BigDecimal.valueOf(number);
        if (decimal.precision() > 15) {
            // Before Java 19, Double.toString sometimes gives a digit too many: 2.0E-3 is fine, but 2.0E23 is not.
            BigDecimal shorter = decimal.round(new MathContext(15));
            decimal = shorter.doubleValue() == number ? shorter : decimal;
        }
        decimal = decimal.stripTrailingZeros();
        return decimal.scale() < 0 ? decimal.setScale(0) : decimal;
    }

    private static String of(double number) {
        double size = Math.abs(number);
        if (size < 1e-7 || size >= 1e21) {
            return Double.toString(number);
        }
        BigDecimal decimal = decimal(number);
        return decimal.setScale(Math.max(1, decimal.scale())).toPlainString();
    }
}
