package dev.millrace.jdbc.internal.mariadb;

import dev.millrace.Type;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Catalog;
import dev.millrace.jdbc.internal.dialect.ColumnReader;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.InsertWriter;
import dev.millrace.jdbc.internal.dialect.RowWriter;
import dev.millrace.jdbc.internal.dialect.SqlText;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Statements;
import dev.millrace.jdbc.internal.session.Link;
import dev.millrace.jdbc.internal.session.Sql;
import dev.millrace.jdbc.internal.session.SqlFailure;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** MariaDB and MySQL: DDL commits by itself, and rows go by bulk batches, since LOAD DATA LOCAL cuts values silently. */
public final class MariaDbDialect extends Dialect {
    private static final int LOCK_WAIT_TIMEOUT = 1205;
    private static final Set<Integer> DATA_ERRORS = Set.of(1265, 1364, 1366, 1644, 3819);
    private static final Set<Integer> ACCESS_ERRORS = Set.of(1044, 1142);
    private static final int PARAMETERS_AT_ONCE = 8192;

    private final boolean mariaDbServer;
    private final boolean mariaDbDriver;
    private final MariaDbCatalog catalog;
    private final Statements statements;

    public MariaDbDialect(Link link) {
        super(link, new MariaDbValues());
        this.mariaDbServer = Sql.get(() ->
                link.connection().getMetaData().getDatabaseProductVersion().contains("MariaDB"));
        this.mariaDbDriver =
                Sql.get(() -> link.connection().getMetaData().getDriverName().contains("MariaDB"));
        this.catalog = new MariaDbCatalog(session, mariaDbServer);
        this.statements = new MariaDbStatements(mariaDbServer);
    }

    @Override
    public String name() {
        return mariaDbServer ? "MariaDB" : "MySQL";
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public Statements statements() {
        return statements;
    }

    @Override
    public void configure() {
        String set = "set sql_mode = ?, time_zone = ?, lock_wait_timeout = ?, innodb_lock_wait_timeout = ?";
        Settings theirs = session.list(
                        "select @@sql_mode, @@time_zone, @@lock_wait_timeout, @@innodb_lock_wait_timeout",
                        row -> new Settings(row.getString(1), row.getString(2), row.getLong(3), row.getLong(4)))
                .get(0);
        // Otherwise the server would cut values, number a row whose id is 0, or store '' as null.
        String mode = Stream.concat(
                        Stream.of(theirs.mode().split(",")), Stream.of("STRICT_ALL_TABLES", "NO_AUTO_VALUE_ON_ZERO"))
                .filter(word -> !word.isEmpty() && !word.equals("EMPTY_STRING_IS_NULL"))
                .collect(Collectors.joining(","));
        long seconds = lockSeconds();
        session.update(set, mode, "+00:00", Math.min(seconds, theirs.tableWait()), Math.min(seconds, theirs.rowWait()));
        session.onClose(() -> session.update(set, theirs.mode(), theirs.zone(), theirs.tableWait(), theirs.rowWait()));
    }

    @Override
    public void lock(TableId table) {
        String name = "millrace-" + lockKey(table);
        if (session.number("select get_lock(?, ?)", name, lockSeconds()) != 1) {
            throw lockTimedOut(table, "HY000", LOCK_WAIT_TIMEOUT);
        }
        session.onClose(() -> session.update("do release_lock(?)", name));
    }

    @Override
    public boolean isLockTimeout(SqlFailure failure) {
        return failure.sql().getErrorCode() == LOCK_WAIT_TIMEOUT;
    }

    @Override
    public boolean isAboutData(SqlFailure failure) {
        return super.isAboutData(failure) || DATA_ERRORS.contains(failure.sql().getErrorCode());
    }

    @Override
    public boolean ddlCommits() {
        return true;
    }

    @Override
    protected boolean definesTemporaryTable(String statement) {
        return SqlText.startsWith(statement, "(create( or replace)?|drop) temporary");
    }

    @Override
    public boolean isDenied(SqlFailure failure) {
        return ACCESS_ERRORS.contains(failure.sql().getErrorCode());
    }

    @Override
    public boolean checksReferencesRowByRow() {
        return true;
    }

    /**
     * The server hides the foreign keys of tables on which the user has no right, yet it follows them. So where there may
     * be such tables, a trial lets them forbid the delete, which then runs with cascades switched off.
     */
    @Override
    public long delete(TableId table, String delete, @Nullable Object... arguments) {
        if (seesAllTablesBeside(table) || session.number("select @@foreign_key_checks") == 0) {
            return super.delete(table, delete, arguments);
        }
        Savepoint trial = savepoint();
        session.update(delete, arguments);
        rollback(trial);
        release(trial);
        try {
            session.update("set foreign_key_checks = 0");
            return session.update(delete, arguments);
        } finally {
            Sql.despiteInterrupt(() -> session.update("set foreign_key_checks = 1"));
        }
    }

    /**
     * A right that comes through a role is not listed, but only its holder is told that a table does not exist. That is
     * tried last, since the driver logs each error.
     */
    private boolean seesAllTablesBeside(TableId table) {
        return catalog.listsRightToReadSchemaOf(table)
                || attempt(() -> session.update("select 1 from " + statements.quote(table.sibling(Stage.uniqueName()))))
                        .filter(this::isDenied)
                        .isEmpty();
    }

    /** MySQL's driver has no bulk protocol, and sends a batch statement by statement. */
    @Override
    public RowWriter writer(TableId table, List<TableColumn> columns, boolean truncated) {
        int rows = mariaDbDriver && mariaDbServer ? 1 : Integer.highestOneBit(PARAMETERS_AT_ONCE / columns.size());
        return new InsertWriter(this, table, columns, rows);
    }

    /** The server refuses an insert that lacks a required column even if it has no rows. */
    @Override
    protected long insertUnmatched(TableId table, Stage stage, Condition unmatched) {
        String any = statements.render(
                DSL.selectOne().from(Statements.table(stage.id())).where(unmatched));
        return session.first(any, row -> true).isEmpty() ? 0 : super.insertUnmatched(table, stage, unmatched);
    }

    @Override
    public ColumnReader.Factory prepareQuery(Statement statement, String sql) throws SQLException {
        if (!mariaDbDriver) {
            // This is how MySQL's driver is told to stream.
            statement.setFetchSize(Integer.MIN_VALUE);
        }
        Map<Integer, Type> declared = declaredTypes(sql);
        return (result, column) ->
                ColumnReader.of(values(), column, declared.getOrDefault(column, values().typeOf(result, column)));
    }

    /** Only the catalog tells which columns hold instants or JSON, and it cannot be asked while a result streams. */
    private Map<Integer, Type> declaredTypes(String sql) throws SQLException {
        Map<Integer, Type> types = new HashMap<>();
        Map<TableId, Map<String, Type>> tables = new HashMap<>();
        try (PreparedStatement described = link.connection().prepareStatement(sql)) {
            ResultSetMetaData result;
            try {
                result = session.call(described, () -> Optional.ofNullable(described.getMetaData()))
                        .orElse(null);
            } catch (SqlFailure e) {
                if (isLockTimeout(e)) {
                    throw e;
                }
                // Not every statement can be prepared. If this one is wrong, running it will say so.
                return types;
            }
            for (int column = 1; result != null && column <= result.getColumnCount(); column++) {
                if (result.getColumnTypeName(column).matches("DATETIME|LONGTEXT")
                        && !result.getTableName(column).isEmpty()) {
                    String catalogName = result.getCatalogName(column);
                    String schema = result.getSchemaName(column).isEmpty() ? catalogName : result.getSchemaName(column);
                    Type type = tables.computeIfAbsent(
                                    new TableId(null, schema, result.getTableName(column)), catalog::typesOf)
                            .get(result.getColumnName(column));
                    if (type != null) {
                        types.put(column, type);
                    }
                }
            }
        }
        return types;
    }

    private long lockSeconds() {
        return link.lockTimeout().plusMillis(999).toSeconds();
    }

    private record Settings(String mode, String zone, long tableWait, long rowWait) {}
}
