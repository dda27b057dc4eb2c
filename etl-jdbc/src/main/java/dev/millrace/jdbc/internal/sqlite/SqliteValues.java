package dev.millrace.jdbc.internal.sqlite;

import dev.millrace.Type;
import dev.millrace.internal.typing.Casts;
import dev.millrace.internal.typing.Conversions;
import dev.millrace.internal.typing.JavaValues;
import dev.millrace.jdbc.internal.dialect.Values;
import dev.millrace.spi.TextFormat;
import dev.millrace.spi.Vector;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Values as SQLite's own functions read them: dates as ISO text, and a decimal as a number wherever that is exact. */
final class SqliteValues extends Values {
    /** A double gives back any decimal of this many digits. */
    static final int DOUBLE_DIGITS = 15;

    private static final int DOUBLE_EXPONENT = 290;
    private static final long DOUBLE_BOUND = Casts.powerOfTen(DOUBLE_DIGITS);

    /** Returns a decimal as a Long or Double that stands for it exactly, if one does. */
    static @Nullable Number exactNumber(BigDecimal number) {
        BigDecimal shortest = number.stripTrailingZeros();
        boolean isDouble = shortest.precision() <= DOUBLE_DIGITS && Math.abs(shortest.scale()) < DOUBLE_EXPONENT;
        boolean isLong = shortest.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE;
        // 4.0 stays a double, or SQL would divide it as a whole number.
        if (isLong && (number.scale() <= 0 || shortest.precision() - shortest.scale() > DOUBLE_DIGITS)) {
            return number.longValue();
        }
        return isDouble ? Double.valueOf(number.doubleValue()) : null;
    }

    static boolean isShort(Vector decimals, int row) {
        return decimals.isCompact(row)
                && decimals.scale(row) <= DOUBLE_DIGITS
                && decimals.getLong(row) < DOUBLE_BOUND
                && decimals.getLong(row) > -DOUBLE_BOUND;
    }

    @Override
    public void bindCell(PreparedStatement statement, int index, Vector vector, int row) throws SQLException {
        if (vector.type() == Type.DECIMAL && !vector.isNull(row) && vector.scale(row) > 0 && isShort(vector, row)) {
            statement.setDouble(index, (double) vector.getLong(row) / Casts.powerOfTen(vector.scale(row)));
        } else {
            super.bindCell(statement, index, vector, row);
        }
    }

    @Override
    protected void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        String temporal = temporalText(value);
        if (temporal != null) {
            // With a Z, an instant with a fraction would sort before the whole second.
            statement.setString(index, value instanceof Instant ? temporal + "+00:00" : temporal);
        } else if (value instanceof BigDecimal number) {
            Number exact = exactNumber(number);
            statement.setObject(index, exact != null ? exact : number.toPlainString());
        } else {
            super.bind(statement, index, value);
        }
    }

    @Override
    public @Nullable Object read(ResultSet result, int column, Type type) throws SQLException {
        Object stored = result.getObject(column);
        return stored == null ? null : convert(JavaValues.normalize(stored), type);
    }

    /** Converts a Long, Double, String or byte array that SQLite stored. */
    static @Nullable Object convert(Object stored, Type type) {
        if (type == Type.DECIMAL && stored instanceof String digits && digits.matches("-?\\d+(\\.\\d+)?")) {
            return new BigDecimal(digits);
        }
        return Conversions.convert(stored, JavaValues.typeOf(stored), TextFormat.DEFAULT, type);
    }
}
