package dev.millrace.internal.table;

import dev.millrace.internal.typing.Casts;
import dev.millrace.spi.Vector;
import java.math.BigDecimal;
import java.math.MathContext;

/** Arithmetic on decimals that are held as an unscaled long and a scale. */
public final class Decimals {
    private Decimals() {}

    /** Tells whether an unscaled value still fits a long with some more zeros at its end. */
    public static boolean canAddDigits(long unscaled, int digits) {
        if (digits > Casts.COMPACT_DIGITS) {
            return false;
        }
        long power = Casts.powerOfTen(digits);
        return Math.multiplyHigh(unscaled, power) == (unscaled * power) >> 63;
    }

    /** Returns the double nearest to a DECIMAL divided by a positive number. */
    public static double quotient(Vector values, int row, long divisor) {
        int scale = values.scale(row);
        if (values.isCompact(row) && canAddDigits(divisor, scale)) {
            long above = values.getLong(row);
            long below = divisor * Casts.powerOfTen(scale);
            if (above != Long.MIN_VALUE && Casts.dividesExactly(above, 0) && Casts.dividesExactly(below, 0)) {
                return (double) above / below;
            }
        }
        return values.getDecimal(row)
                .divide(BigDecimal.valueOf(divisor), MathContext.DECIMAL128)
                .doubleValue();
    }

    /** Returns about how much of the heap a decimal holds as an object. */
    public static long heapBytes(BigDecimal value) {
        return 120L + value.precision() / 2;
    }
}
