package dev.millrace.jdbc.internal.mariadb;

import static dev.millrace.internal.text.Errors.mistake;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.Type;
import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.DeclaredType;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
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
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** MariaDB's and MySQL's information schema and names. A schema is a database. */
final class MariaDbCatalog extends Catalog {
    private static final String FOREIGN_KEYS = """
            select constraint_name, table_schema, table_name, column_name,
                referenced_table_schema, referenced_table_name, referenced_column_name
            from information_schema.key_column_usage %s order by table_schema, table_name, constraint_name, ordinal_position""";

    private static final int LONGEST_NAME = 64;
    private static final int TABLE_SKIPPED = 1684;
    private static final long PAUSE_NANOS = 5_000_000;

    static final String OF_TABLE = " where table_schema = ? and table_name = ?";

    private static final String TO_TABLE =
            " where cast(referenced_table_schema as binary) = ? and cast(referenced_table_name as binary) = ?";
    private static final String BASE_TABLES =
            "select table_schema, table_name from information_schema.tables where table_schema = database() and table_type in ('BASE TABLE', 'SYSTEM VERSIONED')";
    private static final String ENFORCED =
            " where table_schema = ? and table_name = ? and referenced_table_name is not null and @@foreign_key_checks";
    /** The check that makes a column JSON is one that every converted value passes. */
    private static final String MARIADB_CHECKS = """
            select constraint_name, check_clause from information_schema.check_constraints
            where constraint_schema = ? and table_name = ? and @@check_constraint_checks
              and check_clause <> concat('json_valid(`', constraint_name, '`)')""";

    private static final String MYSQL_CHECKS = """
            select c.constraint_name, c.check_clause
            from information_schema.table_constraints t join information_schema.check_constraints c
              on c.constraint_schema = t.constraint_schema and c.constraint_name = t.constraint_name
            where t.table_schema = ? and t.table_name = ? and t.constraint_type = 'CHECK' and t.enforced = 'YES'""";
    private static final String TRIGGERS = """
            select coalesce(action_statement, '') from information_schema.triggers
            where event_object_schema = ? and event_object_table = ? and action_timing = 'BEFORE' and event_manipulation <> 'DELETE'""";

    private static final Pattern JDBC_ESCAPE = Pattern.compile("(?i)\\{\\s*(fn|call|oj|escape|\\?|[dt][^}]*')");

    private final boolean mariaDbServer;
    private final MariaDbTypes types;

    MariaDbCatalog(Session session, boolean mariaDbServer) {
        super(session, new Limits(1017, LONGEST_NAME, false, true));

        this.mariaDbServer = mariaDbServer;
        this.types = new MariaDbTypes(mariaDbServer);
    }

    @Override
    public @Nullable String currentSchema() {
        return session.texts("select database()").get(0);
    }

    @Override
    public List<String> schemas(@Nullable String catalog) {
        return session.texts("select schema_name from information_schema.schemata");
    }

    @Override
    public List<TableId> tables(@Nullable String catalog, @Nullable String schema) {
        String database = schema != null ? schema : currentSchema();
        return session.list(
                "select table_name from information_schema.tables where table_schema = ?",
                row -> new TableId(catalog, database, row.getString(1)),
                database);
    }

    @Override
    public List<TableId> baseTables() {
        return session.list(BASE_TABLES, row -> new TableId(null, row.getString(1), row.getString(2)));
    }

    @Override
    protected List<TableColumn> columns(TableId table) {
        engineWithoutTransactions(table).ifPresent(engine -> {
            throw mistake(table.name() + " uses the engine " + engine + ", which cannot roll back, so"
                    + " a failed load would leave it half written. Change its engine to InnoDB.");
        });
        return read(table);
    }

    Optional<String> engineWithoutTransactions(TableId table) {
        String query = "select engine from information_schema.tables" + OF_TABLE
                + " and engine in (select engine from information_schema.engines where transactions = 'NO')";
        return about(table, query).stream().findFirst();
    }

    @Override
    protected Optional<String> guardDelete(TableId table, Slice slice) {
        if (about(table, "select table_type from information_schema.tables" + OF_TABLE)
                .contains("VIEW")) {
            return Optional.of(IS_A_VIEW);
        }
        String danger =
                "a delete could cascade into a table that this user cannot see. Grant SELECT on the whole database, and on"
                        + " any table outside it that references this one, or use upsert(...).";
        return new HiddenTables(session, this, mariaDbServer).mayReference(table)
                ? Optional.of(danger)
                : Optional.empty();
    }

    List<String> about(TableId table, String query) {
        return definitions(table, query, row -> row.getString(1));
    }

    /** Returns the types of a table's columns by name; none if there is no such table. */
    Map<String, Type> typesOf(TableId table) {
        return read(table).stream()
                .collect(Collectors.toMap(
                        TableColumn::name, column -> column.type().typeFor(Type.TEXT)));
    }

    /** A row has 65,535 bytes for its VARCHARs, and half a page for those of at most 255 bytes and all else. */
    @Override
    public boolean holdsLengths(TableInfo table) {
        long[] bytes = table.columns().stream()
                .map(TableColumn::type)
                .mapToLong(type -> type.name().equals("varchar")
                        ? 4L * DeclaredType.parse(type.sql()).number(0, 0)
                        : 20)
                .toArray();
        return LongStream.of(bytes).sum() <= 60_000
                && LongStream.of(bytes).map(size -> size > 255 ? 41 : size + 1).sum() <= 8000;
    }

    @Override
    public TableInfo describeSource(TableId table) {
        return describe(table, read(table));
    }

    @Override
    protected List<KeyPart> keyParts(TableId table) {
        String query = "select index_name, column_name, index_name = 'PRIMARY' from information_schema.statistics"
                + OF_TABLE + " and non_unique = 0 order by index_name, seq_in_index";
        return definitions(table, query, KeyPart::read);
    }

    @Override
    public List<ForeignKey> references(TableId parent) {
        return foreignKeys(parent, TO_TABLE);
    }

    /** Told which table to look in, the server does not open all that it has. */
    @Override
    public List<ForeignKey> selfReferences(TableId table) {
        String itself =
                " and cast(referenced_table_schema as binary) = table_schema and cast(referenced_table_name as binary) = table_name";
        return foreignKeys(table, OF_TABLE + itself);
    }

    private List<ForeignKey> foreignKeys(TableId table, String condition) {
        return ForeignKey.join(
                definitions(table, FOREIGN_KEYS.formatted(condition), row -> ForeignKey.readPart(table, row)));
    }

    @Override
    public List<TableConstraint> constraints(TableInfo table, boolean deferrable) {
        List<TableConstraint> all = keys(table);
        all.addAll(Lists.map(foreignKeys(table.id(), ENFORCED), TableConstraint.Reference::new));
        String checks = mariaDbServer ? MARIADB_CHECKS : MYSQL_CHECKS;
        all.addAll(definitions(table.id(), checks, row -> check(table, row.getString(1), condition(row.getString(2)))));
        return all;
    }

    @Override
    public List<String> triggers(TableId table) {
        return about(table, TRIGGERS);
    }

    /** MySQL shows a condition escaped as if it stood in quotes, and each byte of a text as a character of its own. */
    private String condition(String shown) {
        return mariaDbServer ? shown : new String(unescape(shown).getBytes(ISO_8859_1), UTF_8);
    }

    /** To both drivers, a schema is a catalog. */
    @Override
    protected @Nullable String catalogOf(TableId table, DatabaseMetaData driver) {
        return table.schema();
    }

    @Override
    protected @Nullable String schemaOf(ResultSet key, String end, TableId table) throws SQLException {
        return Objects.requireNonNullElse(super.schemaOf(key, end, table), key.getString(end + "TABLE_CAT"));
    }

    @Override
    public ColumnType typeFor(TypeRequest request, int keyColumns) {
        return types.nearest(request, keyColumns);
    }

    @Override
    public ColumnType identity(ColumnType type) {
        return type.withSql(type.sql() + " auto_increment");
    }

    /** InnoDB refuses to create a table whose rows might not fit into half a page. Long columns take the most of that. */
    @Override
    public Optional<String> whyTooWide(TableInfo table, String database) {
        int most = mariaDbServer ? 383 : 196;
        long texts = table.columns().stream()
                .filter(column -> column.type().name().matches("long.*|json"))
                .count();
        return texts > most && session.number("select @@innodb_page_size") <= 16_384
                ? Optional.of(texts + " columns of text, bytes or JSON, but " + database + " allows " + most)
                : super.whyTooWide(table, database);
    }

    /**
     * MySQL's driver takes a backslash as escaping the quote after it, and would then put values into names. It also rewrites
     * JDBC's escapes inside backticks, so that {@code {fname}} would become {@code ame}.
     */
    @Override
    public boolean allowsName(String storedName) {
        return super.allowsName(storedName)
                && storedName.codePoints().allMatch(Character::isBmpCodePoint)
                && !(storedName + "`").contains("\\`")
                && (mariaDbServer || !JDBC_ESCAPE.matcher(storedName).find());
    }

    /** A name cannot end in a space. */
    @Override
    public String truncate(String name) {
        return super.truncate(name).stripTrailing();
    }

    private List<TableColumn> read(TableId table) {

        // MariaDB's JSON is a LONGTEXT with this check.
        String ofChecks =
                "select check_clause from information_schema.check_constraints where constraint_schema = ? and table_name = ?";
        List<String> checks = mariaDbServer ? about(table, ofChecks) : List.of();
        String query =
                "select column_name, column_type, is_nullable, extra, column_default, collation_name, column_comment"
                        + " from information_schema.columns" + OF_TABLE + " order by ordinal_position";
        return definitions(table, query, row -> column(row, checks));
    }

    private TableColumn column(ResultSet row, List<String> checks) throws SQLException {
        String name = row.getString(1);
        boolean json = checks.contains("json_valid(`" + name.replace("`", "``") + "`)");
        ColumnType type = types.declared(json ? "json" : row.getString(2), row.getString(6), row.getString(7));
        String extra = row.getString(4).toLowerCase(Locale.ROOT);
        boolean computed = extra.matches(".*(virtual|stored|persistent).*");
        TableColumn.Generation generation =
                TableColumn.Generation.of(computed, extra.contains("auto_increment"), false);
        String shown = row.getString(5);
        String defaultSql = mariaDbServer || shown == null ? shown : asSql(shown, extra, type);
        boolean nullable = row.getString(3).equals("YES");
        return new TableColumn(name, type, nullable, generation, "NULL".equals(defaultSql) ? null : defaultSql);
    }

    /** MySQL shows a default's text with no quotes, and an expression with a backslash before its quotes and backslashes. */
    private static String asSql(String shown, String extra, ColumnType type) {
        if (extra.contains("default_generated")) {
            return unescape(shown);
        }
        return shown.matches(type.type() == Type.TEXT ? "(?!)" : "-?[.\\d]+|b'[01]+'|0x\\p{XDigit}+")
                ? shown
                : "_utf8mb4 x'" + HexFormat.of().formatHex(shown.getBytes(UTF_8)) + "'";
    }

    private static String unescape(String shown) {
        return shown.replaceAll("\\\\(['\\\\])", "$1");
    }

    /**
     * Returns the distinct rows of a query that takes a table's schema and name. To a session that holds any lock, the
     * server does not show a table that another is creating or altering, and only warns. So it is asked until it has.
     */
    private <T> List<T> definitions(TableId table, String query, Sql.RowMapper<T> mapper) {
        long deadline = System.nanoTime() + session.lockTimeout().toNanos();
        Set<T> rows = new LinkedHashSet<>();
        for (List<String> neverSeen = null; ; LockSupport.parkNanos(PAUSE_NANOS)) {
            rows.addAll(session.list(query, mapper, table.schema(), table.name()));
            List<String> skipped =
                    session.list("show warnings", row -> row.getInt(2) == TABLE_SKIPPED ? row.getString(3) : "");
            neverSeen = Objects.requireNonNullElse(neverSeen, skipped).stream()
                    .filter(warning -> !warning.isEmpty() && skipped.contains(warning))
                    .toList();
            if (neverSeen.isEmpty()) {
                return List.copyOf(rows);
            } else if (System.nanoTime() - deadline > 0) {
                throw new SqlFailure(neverSeen.get(0), "HYT00");
            }
        }
    }
}
