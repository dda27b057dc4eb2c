package dev.millrace.jdbc.internal.mariadb;

import dev.millrace.Column;
import dev.millrace.Type;
import dev.millrace.internal.typing.JavaValues;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.jdbc.internal.dialect.Values;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Dates and times travel as text, and instants at a known offset, so that neither driver can shift them. */
final class MariaDbValues extends Values {
    private ZoneOffset offset = ZoneOffset.UTC;

    /** Sets the offset at which the server takes and gives instants from now on. */
    void use(ZoneOffset instantsAt) {
        offset = instantsAt;
    }

    @Override
    protected void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        Object local = value instanceof Instant instant ? LocalDateTime.ofInstant(instant, offset) : value;
        super.bind(statement, index, Objects.requireNonNullElse(temporalText(local), value));
    }

    @Override
    public Type typeOf(ResultSetMetaData result, int column) throws SQLException {
        return switch (result.getColumnTypeName(column).toUpperCase(Locale.ROOT)) {
            case "TIMESTAMP" -> Type.INSTANT;
            case "YEAR" -> Type.INTEGER;
            case "BIGINT UNSIGNED" -> Type.DECIMAL;
            case "BIT" -> result.getPrecision(column) == 1 ? Type.BOOLEAN : Type.INTEGER;
            default -> super.typeOf(result, column);
        };
    }

    @Override
    public @Nullable Object read(ResultSet result, int column, Type type) throws SQLException {
        if (type == Type.BOOLEAN || type == Type.TIME) {
            // A tinyint(1) may hold 5 and a time 30 hours, which the drivers would turn into true and 06:00.
            Object stored = super.read(result, column, type == Type.TIME ? Type.TEXT : Type.INTEGER);
            try {
                return JavaValues.forColumn(stored, Column.of("value", type));
            } catch (BadValueException e) {
                throw notA(type, String.valueOf(stored));
            }
        } else if (type == Type.INSTANT) {
            Object local = readDate(result, column, Type.TIMESTAMP);
            return local == null ? null : ((LocalDateTime) local).toInstant(offset);
        }
        Object value = isTemporal(type) ? readDate(result, column, type) : super.read(result, column, type);
        if (value instanceof Long number && (number < 0 || isDigit(number))) {
            checkBits(result.getMetaData(), column, number);
        }
        return value;
    }

    /** The server sends bits that are not straight from a table as bytes or as decimal digits, and does not say which. */
    private static void checkBits(ResultSetMetaData result, int column, long number) throws SQLException {
        if (!result.getColumnTypeName(column).equalsIgnoreCase("BIT")) {
            return;
        } else if (number < 0) {
            throw notA(Type.INTEGER, Long.toUnsignedString(number));
        }
        long rest = number;
        while (isDigit(rest)) {
            rest >>>= Byte.SIZE;
        }
        if (rest == 0 && result.getCatalogName(column).isEmpty()) {
            throw new BadValueException("the server has sent its bits in a form that could mean two numbers");
        }
    }

    private static boolean isDigit(long lowestByte) {
        return (byte) lowestByte >= '0' && (byte) lowestByte <= '9';
    }

    /** A date may have zeros for parts, which one driver turns into null. */
    private @Nullable Object readDate(ResultSet result, int column, Type type) throws SQLException {
        try {
            Object date = super.read(result, column, type);
            String zeros = date == null ? result.getString(column) : null;
            if (zeros != null) {
                throw notA(type, zeros);
            }
            return date;
        } catch (DateTimeException e) {
            throw new BadValueException("it is no real date: " + e.getMessage());
        }
    }
}
