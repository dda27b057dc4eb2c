package dev.millrace.jdbc.internal.postgres;

import dev.millrace.jdbc.internal.catalog.ColumnChange;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.dialect.ColumnReader;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.InsertWriter;
import dev.millrace.jdbc.internal.dialect.ResultSetReader;
import dev.millrace.jdbc.internal.dialect.RowReader;
import dev.millrace.jdbc.internal.dialect.RowWriter;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Statements;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;
import org.postgresql.jdbc.AutoSave;

/** PostgreSQL: DDL rolls back, rows go by COPY, and a table is emptied by TRUNCATE where COPY FREEZE can follow. */
public final class PostgresDialect implements Dialect {
    private static final int PARAMETERS_AT_ONCE = 1024;
    private static final String LOCK_NOT_AVAILABLE = "55P03";

    private static final String SEQUENCE_OF_COLUMN = """
            select s.seqrelid::regclass::text from pg_sequence s
            where s.seqincrement > 0 and s.seqrelid = coalesce(
              pg_get_serial_sequence(?, ?), substring(?::text from '^nextval[(]''(.*)''::regclass[)]$'))::regclass""";

    private static final String SETTINGS = """
            select extract(epoch from current_setting('lock_timeout')::interval) * 1000,
              current_setting('client_min_messages'), pg_backend_pid()""";

    private record Settings(long lockMillis, String messages, int process) {
        String set(String scope) {
            return "set " + scope + " lock_timeout = " + lockMillis + "; set " + scope + " client_min_messages = "
                    + messages;
        }
    }

    @Override
    public boolean tellsKeysOfBatch() {
        return true;
    }

    @Override
    public Traits traits() {
        return new Traits(
                "PostgreSQL",
                Traits.Ddl.ROLLS_BACK,
                Traits.Savepoints.STANDARD,
                Traits.Writers.LOCKED_BY_DATABASE,
                Traits.References.EACH_LOAD,
                Traits.Queries.STREAMED,
                Traits.TEMPORARY_TABLES);
    }

    @Override
    public String databaseId(Session session) {
        return session.text("select concat(extract(epoch from pg_postmaster_start_time()), ' ', current_database())");
    }

    @Override
    public Parts parts(Session session) {
        return new Parts(new PostgresCatalog(session), new PostgresStatements(), new PostgresValues());
    }

    @Override
    public void configure(Session session) {
        Settings theirs = session.list(SETTINGS, row -> new Settings(row.getLong(1), row.getString(2), row.getInt(3)))
                .get(0);
        long limit = session.lockTimeout().toMillis();
        // The driver reads nothing while it sends a COPY, so a trigger's notices would fill the socket and stop both.
        Settings ours = new Settings(
                theirs.lockMillis() == 0 ? limit : Math.min(limit, theirs.lockMillis()), "error", theirs.process());
        // A pooler makes up the process id, and may give each transaction another session, which others then get.
        if (!session.isJoined() && hasDriver(session) && driver(session).getBackendPID() != theirs.process()) {
            session.onBegin(() -> session.update(ours.set("local")));
        } else {
            String scope = session.isJoined() ? "local" : "session";
            session.change(ours.set(scope), theirs.set(scope));
        }
        if (hasDriver(session)) {
            // FREEZE is refused in a savepoint that the driver has set since the TRUNCATE.
            PGConnection driver = driver(session);
            AutoSave autoSave = driver.getAutosave();
            driver.setAutosave(AutoSave.NEVER);
            session.onClose(() -> driver.setAutosave(autoSave));
        }
    }

    /** The driver's own way to set the isolation changes the session. */
    @Override
    public void begin(Session session, boolean forWriting) {
        session.leaveAutoCommit();
        if (forWriting) {
            session.update("set transaction isolation level read committed");
        }
    }

    /** Only a return to a savepoint gives up a transaction's lock before its end. */
    @Override
    public boolean lock(Session session, TableId table, BooleanSupplier keep) {
        Savepoint unlocked = session.savepoint();
        session.update("select pg_advisory_xact_lock(?)", table.lockKey().getMostSignificantBits());
        boolean kept = keep.getAsBoolean();
        if (!kept) {
            session.useConnection(connection -> connection.rollback(unlocked));
        }
        session.release(unlocked);
        return kept;
    }

    @Override
    public boolean isUnlocked(Session session, TableId table) {
        long key = table.lockKey().getMostSignificantBits();
        return session.number("select pg_try_advisory_xact_lock(?)::int", key) == 1;
    }

    @Override
    public SqlFailure.Reason reasonOf(SqlFailure failure) {
        return failure.state().equals(LOCK_NOT_AVAILABLE) ? SqlFailure.Reason.LOCK_TIMEOUT : failure.standardReason();
    }

    /**
     * A time-out would count all of a COPY, with its waits for a slow sink, where it counts each fetch of a cursor alone. A
     * DataSource may give the same connection to a step's lambda, which the driver would keep waiting for the COPY's end.
     */
    @Override
    public RowReader openQuery(Session session, String sql, @Nullable Object[] arguments, RowReader.Describer describer)
            throws SQLException {
        boolean mayCopy = arguments.length == 0
                && hasDriver(session)
                && !session.isPooled()
                && session.texts("show statement_timeout").contains("0");
        Optional<RowReader> copy = mayCopy ? CopyReader.open(session, sql, describer) : Optional.empty();
        if (copy.isPresent()) {
            return copy.get();
        }
        Statement query = session.open(sql, arguments);
        // From a statement's sixth use the driver takes binary results, and spells arrays, points and zones its own
        // way.
        if (query.isWrapperFor(PGStatement.class)) {
            query.unwrap(PGStatement.class).setPrepareThreshold(0);
        }
        return new ResultSetReader(session, query, sql, ColumnReader.Factory.of(session.values()), describer);
    }

    /**
     * After a TRUNCATE without FREEZE, an older snapshot sees an empty table. An empty COPY finds out whether FREEZE is
     * allowed, which depends on rights, open cursors and pending triggers.
     */
    @Override
    public Optional<RowWriter> truncate(Session session, TableInfo table, List<TableColumn> columns) {
        if (!catalogOf(session).standsAlone(table.id()) || !canCopy(session, table.id(), columns)) {
            return Optional.empty();
        }
        String name = session.quote(table.id());
        PGConnection driver = driver(session);
        Optional<SqlFailure> refusal = session.attempt(() -> {
            session.update("truncate table " + name);
            Sql.Work<Long> nothing = () -> driver.getCopyAPI()
                    .copyIn("copy " + name + " from stdin (freeze)")
                    .endCopy();
            session.start(driver::cancelQuery, nothing).await();
        });
        return refusal.isPresent() ? Optional.empty() : Optional.of(new CopyWriter(session, table.id(), columns, true));
    }

    @Override
    public RowWriter writer(Session session, TableId table, List<TableColumn> columns) {
        // EXPLAIN locks the table as an insert does. The first row may come only after a lookup table has been locked.
        String nulls = "null" + ", null".repeat(columns.size() - 1);
        String insert = "insert into " + session.statements().quote(table, columns)
                + " overriding system value values (" + nulls + ")";
        boolean locked =
                session.attempt(() -> session.update("explain " + insert)).isEmpty();
        return locked && canCopy(session, table, columns)
                ? new CopyWriter(session, table, columns, false)
                : new InsertWriter(session, table, columns, PARAMETERS_AT_ONCE);
    }

    /** A hash join that spills goes through the table once for each of its parts, and has the same pages written each time. */
    @Override
    public <T> T inKeyOrder(Session session, Supplier<T> statements) {
        String theirs = session.text("show enable_hashjoin");
        // After a failure, the rollback restores it.
        session.update("set local enable_hashjoin = off");
        T result = statements.get();
        session.update("set local enable_hashjoin = " + theirs);
        return result;
    }

    @Override
    public boolean advanceIdentity(Session session, TableId table, TableColumn column) {
        Statements sql = session.statements();
        session.first(SEQUENCE_OF_COLUMN, row -> row.getString(1), sql.quote(table), column.name(), column.defaultSql())
                .ifPresent(sequence -> session.update(
                        "select setval(?::regclass, loaded.top) from (select max(" + sql.quote(column.name())
                                + ")::bigint as top from " + sql.quote(table) + ") loaded, " + sequence
                                + " counter where loaded.top >= counter.last_value",
                        sequence));
        return true;
    }

    @Override
    public void holdSnapshot(Session session, List<TableId> tables) {
        session.update("set transaction isolation level repeatable read");
    }

    @Override
    public Cycles cycles(Session session) {
        return Cycles.DEFERRED;
    }

    /** A key that cannot be deferred is altered for the while, and its tables are then closed to readers until the commit. */
    @Override
    public Runnable suspendForeignKeys(Session session, List<TableId> tables) {
        List<String> alters = tables.stream()
                .flatMap(child -> catalogOf(session).undeferrableKeys(child).stream())
                .filter(key -> !key.isSelfReference() && tables.contains(key.parent()))
                .map(key ->
                        "alter table " + session.quote(key.child()) + " alter constraint " + session.quote(key.name()))
                .toList();
        alters.forEach(alter -> session.update(alter + " deferrable"));
        session.update("set constraints all deferred");
        return () -> {
            session.update("set constraints all immediate");
            alters.forEach(alter -> session.update(alter + " not deferrable"));
        };
    }

    @Override
    public Runnable deferredCheck(Session session, TableId table) {
        return () -> session.update("set constraints all immediate");
    }

    /** COPY reads money in the server's locale, where 1.50 may be 150. */
    private static boolean canCopy(Session session, TableId table, List<TableColumn> columns) {
        return hasDriver(session)
                && columns.stream().noneMatch(column -> column.type().name().equals("money"))
                && catalogOf(session).takesCopy(table);
    }

    private static PostgresCatalog catalogOf(Session session) {
        return (PostgresCatalog) session.catalog();
    }

    private static boolean hasDriver(Session session) {
        return Sql.get(() -> session.connection().isWrapperFor(PGConnection.class));
    }

    static PGConnection driver(Session session) {
        return Sql.get(() -> session.connection().unwrap(PGConnection.class));
    }

    private static final class PostgresStatements extends Statements {
        PostgresStatements() {
            super(new Syntax(SQLDialect.POSTGRES, "({0}::text collate \"C\")", LIMIT, true));
        }

        @Override
        public String createScratchTable(TableInfo table) {
            return super.createScratchTable(table).replaceFirst("create table", "create unlogged table");
        }

        @Override
        public String changeColumn(ColumnChange change) {
            String cast = " using " + quote(change.column().name()) + "::"
                    + change.type().sql();
            return super.changeColumn(change) + (change.needsNoValues() ? cast : "");
        }

        /** A tenth of the usual sample is enough to choose a join. */
        @Override
        public List<String> analyzeStage(Stage stage) {
            String samples = stage.allColumns().stream()
                    .map(column -> " alter " + quote(column.name()) + " set statistics 10")
                    .collect(Collectors.joining(","));
            return List.of("alter table " + quote(stage.id()) + samples, "analyze " + quote(stage.id()));
        }
    }
}
