package dev.millrace.jdbc.internal.h2;

import dev.millrace.Type;
import dev.millrace.jdbc.internal.catalog.ColumnConstraint;
import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.Constraints;
import dev.millrace.jdbc.internal.catalog.DeclaredType;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableConstraint;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.catalog.TypeRequest;
import dev.millrace.jdbc.internal.dialect.Catalog;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** H2's information schema, names and types. Under DATABASE_TO_UPPER=FALSE its own names must be in capitals. */
final class H2Catalog extends Catalog {
    private static final int LONGEST_NAME = 256;
    private static final int MOST_DIGITS = 100_000;

    private static final String COLUMNS = """
            select COLUMN_NAME, data_type_sql(TABLE_SCHEMA, TABLE_NAME, 'TABLE', DTD_IDENTIFIER), IS_NULLABLE,
                IS_GENERATED, IS_IDENTITY, COLUMN_DEFAULT, COLLATION_NAME, DATA_TYPE, IDENTITY_GENERATION
            from INFORMATION_SCHEMA.COLUMNS where TABLE_SCHEMA = ? and TABLE_NAME = ? order by ORDINAL_POSITION""";

    private static final String CONSTRAINTS =
            "select CONSTRAINT_NAME from INFORMATION_SCHEMA.TABLE_CONSTRAINTS where TABLE_SCHEMA = ? and TABLE_NAME = ? and ENFORCED = 'YES' and CONSTRAINT_TYPE = ?";
    private static final String CHECK =
            "select CHECK_CLAUSE from INFORMATION_SCHEMA.CHECK_CONSTRAINTS where CONSTRAINT_SCHEMA = ? and CONSTRAINT_NAME = ?";
    /** A trigger is a Java class. */
    private static final String TRIGGERS =
            "select '' from INFORMATION_SCHEMA.TRIGGERS where EVENT_OBJECT_SCHEMA = ? and EVENT_OBJECT_TABLE = ? and ACTION_TIMING = 'BEFORE'";
    /** These settings hold for each text column that is created. */
    private static final String LOOSE_SETTINGS = """
            select count(*) from INFORMATION_SCHEMA.SETTINGS
            where SETTING_NAME in ('IGNORECASE', 'COLLATION') and SETTING_VALUE not in ('0', 'OFF')""";

    private static final String POSTGRESQL_MODE =
            "select count(*) from INFORMATION_SCHEMA.SETTINGS where SETTING_NAME = 'MODE' and SETTING_VALUE = 'PostgreSQL'";

    /** H2's state for an exception in its own code. */
    private static final String INTERNAL_ERROR = "HY000";

    private static final int MOST_TRIES = 10;

    H2Catalog(Session session) {
        super(session, new Limits(16_384, LONGEST_NAME, true, true));
    }

    /** H2 fills its information schema without a lock, so a query of it fails if another session runs DDL just then. */
    private static <T> T retrying(Supplier<T> query) {
        for (int tries = 1; ; tries++) {
            try {
                return query.get();
            } catch (SqlFailure e) {
                if (tries == MOST_TRIES || !e.state().equals(INTERNAL_ERROR)) {
                    throw e;
                }
            }
        }
    }

    @Override
    protected List<TableColumn> columns(TableId table) {
        return retrying(() -> session.list(COLUMNS, H2Catalog::column, table.schema(), table.name()));
    }

    @Override
    public List<TableConstraint> constraints(TableInfo table, boolean deferrable) {
        List<TableConstraint> all = keys(table);
        TableId id = table.id();
        for (String name : texts(CONSTRAINTS, id.schema(), id.name(), "CHECK")) {
            texts(CHECK, id.schema(), name).forEach(condition -> all.add(check(table, name, condition)));
        }
        List<String> enforced = texts(CONSTRAINTS, id.schema(), id.name(), "FOREIGN KEY");
        Lists.filter(foreignKeys(id), key -> enforced.contains(key.name()))
                .forEach(key -> all.add(new TableConstraint.Reference(key)));
        return all;
    }

    @Override
    public List<String> triggers(TableId table) {
        return texts(TRIGGERS, table.schema(), table.name());
    }

    private List<String> texts(String query, @Nullable Object... arguments) {
        return retrying(() -> session.texts(query, arguments));
    }

    @Override
    protected <T> List<T> metadata(Listing listing, Picker<T> picker) {
        return retrying(() -> super.metadata(listing, picker));
    }

    /** A delete that waited for another replace would miss that one's new rows, so the wait comes first. */
    @Override
    protected Optional<String> guardDelete(TableId table, Slice slice) {
        session.number(session.statements().lockRows(table, slice.inside()), slice.values());
        return Optional.empty();
    }

    @Override
    public ColumnType typeFor(TypeRequest request, int keyColumns) {
        ColumnType type = parse(
                switch (request.kind()) {
                    case BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DATE, JSON, UUID -> request.word();
                    case TINYINT -> session.number(POSTGRESQL_MODE) > 0 ? "smallint" : "tinyint";
                    case DECIMAL -> "numeric" + request.digits(MOST_DIGITS, MOST_DIGITS);
                    case DOUBLE -> "double precision";
                    case TEXT -> "character varying" + (request.size() == 0 ? "" : "(" + request.size() + ")");
                    case TIME -> "time(9)";
                    case TIMESTAMP -> "timestamp(9)";
                    case INSTANT -> "timestamp(9) with time zone";
                    case BYTES -> "binary varying";
                });
        return type.looseIf(keyColumns > 0 && session.number(LOOSE_SETTINGS) > 0);
    }

    @Override
    protected String fold(String plainName) {
        return Sql.get(() -> {
            DatabaseMetaData settings = session.connection().getMetaData();
            return settings.storesUpperCaseIdentifiers()
                    ? plainName.toUpperCase(Locale.ROOT)
                    : settings.storesLowerCaseIdentifiers() ? plainName.toLowerCase(Locale.ROOT) : plainName;
        });
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        String sql = row.getString(2);
        if (sql == null) {
            throw new SQLException("Another session is altering or dropping the table", "40001");
        }
        // A domain is declared by its own name.
        ColumnType type = parse(sql.startsWith("\"") ? row.getString(8) : sql).withSql(sql);
        type = type.looseIf(row.getString(7) != null && !row.getString(7).equalsIgnoreCase("OFF"));
        TableColumn.Generation generation = TableColumn.Generation.of(
                row.getString(4).equals("ALWAYS"), row.getString(5).equals("YES"), "ALWAYS".equals(row.getString(9)));
        return new TableColumn(row.getString(1), type, row.getString(3).equals("YES"), generation, row.getString(6));
    }

    private static ColumnType parse(String sql) {
        DeclaredType type = DeclaredType.parse(sql);
        return switch (type.name()) {
            case "boolean" -> type.holding(Type.BOOLEAN);
            case "tinyint" -> type.signed(Byte.SIZE);
            case "smallint" -> type.signed(Short.SIZE);
            case "integer" -> type.signed(Integer.SIZE);
            case "bigint" -> type.holding(Type.INTEGER);
            case "numeric", "decimal" -> type.decimal(MOST_DIGITS);
            case "decfloat" -> type.holding(Type.DECIMAL, significantDigits(type.number(0, MOST_DIGITS)));
            case "real" -> type.singlePrecision();
            case "float" -> type.number(0, 53) <= 24 ? type.singlePrecision() : type.holding(Type.FLOAT);
            case "double precision" -> type.holding(Type.FLOAT);
            case "character varying", "character large object" -> type.text(Constraints.Unit.UTF16);
            case "character" ->
                type.holding(Type.TEXT, Constraints.length(type.number(0, 1), Constraints.Unit.UTF16))
                        .looseIf(true);
            case "varchar_ignorecase" -> type.text(Constraints.Unit.UTF16).looseIf(true);
            case "enum" -> type.enumOf(type.labels());
            case "uuid" -> type.uuid().looseIf(true);
            case "date" -> type.holding(Type.DATE);
            case "time" -> type.timed(Type.TIME, 0);
            case "timestamp" -> type.timed(Type.TIMESTAMP, 6);
            case "timestamp with time zone" ->
                type.timed(Type.INSTANT, 6).and(Constraints.years(-999_999_999, 999_999_999));
            case "binary" -> type.holding(Type.BYTES, Constraints.exactLength(type.number(0, 1)));
            case "binary varying", "binary large object" -> type.bytes(type.number(0, Integer.MAX_VALUE));
            case "json" -> type.holding(Type.JSON);
            default -> type.holding(Type.TEXT);
        };
    }

    private static ColumnConstraint significantDigits(int most) {
        return (values, row, column) ->
                values.getDecimal(row).stripTrailingZeros().precision() <= most
                        ? null
                        : "has more than the " + most + " digits that " + column + " holds. Widen the column";
    }
}
