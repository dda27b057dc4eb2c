package dev.millrace.internal.typing;

import dev.millrace.Column;
import dev.millrace.Type;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.spi.Fault;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.TextFormat;
import dev.millrace.spi.Vector;
import dev.millrace.spi.VectorBuilder;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What {@code cast} does to a whole vector. */
public final class Casts {
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();

    /** The most digits that always fit in a long. */
    public static final int COMPACT_DIGITS = 18;

    private static final long EXACT_IN_DOUBLE = 1L << 53;

    private Casts() {}

    /** Returns ten to a power from 0 to 18. */
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /**
     * Converts the values of {@code from} to the type, and any precision and scale, of {@code to}. A value that would
     * change becomes null and its row a fault. Text is read in its row's format, and made from the spelling.
     */
    public static Vector cast(Vector values, Column from, Column to, RowFaults faults) {
        return cast(
                values,
                from,
                to,
                faults,
                (value, format) -> Conversions.convert(value, from.type(), format, to.type()));
    }

    static Vector cast(
            Vector values,
            Column from,
            Column to,
            RowFaults faults,
            BiFunction<Object, TextFormat, @Nullable Object> conversion) {
        if (from.type() == to.type() && (to.type() != Type.DECIMAL || holdsAll(to, from))) {
            return values;
        }
        Vector cells = to.type() == Type.TEXT ? Spellings.cells(values, from) : null;
        VectorBuilder result = new VectorBuilder(to.type(), values.size());
        boolean exactNumbers = from.type() == Type.INTEGER || from.type() == Type.DECIMAL;
        for (int row = 0; row < values.size(); row++) {
            if (cells != null && !cells.isNull(row)) {
                result.appendFrom(cells, row);
            } else if (values.isNull(row)) {
                result.append(to.type() == Type.TEXT && values.isJsonNull(row) ? "null" : null);
            } else if (!exactNumbers || !appendCompact(values, row, to, result)) {
                Object value = Objects.requireNonNull(values.get(row));
                try {
                    Object converted = conversion.apply(value, Spellings.format(values, from, row));
                    result.append(
                            to.type() == Type.DECIMAL && converted != null
                                    ? Conversions.fit((BigDecimal) converted, to)
                                    : converted);
                } catch (BadValueException e) {
                    BadValueException shown = value instanceof String text && to.type() == Type.DECIMAL
                            ? e.quoting(Padding.strip(text))
                            : e;
                    faults.add(row, new Fault(from.name(), e.code(), shown.reason()));
                    result.appendNull();
                }
            }
        }
        return Spellings.holdsText(to.type())
                ? Spellings.withFormats(result.build(), to, values, from)
                : result.build();
    }

    /** Tells whether a decimal's digits and its power of ten are exact doubles, so that their quotient is the nearest. */
    public static boolean dividesExactly(long unscaled, int scale) {
        return scale <= COMPACT_DIGITS && Math.abs(unscaled) <= EXACT_IN_DOUBLE;
    }

    /** Tells whether a decimal's digits, with some zeros added, fit both a long and a column. */
    static boolean staysCompact(long unscaled, int zeros, Column column) {
        int room = Math.min(COMPACT_DIGITS, column.precision().orElse(COMPACT_DIGITS)) - zeros;
        return zeros >= 0 && room >= 0 && Math.abs(unscaled) < POWERS_OF_TEN[room];
    }

    private static boolean holdsAll(Column to, Column from) {
        return to.scale().isEmpty()
                || (to.scale().equals(from.scale())
                        && to.precision().orElse(Integer.MAX_VALUE)
                                >= from.precision().orElse(Integer.MAX_VALUE));
    }

    /** Converts between numbers with no object, where that is plainly exact. */
    private static boolean appendCompact(Vector values, int row, Column to, VectorBuilder result) {
        int scale = values.type() == Type.DECIMAL ? values.scale(row) : 0;
        long unscaled = values.getLong(row);
        if (!values.isCompact(row) || scale > COMPACT_DIGITS || unscaled == Long.MIN_VALUE) {
            return false;
        }
        if (to.type() == Type.FLOAT && dividesExactly(unscaled, scale)) {
            result.appendDouble((double) unscaled / POWERS_OF_TEN[scale]);
            return true;
        }
        if (to.type() == Type.INTEGER && unscaled % POWERS_OF_TEN[scale] == 0) {
            result.appendLong(unscaled / POWERS_OF_TEN[scale]);
            return true;
        }
        int added = to.scale().orElse(scale) - scale;
        if (to.type() == Type.DECIMAL && staysCompact(unscaled, added, to)) {
            result.appendPair(unscaled * POWERS_OF_TEN[added], scale + added);
            return true;
        }
        return false;
    }
}
