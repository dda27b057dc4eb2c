package dev.millrace.jdbc.internal.sqlite;

import static dev.millrace.internal.text.Errors.mistake;

import dev.millrace.jdbc.internal.catalog.ColumnChange;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.InsertWriter;
import dev.millrace.jdbc.internal.dialect.ResultSetReader;
import dev.millrace.jdbc.internal.dialect.RowReader;
import dev.millrace.jdbc.internal.dialect.RowWriter;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.SqlText;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.BusyHandler;
import org.sqlite.SQLiteConfig.TransactionMode;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteConnectionConfig;

/** SQLite: one writer at a time, DDL rolls back, and rows go by prepared inserts of many rows. A query is spooled, since
 * its types are known only at the end, and an open reader would keep every writer from committing. */
public final class SqliteDialect implements Dialect {
    private static final int BUSY = 5;
    private static final int LOCKED = 6;
    private static final int CONSTRAINT = 19;
    private static final int MISMATCH = 20;
    /** A statement's start-up is shared among its rows; past a few hundred parameters nothing more is gained. */
    private static final int PARAMETERS_AT_ONCE = 512;

    @Override
    public Traits traits() {
        return new Traits(
                "SQLite",
                Traits.Ddl.ROLLS_BACK,
                Traits.Savepoints.STANDARD,
                Traits.Writers.LOCKED_BY_DATABASE,
                Traits.References.EACH_STATEMENT,
                Traits.Queries.SPOOLED,
                Traits.TEMPORARY_TABLES);
    }

    @Override
    public Parts parts(Session session) {
        SqliteCatalog catalog = new SqliteCatalog(session);
        return new Parts(catalog, new SqliteStatements(catalog), new SqliteValues());
    }

    @Override
    public void configure(Session session) {
        long busyTimeout = session.number("pragma busy_timeout");
        SQLiteConnection driver = Sql.get(() -> session.connection().unwrap(SQLiteConnection.class));
        Sql.run(() -> BusyHandler.setHandler(driver, new LockWait(session)));
        session.onClose(() -> {
            BusyHandler.clearHandler(driver);
            session.update("pragma busy_timeout = " + busyTimeout);
        });
        // The driver begins anew after a commit. Were that to wait for a lock, a good commit would seem to have failed.
        SQLiteConnectionConfig config = driver.getConnectionConfig();
        TransactionMode mode = config.getTransactionMode();
        config.setTransactionMode(TransactionMode.DEFERRED);
        session.onClose(() -> config.setTransactionMode(mode));
        if (session.isJoined()) {
            // SQLite answers a cancelled write by rolling back the whole transaction, which is the caller's.
            session.letWritesFinish();
        }
        // Inside a transaction the setting cannot change.
        if (!session.isJoined() && session.number("pragma foreign_keys") == 0) {
            session.change("pragma foreign_keys = on", "pragma foreign_keys = off");
        }
    }

    @Override
    public void begin(Session session, boolean forWriting) {
        if (forWriting) {
            // The mode belongs to the connection, and cannot change inside a transaction.
            unsafeJournals(session)
                    .forEach((pragma, mode) -> session.change(pragma + " = delete", pragma + " = " + mode));
        }
        session.leaveAutoCommit();
        // SQLite rolls back by itself after some errors, and the driver then fails for want of a transaction.
        session.onClose(() -> Sql.quietly(() -> session.update("begin")));
        if (forWriting) {
            checkJournal(session);
            // A transaction that has read cannot wait for the write lock, so it takes the lock first.
            session.update("commit");
            session.update("begin immediate");
        }
    }

    @Override
    public void prepareFor(Session session, List<TableColumn> written, @Nullable Object[] arguments) {
        if (session.isJoined() && !written.isEmpty()) {
            checkJournal(session);
        }
    }

    /** The driver's usual call runs only the first of several statements, and counts an earlier one's rows for DDL. */
    @Override
    public long execute(Session session, String sql, @Nullable Object[] arguments) {
        List<String> parts = SqlText.statements(sql);
        if (parts.size() == 1 && SqlText.startsWith(parts.get(0), "insert|update|delete|replace|with")) {
            checkArguments(session, sql, arguments);
            return session.update(sql, arguments);
        } else if (arguments.length > 0) {
            if (parts.size() > 1) {
                throw mistake("SQLite takes arguments for only one statement at a time. Execute each by itself.");
            }
            session.update(sql, arguments);
            return 0;
        }
        return session.with(
                sql, arguments, script -> session.callWriting(script, () -> script.executeLargeUpdate(sql)));
    }

    /** A transaction that writes holds the whole file. */
    @Override
    public boolean lock(Session session, TableId table, BooleanSupplier keep) {
        return keep.getAsBoolean();
    }

    /**
     * SQLite has no statement that changes a column's type. A wider type needs no change to the stored values, and for such
     * changes its manual allows editing the table's definition, which rolls back like any other write.
     */
    @Override
    public List<String> changeColumn(Session session, ColumnChange change) {
        TableId table = change.table();
        String column = change.column().name();
        CreateTable create = CreateTable.of(session, table);
        String place = "select cid from pragma_table_xinfo(?, ?) where name = ?";
        int start = create.startOfType(session.number(place, table.name(), table.schema(), column));
        // A strict table takes only a few type names, and another would make the whole file unreadable.
        String plain = "select 1 from pragma_table_list(?) where schema = ? and type = 'table' and not strict";
        String old = change.column().type().sql();
        if (!session.exists(plain, table.name(), table.schema())
                || !create.sql().regionMatches(true, start, old, 0, old.length())) {
            throw mistake("SQLite cannot widen " + table.name() + "." + column
                    + " in place. Create the table again with the type "
                    + change.type().sql() + ", and not as a strict one.");
        }
        StringBuilder changed = new StringBuilder(create.sql())
                .replace(start, start + old.length(), change.type().sql());
        String update =
                "update " + CreateTable.master(session, table) + " set sql = " + SqlText.literal(changed.toString())
                        + " where type = 'table' and name = " + SqlText.literal(table.name());
        String version = "pragma " + session.quote(String.valueOf(table.schema())) + ".schema_version";
        String reset = "pragma writable_schema = reset";
        session.onClose(() -> session.update(reset));
        return List.of("pragma writable_schema = on", update, version + " = " + (session.number(version) + 1), reset);
    }

    /** Every transaction has a snapshot. */
    @Override
    public void holdSnapshot(Session session, List<TableId> tables) {}

    @Override
    public Cycles cycles(Session session) {
        return Cycles.DEFERRED;
    }

    @Override
    public Runnable suspendForeignKeys(Session session, List<TableId> tables) {
        session.change("pragma defer_foreign_keys = on", "pragma defer_foreign_keys = off");
        return () -> session.update("pragma defer_foreign_keys = off");
    }

    /** Rows that were written with the foreign keys off may lack their parents already. */
    @Override
    public Runnable deferredCheck(Session session, TableId table) {
        if (!CreateTable.of(session, table).defersKeys()) {
            return () -> {};
        }
        String orphans = "select count(*) from pragma_foreign_key_check(?, ?)";
        long before = session.number(orphans, table.name(), table.schema());
        return () -> {
            if (session.number(orphans, table.name(), table.schema()) > before) {
                throw new SqlFailure("FOREIGN KEY constraint failed", "23503");
            }
        };
    }

    @Override
    public SqlFailure.Reason reasonOf(SqlFailure failure) {
        return switch (failure.sql().getErrorCode()) {
            case BUSY, LOCKED -> SqlFailure.Reason.LOCK_TIMEOUT;
            case CONSTRAINT, MISMATCH ->
                String.valueOf(failure.getMessage()).startsWith("UNIQUE constraint")
                        ? SqlFailure.Reason.DUPLICATE
                        : SqlFailure.Reason.BAD_ROW;
            default -> failure.standardReason();
        };
    }

    @Override
    public RowWriter writer(Session session, TableId table, List<TableColumn> columns) {
        return new InsertWriter(session, table, columns, PARAMETERS_AT_ONCE);
    }

    @Override
    public RowReader openQuery(Session session, String sql, @Nullable Object[] arguments, RowReader.Describer describer)
            throws SQLException {
        checkArguments(session, sql, arguments);
        return new ResultSetReader(session, session.open(sql, arguments), sql, SqliteColumnReader::new, describer);
    }

    /** SQLite takes a parameter that was given no value for null. */
    private static void checkArguments(Session session, String sql, @Nullable Object[] arguments) {
        int parameters = Sql.get(() -> {
            try (PreparedStatement statement = session.connection().prepareStatement(sql)) {
                return statement.getParameterMetaData().getParameterCount();
            }
        });
        if (parameters != arguments.length) {
            throw mistake("The SQL needs an argument for each parameter: it has " + parameters + ", and got "
                    + arguments.length + ".");
        }
    }

    private static void checkJournal(Session session) {
        if (unsafeJournals(session).containsValue("off")) {
            throw mistake("With journal_mode=off, SQLite cannot roll back a load that fails. Remove that setting.");
        }
    }

    /** Returns the modes, by their pragmas, in which a rollback is impossible or a kill leaves a file half written. */
    private static Map<String, String> unsafeJournals(Session session) {
        Map<String, String> modes = new HashMap<>();
        String files = "select name, file <> '' from pragma_database_list where name <> 'temp'";
        for (Map.Entry<String, Boolean> file :
                session.list(files, row -> Map.entry(row.getString(1), row.getBoolean(2)))) {
            String pragma = "pragma " + session.quote(file.getKey()) + ".journal_mode";
            String mode = session.text(pragma);
            if (mode.equals("off") || (file.getValue() && mode.equals("memory"))) {
                modes.put(pragma, mode);
            }
        }
        return modes;
    }

    /** SQLite's own wait cannot be interrupted. */
    private static final class LockWait extends BusyHandler {
        private static final long PAUSE_MILLIS = 10;

        private final Session session;
        private long deadline;
        /** A load goes on when it cannot spill its cache, and would wait anew in every statement. */
        private boolean gaveUp;

        LockWait(Session session) {
            this.session = session;
        }

        @Override
        protected int callback(int earlierCalls) throws SQLException {
            if (earlierCalls == 0) {
                deadline = System.nanoTime() + session.lockTimeout().toNanos();
            }
            gaveUp |= System.nanoTime() - deadline > 0;
            if (gaveUp || session.isCancelling()) {
                return 0;
            }
            try {
                Thread.sleep(PAUSE_MILLIS);
                return 1;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return 0;
            }
        }
    }
}
