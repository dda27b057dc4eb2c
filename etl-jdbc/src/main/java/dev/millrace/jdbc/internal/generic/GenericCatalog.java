package dev.millrace.jdbc.internal.generic;

import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TypeRequest;
import dev.millrace.jdbc.internal.dialect.Catalog;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tables as JDBC's metadata describes them. Its names are patterns, so each row is checked against the name itself. */
final class GenericCatalog extends Catalog {

    /** A default that takes its values from a sequence, whose name is the group. */
    static final Pattern NEXT_VALUE = Pattern.compile("nextval\\((.*)\\)");

    GenericCatalog(Session session) {
        super(session, new Limits(Integer.MAX_VALUE, Integer.MAX_VALUE, false, false));
    }

    /** A result says more about its types than the list of columns does, but nothing about defaults. */
    @Override
    protected List<TableColumn> columns(TableId table) {
        Map<String, ColumnType> types = new HashMap<>();
        String none = "select * from " + session.quote(table) + " where 1 = 0";
        GenericValues values = (GenericValues) session.values();
        session.read(none, new Object[0], query -> {}, empty -> {
            ResultSetMetaData result = empty.getMetaData();
            for (int column = 1; column <= result.getColumnCount(); column++) {
                types.put(result.getColumnName(column), values.columnType(result, column));
            }
            return types;
        });
        return metadata(
                driver -> driver.getColumns(catalogOf(table, driver), table.schema(), table.name(), "%"),
                row -> isAbout(table, row) ? column(row, types) : null);
    }

    /** No standard statement keeps others from adding a child row, so only a foreign key that refuses a delete is safe. */
    @Override
    protected Optional<String> guardDelete(TableId table, Slice slice) {
        String[] kinds = {"TABLE", "BASE TABLE"};
        Listing tables = driver -> driver.getTables(catalogOf(table, driver), table.schema(), table.name(), kinds);
        Listing keys = driver -> driver.getExportedKeys(catalogOf(table, driver), table.schema(), table.name());
        return metadata(tables, row -> isAbout(table, row)).contains(true)
                ? metadata(keys, GenericCatalog::cascade).stream().findFirst()
                : Optional.of(IS_A_VIEW);
    }

    @Override
    public ColumnType typeFor(TypeRequest request, int keyColumns) {
        return new ColumnType("", "", null, List.of());
    }

    private static @Nullable String cascade(ResultSet key) throws SQLException {
        String child = key.getString("FKTABLE_NAME");
        int rule = key.getInt("DELETE_RULE");
        boolean refuses = rule == DatabaseMetaData.importedKeyNoAction || rule == DatabaseMetaData.importedKeyRestrict;
        return refuses ? null : "a delete could cascade into " + child + ". Use upsert(...).";
    }

    private static @Nullable TableColumn column(ResultSet row, Map<String, ColumnType> types) throws SQLException {
        String name = row.getString("COLUMN_NAME");
        boolean nullable = row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
        String defaultSql = row.getString("COLUMN_DEF");
        boolean identity = "YES".equals(row.getString("IS_AUTOINCREMENT"))
                || NEXT_VALUE.matcher(String.valueOf(defaultSql)).matches();
        boolean computed = !identity && "YES".equals(row.getString("IS_GENERATEDCOLUMN"));
        ColumnType type = types.get(name);
        TableColumn.Generation generation = TableColumn.Generation.of(computed, identity, false);
        return type == null ? null : new TableColumn(name, type, nullable, generation, defaultSql);
    }

    private static boolean isAbout(TableId table, ResultSet row) throws SQLException {
        return Objects.equals(table.schema(), row.getString("TABLE_SCHEM"))
                && table.name().equals(row.getString("TABLE_NAME"));
    }
}
