package dev.millrace.jdbc.internal.mariadb;

import dev.millrace.Column;
import dev.millrace.Type;
import dev.millrace.internal.typing.JavaValues;
import dev.millrace.jdbc.internal.dialect.Values;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Dates and times travel as text in a session whose zone is UTC, so that neither driver can shift them. */
final class MariaDbValues extends Values {
    @Override
    protected void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        super.bind(statement, index, Objects.requireNonNullElse(temporalText(value), value));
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
            return JavaValues.forColumn(stored, Column.of("value", type));
        } else if (type == Type.INSTANT) {
            Object utc = super.read(result, column, Type.TIMESTAMP);
            return utc == null ? null : ((LocalDateTime) utc).toInstant(ZoneOffset.UTC);
        }
        return super.read(result, column, type);
    }
}
