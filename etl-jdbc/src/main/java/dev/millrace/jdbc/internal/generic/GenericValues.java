package dev.millrace.jdbc.internal.generic;

import dev.millrace.Type;
import dev.millrace.jdbc.internal.catalog.ColumnConstraint;
import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.Constraints;
import dev.millrace.jdbc.internal.catalog.DeclaredType;
import dev.millrace.jdbc.internal.dialect.Values;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;

/** The standard JDBC types, held to the sizes that the driver gives for them. */
final class GenericValues extends Values {
    /** DuckDB's driver says that no time has places of a second. The others of its types have six. */
    private static final Map<String, Integer> DUCKDB_PLACES =
            Map.of("timestamp_s", 0, "timestamp_ms", 3, "timestamp_ns", 9);

    /** Many drivers take earlier dates through the Julian calendar. */
    private static final ColumnConstraint YEARS = Constraints.years(1583, 9999);

    private static final Map<Integer, Integer> BITS = Map.of(Types.TINYINT, 8, Types.SMALLINT, 16, Types.INTEGER, 32);
    private static final List<Integer> TEXTS =
            List.of(Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB, Types.NCHAR, Types.NVARCHAR);

    private final boolean duckDb;

    GenericValues(String product) {
        this.duckDb = product.equals(GenericDialect.DUCKDB);
    }

    /** Returns what a column takes. Its type of value is null if that cannot be known. */
    ColumnType columnType(ResultSetMetaData result, int column) throws SQLException {
        DeclaredType type = DeclaredType.parse(result.getColumnTypeName(column));
        int size = result.getPrecision(column);
        int most = size > 0 ? size : Integer.MAX_VALUE;
        int scale = result.getScale(column);
        int jdbcType = result.getColumnType(column);
        Type kind = typeOf(result, column);
        if (type.name().equals("uuid")) {
            return type.uuid();
        }
        ColumnType unknown = new ColumnType(type.sql(), type.name(), null, List.of());
        return switch (kind) {
            case BOOLEAN, JSON -> type.holding(kind);
            case INTEGER ->
                result.isSigned(column)
                        ? type.signed(BITS.getOrDefault(jdbcType, Long.SIZE))
                        : type.holding(kind, Constraints.range(0, Long.MAX_VALUE));
            case DECIMAL -> size > 0 ? type.holding(kind, Constraints.digits(size, scale)) : type.holding(kind);
            case FLOAT ->
                jdbcType == Types.REAL || (jdbcType == Types.FLOAT && size <= 24)
                        ? type.singlePrecision()
                        : type.holding(kind);
            case DATE -> type.holding(kind, YEARS);
            case TIME, TIMESTAMP, INSTANT -> {
                ColumnType timed = type.timed(kind, duckDb ? DUCKDB_PLACES.getOrDefault(type.name(), 6) : scale);
                yield kind == Type.TIME ? timed : timed.and(YEARS);
            }
            case BYTES ->
                size > 0 && jdbcType == Types.BINARY
                        ? type.holding(kind, Constraints.exactLength(size))
                        : type.bytes(most);
            // Nothing tells how the column compares, or whether it counts a character past U+FFFF twice.
            case TEXT ->
                !TEXTS.contains(jdbcType) || type.name().startsWith("interval")
                        ? unknown
                        : type.holding(kind, Constraints.length(most, Constraints.Unit.UTF16))
                                .looseIf(true);
        };
    }

    /** Not every driver takes a null of no type. The standard lets a character string be cast to any but bytes. */
    @Override
    protected int nullType(Type type) {
        return type == Type.BYTES ? Types.VARBINARY : Types.VARCHAR;
    }
}
