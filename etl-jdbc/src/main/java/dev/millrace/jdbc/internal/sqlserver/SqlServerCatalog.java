package dev.millrace.jdbc.internal.sqlserver;

import dev.millrace.internal.text.Errors;
import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TypeRequest;
import dev.millrace.jdbc.internal.dialect.Catalog;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import dev.millrace.jdbc.internal.driver.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the catalog views. A table that another transaction has created keeps its rows in them locked until the commit,
 * so whatever reaches past one table is read without locks.
 */
final class SqlServerCatalog extends Catalog {
    private static final int LONGEST_NAME = 128;
    private static final int MOST_COLUMNS = 1024;

    private static final String TABLES = """
            select s.name, o.name from %1$s.objects o with (nolock)
            join %1$s.schemas s with (nolock) on s.schema_id = o.schema_id
            where o.type in ('U', 'V') and\s""";

    /** The system type of a vector, whose own type has the number 255, is varbinary. */
    private static final String COLUMNS = """
            select name, type_name(case user_type_id when 255 then user_type_id else system_type_id end),
                max_length, [precision], scale, collation_name,
            cast(collationproperty(collation_name, 'CodePage') as int), is_nullable, is_identity,
            is_computed, generated_always_type, default_object_id
            from %s.columns where object_id = object_id(?) order by column_id""";

    private static final String KEYS = """
            select i.name, c.name, i.is_primary_key from %1$s.indexes i
            join %1$s.index_columns k on k.object_id = i.object_id and k.index_id = i.index_id
            join %1$s.columns c on c.object_id = k.object_id and c.column_id = k.column_id
            where i.object_id = object_id(?) and i.is_unique = 1 and i.has_filter = 0 and i.is_disabled = 0
            and k.key_ordinal > 0 order by i.index_id, k.key_ordinal""";

    private static final String REFERENCES = """
            select s.name, o.name, f.constraint_object_id, c.name, p.name from %1$s.foreign_key_columns f with (nolock)
            join %1$s.objects o with (nolock) on o.object_id = f.parent_object_id
            join %1$s.schemas s with (nolock) on s.schema_id = o.schema_id
            join %1$s.columns c with (nolock) on c.object_id = f.parent_object_id and c.column_id = f.parent_column_id
            join %1$s.columns p with (nolock) on p.object_id = f.referenced_object_id and p.column_id = f.referenced_column_id
            where f.referenced_object_id = object_id(?) order by f.constraint_object_id, f.constraint_column_id""";
    private static final String CASCADES = """
            select distinct s.name, o.name from %1$s.foreign_keys f with (nolock)
            join %1$s.objects o with (nolock) on o.object_id = f.parent_object_id
            join %1$s.schemas s with (nolock) on s.schema_id = o.schema_id
            where f.referenced_object_id = object_id(?) and f.parent_object_id <> f.referenced_object_id
            and f.delete_referential_action <> 0 order by s.name, o.name""";
    /** The views hide the keys of tables on which the user has no rights. These functions see only their own database. */
    private static final String UNSEEN_REFERENCES = """
            exec %s.sp_executesql N'select objectproperty(id, ''IsView'') from (select object_id(@table) as id) t
            where objectproperty(id, ''IsView'') = 1 or (objectproperty(id, ''TableHasForeignRef'') = 1
            and has_perms_by_name(quotename(db_name()), ''DATABASE'', ''VIEW DEFINITION'') = 0
            and has_perms_by_name(quotename(db_name()), ''DATABASE'', ''SELECT'') = 0)', N'@table nvarchar(800)', ?""";

    private static final String SEES_TOO_LITTLE =
            "other tables reference it, and a delete could cascade into one that this user cannot see."
                    + " Grant VIEW DEFINITION or SELECT on the database, or use upsert(...).";
    private static final String IGNORING_INDEXES =
            "select name from %s.indexes where object_id = object_id(?) and ignore_dup_key = 1";

    SqlServerCatalog(Session session) {
        super(session, new Limits(MOST_COLUMNS, LONGEST_NAME, false, true));
    }

    @Override
    public @Nullable String currentSchema() {
        return session.texts("select coalesce(schema_name(), 'dbo')").get(0);
    }

    @Override
    public List<String> schemas(@Nullable String catalog) {
        return session.list("select name from " + views(catalog) + ".schemas with (nolock)", row -> row.getString(1));
    }

    @Override
    public List<TableId> tables(@Nullable String catalog, @Nullable String schema) {
        String query = TABLES.formatted(views(catalog));
        Sql.RowMapper<TableId> id = row -> new TableId(catalog, row.getString(1), row.getString(2));
        return schema != null
                ? session.list(query + "s.name = ?", id, schema)
                : session.list(
                        query + "s.name in (schema_name(), 'dbo') order by case s.name when 'dbo' then 1 else 0 end",
                        id);
    }

    @Override
    protected List<TableColumn> columns(TableId table) {
        List<TableColumn> columns = about(table, COLUMNS, SqlServerCatalog::column);
        if (columns.isEmpty()) {
            throw Errors.retryable(
                    "Another session has just dropped " + table + ", or undone creating it. Run the load again.");
        }
        return columns;
    }

    @Override
    protected List<KeyPart> keyParts(TableId table) {
        return about(table, KEYS, KeyPart::read);
    }

    @Override
    public List<ForeignKey> references(TableId parent) {
        return ForeignKey.join(about(parent, REFERENCES, row -> {
            TableId child = new TableId(parent.catalog(), row.getString(1), row.getString(2));
            return new ForeignKey(
                    row.getString(3), child, List.of(row.getString(4)), parent, List.of(row.getString(5)), "");
        }));
    }

    /**
     * Under row locks, a reader without a snapshot could pass some old rows, wait, and go on among the new. A snapshot
     * hides a child that another session is adding, and the delete would wait for it and cascade. Children are locked
     * first, as they are by that session.
     */
    @Override
    protected Optional<String> guardDelete(TableId table, Slice slice) {
        about(table, CASCADES, row -> new TableId(table.catalog(), row.getString(1), row.getString(2)))
                .forEach(child -> hold(child, "tablock"));
        hold(table, "tablockx");
        return about(table, UNSEEN_REFERENCES, row -> row.getInt(1) == 1 ? IS_A_VIEW : SEES_TOO_LITTLE).stream()
                .findFirst();
    }

    /** Tells whether a table exists and has some columns, with their types. */
    boolean hasColumns(TableId table, List<TableColumn> wanted) {
        Function<TableColumn, String> declaration =
                column -> column.name() + " " + column.type().sql().replaceFirst(" collate .*", "");
        return Lists.map(about(table, COLUMNS, SqlServerCatalog::column), declaration)
                .containsAll(Lists.map(wanted, declaration));
    }

    /** Babelfish calls itself SQL Server, and its bulk copy garbles dates and UUIDs. */
    boolean isBabelfish() {
        return session.exists("select 1 where serverproperty('BabelfishVersion') is not null");
    }

    /** Such an index drops a row with only a warning, which bulk copy does not pass on. */
    void refuseIgnoredDuplicates(TableId table) {
        List<String> indexes = about(table, IGNORING_INDEXES, row -> row.getString(1));
        if (!indexes.isEmpty()) {
            throw Errors.mistake(
                    "The index " + indexes.get(0) + " of " + table.name() + " would drop rows without saying which."
                            + " Set its IGNORE_DUP_KEY to OFF, and use distinct(...) or upsert(...).");
        }
    }

    @Override
    public ColumnType typeFor(TypeRequest request, int keyColumns) {
        return SqlServerTypes.nearest(request, keyColumns);
    }

    @Override
    public ColumnType identity(ColumnType type) {
        return type.withSql(type.sql() + " identity");
    }

    /** A name is counted in UTF-16 units, and its trailing spaces do not count. */
    @Override
    public String truncate(String name) {
        int end = Math.min(name.length(), LONGEST_NAME);
        if (end < name.length() && Character.isLowSurrogate(name.charAt(end))) {
            end--;
        }
        return name.substring(0, end).stripTrailing();
    }

    private <T> List<T> about(TableId table, String query, Sql.RowMapper<T> mapper) {
        return session.list(query.formatted(views(table.catalog())), mapper, session.quote(table));
    }

    private void hold(TableId table, String lock) {
        session.texts("select top (1) 1 from " + session.quote(table) + " with (" + lock + ", holdlock)");
    }

    private String views(@Nullable String catalog) {
        return catalog == null ? "sys" : session.quote(catalog) + ".sys";
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        String name = row.getString(1);
        // Spatial and other CLR types have no system type.
        String typeName = Objects.requireNonNullElse(row.getString(2), "clr");
        String declared = SqlServerTypes.declaration(typeName, row.getInt(3), row.getInt(4), row.getInt(5));
        String collation = row.getString(6);
        ColumnType type = SqlServerTypes.parse(declared, row.getInt(7));
        boolean nullable = row.getBoolean(8);
        boolean identity = row.getBoolean(9);
        // "timestamp" is the catalog's word for rowversion.
        boolean computed = row.getBoolean(10) || row.getInt(11) != 0 || typeName.equals("timestamp");
        // Reading the expression takes a right that loading does not.
        String defaultSql = row.getInt(12) == 0 ? null : "default";
        type = collation == null ? type : type.withSql(declared + " collate " + collation);
        return new TableColumn(name, type, nullable, TableColumn.Generation.of(computed, identity, true), defaultSql);
    }
}
