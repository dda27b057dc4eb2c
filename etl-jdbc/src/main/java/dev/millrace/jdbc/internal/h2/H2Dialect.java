package dev.millrace.jdbc.internal.h2;

import static dev.millrace.EtlException.Kind.INTERRUPTED;
import static dev.millrace.internal.text.Errors.mistake;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.EtlException;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.RowReader;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.dialect.Values;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** H2: DDL commits by itself, there is no lock on a table or a name, and rows go by prepared batches. */
public final class H2Dialect implements Dialect {

    private static final Set<String> DENIED = Set.of("90040", "90096");
    private static final String IS_REMOTE =
            "select 1 from INFORMATION_SCHEMA.SESSIONS where SESSION_ID = session_id() and SERVER is not null";
    private static final String UNSAFE_VERSION = "2\\.5\\.25[02]\\b.*";

    @Override
    public boolean tellsKeysOfBatch() {
        return true;
    }

    @Override
    public Traits traits() {
        return new Traits(
                "H2",
                Traits.Ddl.COMMITS,
                Traits.Savepoints.STANDARD,
                Traits.Writers.ONE_AT_A_TIME,
                Traits.References.EACH_STATEMENT,
                Traits.Queries.STREAMED,
                "a second connection that may create a table, which using(...) and a full pool cannot give");
    }

    @Override
    public String databaseId(Session session) {
        return session.text("select database()");
    }

    @Override
    public Parts parts(Session session) {
        return new Parts(new H2Catalog(session), new H2Statements(), new H2Values());
    }

    @Override
    public void configure(Session session) {
        long theirs = session.number("select lock_timeout()");
        session.change("set lock_timeout " + session.lockTimeout().toMillis(), "set lock_timeout " + theirs);
    }

    @Override
    public void prepareFor(Session session, List<TableColumn> written, @Nullable Object[] arguments) {
        String version = Sql.get(() -> session.connection().getMetaData().getDatabaseProductVersion());
        if (!written.isEmpty() && version.matches(UNSAFE_VERSION) && isInFile(session)) {
            throw mistake(
                    "This version of H2 can keep half of a load in its file if the process is killed. Use H2 2.4.240.");
        }
    }

    /** H2 writes a commit to its file only a moment later, and a kill in between would undo a finished load. */
    @Override
    public void begin(Session session, boolean forWriting) {
        if (forWriting) {
            // Only an administrator may do this. For another user it fails, and the session passes over that.
            session.onClose(() -> session.update("checkpoint"));
        }
        Dialect.super.begin(session, forWriting);
    }

    /** The loads of one {@code Database} already take turns. */
    @Override
    public boolean lock(Session session, TableId table, BooleanSupplier keep) {
        return keep.getAsBoolean();
    }

    @Override
    public void addColumns(Session session, TableId table, List<TableColumn> columns) {
        withoutWriters(session, table, () -> Dialect.super.addColumns(session, table, columns));
    }

    /** ALTER TABLE copies a table, lets others write to the original meanwhile, and then drops it with what they wrote. */
    @Override
    public void withoutWriters(Session session, TableId table, Runnable change) {
        session.update("set exclusive 1");
        try {
            // The other sessions now stand still, so none of them would give up a lock.
            session.update("set lock_timeout 100");
            change.run();
        } finally {
            Sql.despiteInterrupt(() -> {
                session.update("set exclusive 0");
                session.update("set lock_timeout " + session.lockTimeout().toMillis());
            });
        }
    }

    /** Another program's ALTER TABLE either still has its copy of the table, or has changed the columns. */
    @Override
    public Runnable watchDefinition(Session session, TableId table) {
        List<String> before = definition(session, table);
        return () -> {
            for (TableId other : session.catalog().tables(null, table.schema())) {
                if (other.name().matches(Pattern.quote(table.name()) + "_COPY_\\d+_\\d+")) {
                    throw new SqlFailure(
                            "Another session is altering " + table.name()
                                    + ", and H2 would lose the new rows. If none is, rename or drop " + other.name(),
                            "40001");
                }
            }
            if (!definition(session, table).equals(before)) {
                throw new SqlFailure(table.name() + " was altered or dropped during the load", "40001");
            }
        };
    }

    /** Replaces take turns at the locks of the old rows. Where there are none, the one that finds the other's new rows gives way. */
    @Override
    public LongConsumer guardReplace(Session session, TableId table, Slice slice) {
        if (session.count(table, slice) > 0) {
            return rows -> {};
        }
        return rows -> {
            long found = mayHaveOtherWriter(session, table)
                    ? countUncommitted(session, table, slice).orElseGet(() -> countLocked(session, table, slice))
                    : session.count(table, slice);
            if (found > rows) {
                throw SqlFailure.otherWriter(table.name());
            }
        };
    }

    /** H2's estimate counts the rows of all open transactions, deleted ones too. */
    private static boolean mayHaveOtherWriter(Session session, TableId table) {
        String estimate =
                "select ROW_COUNT_ESTIMATE from INFORMATION_SCHEMA.TABLES where TABLE_SCHEMA = ? and TABLE_NAME = ?";
        return session.count(table, Slice.WHOLE) != session.number(estimate, table.schema(), table.name());
    }

    /** Only a second connection can read uncommitted rows, and a pool may have none to spare. It makes no reader wait. */
    private static Optional<Long> countUncommitted(Session session, TableId table, Slice slice) {
        List<Long> rows = new ArrayList<>();
        if (!session.isPooled()) {
            session.onSecondary(second -> {
                second.useConnection(
                        connection -> connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED));
                // The table's lock may be that of our own transaction.
                second.update("set lock_timeout 1");
                Sql.quietly(() -> rows.add(second.count(table, slice)));
            });
        }
        return rows.stream().findFirst();
    }

    private static long countLocked(Session session, TableId table, Slice slice) {
        Optional<SqlFailure> failure = session.attempt(() -> lockExclusively(session, table));
        if (failure.isPresent() && session.reasonOf(failure.get()) == SqlFailure.Reason.DENIED) {
            throw mistake(table.name()
                    + " has no rows to replace but has uncommitted changes, and only the owner of its schema can then keep a second replace out."
                    + " Load as that user or through Database.connect(...), or use append().");
        } else if (failure.isPresent()) {
            throw failure.get();
        }
        return session.count(table, slice);
    }

    /** A server would outlive a killed copy, with the keys still off. */
    @Override
    public Cycles cycles(Session session) {
        return session.exists(IS_REMOTE) ? Cycles.REFUSED : Cycles.UNCHECKED;
    }

    /** The tables at the other ends of the keys are locked too, so that no other session's write goes unchecked. */
    @Override
    public Runnable suspendForeignKeys(Session session, List<TableId> tables) {
        for (TableId table : tables) {
            session.catalog().foreignKeys(table).forEach(key -> lockExclusively(session, key.parent()));
            session.catalog().references(table).forEach(key -> lockExclusively(session, key.child()));
            session.update("alter table " + session.quote(table) + " set referential_integrity false");
        }
        return () -> tables.forEach(table -> lockExclusively(session, table));
    }

    /** Keeps other sessions from a table until the commit. H2 has no LOCK TABLE, and all other DDL that locks one commits. */
    private static void lockExclusively(Session session, TableId table) {
        session.update("alter table " + session.quote(table) + " set referential_integrity true nocheck");
        // Creating a stage on this connection would commit, and so give up the lock.
        session.markWritten();
    }

    @Override
    public SqlFailure.Reason reasonOf(SqlFailure failure) {
        return DENIED.contains(failure.state()) ? SqlFailure.Reason.DENIED : failure.standardReason();
    }

    /**
     * H2 cannot open a file again if a kill cut short the commit of a transaction that had written to a temporary table. In memory,
     * only a TRANSACTIONAL table can follow a write. Its index would lock the catalog until the commit, so that is the last resort.
     */
    @Override
    public Optional<Stage> createStage(
            Session session, TableId target, List<TableColumn> columns, List<String> indexed) {
        boolean inFile = isInFile(session);
        boolean ordinary = inFile || session.hasWritten();
        Stage stage =
                new Stage(ordinary ? target.sibling(Stage.uniqueName()) : TableId.of(Stage.uniqueName()), columns);
        boolean plainTransactional = !inFile && session.hasWritten() && indexed.isEmpty();
        if (!plainTransactional && createByCommit(session, stage, ordinary, indexed)) {
            return Optional.of(stage);
        }
        return inFile ? Optional.empty() : Dialect.super.createStage(session, target, columns, indexed);
    }

    /** Creates a stage by DDL that commits, on a second connection if this one has written, and tells whether it could. */
    private boolean createByCommit(Session session, Stage stage, boolean ordinary, List<String> indexed) {
        String create = ((H2Statements) session.statements())
                .createStage(ordinary ? "table" : "local temporary table", stage, indexed);
        Consumer<Session> make = on -> {
            session.onClose(() -> dropStage(session, stage.id()));
            if (ordinary) {
                markInUse(on, stage.id());
            }
            on.update(create);
        };
        try {
            if (session.hasWritten()) {
                return session.onSecondary(make);
            }
            make.accept(session);
            return true;
        } catch (EtlException e) {
            // A pool that has no connection to spare says so when its own time-out is over.
            if (e instanceof SqlFailure failure
                    ? reasonOf(failure) != SqlFailure.Reason.DENIED
                    : e.kind() == INTERRUPTED) {
                throw e;
            }
            return false;
        }
    }

    /** Otherwise H2 holds thousands of rows in the heap, however wide. It does not tell what the setting was. */
    @Override
    public RowReader openQuery(Session session, String sql, @Nullable Object[] arguments, RowReader.Describer describer)
            throws SQLException {
        session.change("set lazy_query_execution true", "set lazy_query_execution false");
        return Dialect.super.openQuery(session, sql, arguments, describer);
    }

    @Override
    public boolean advanceIdentity(Session session, TableId table, TableColumn column) {
        long top = session.max(table, column.name());
        String isBehind = "select count(*) from INFORMATION_SCHEMA.COLUMNS where TABLE_SCHEMA = ? and TABLE_NAME = ?"
                + " and COLUMN_NAME = ? and IDENTITY_INCREMENT > 0 and IDENTITY_BASE <= ? and IDENTITY_MAXIMUM > ?";
        if (session.number(isBehind, table.schema(), table.name(), column.name(), top, top) > 0) {
            session.update("alter table " + session.quote(table) + " alter column " + session.quote(column.name())
                    + " restart with " + (top + 1));
        }
        return true;
    }

    /** Gives a stage an empty companion that does not outlive a kill, and drops the stages that have lost theirs. */
    private static void markInUse(Session session, TableId stage) {
        session.update("create global temporary table " + session.quote(Stage.companionOf(stage)) + " (n int)");
        List<TableId> tables = session.catalog().tables(stage.catalog(), stage.schema());
        for (TableId table : tables) {
            if (table.name().matches(Stage.NAME) && !tables.contains(Stage.companionOf(table))) {
                Sql.quietly(() -> session.update(session.statements().dropTable(table)));
            }
        }
    }

    private static void dropStage(Session session, TableId stage) {
        String drop = session.statements().dropTable(stage) + ", " + session.quote(Stage.companionOf(stage));
        try {
            session.update(drop);
        } catch (SqlFailure lost) {
            session.onSecondary(second -> second.update(drop));
        }
    }

    private static List<String> definition(Session session, TableId table) {
        return ((H2Catalog) session.catalog())
                .columns(table).stream()
                        .map(column -> column.name() + " " + column.type().sql())
                        .toList();
    }

    private static boolean isInFile(Session session) {
        return session.number("select count(database_path())") > 0;
    }

    private static final class H2Values extends Values {
        /** Text would become a JSON string. */
        @Override
        protected void bindJson(PreparedStatement statement, int index, String json) throws SQLException {
            statement.setBytes(index, json.getBytes(UTF_8));
        }
    }
}
