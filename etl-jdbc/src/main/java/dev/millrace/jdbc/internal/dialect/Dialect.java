package dev.millrace.jdbc.internal.dialect;

import dev.millrace.jdbc.internal.catalog.ColumnChange;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One database's ways. A dialect holds no state, so every method is given the {@link Session} to work on.
 *
 * <p>What a safe load depends on is abstract, or one of the {@link Traits}. The default methods are plain JDBC, or do
 * without a speed-up.
 */
public interface Dialect {

    record Parts(Catalog catalog, Statements statements, Values values) {}

    /** How tables that reference each other can be filled. */
    enum Cycles {
        REFUSED,
        /** Their foreign keys can be checked later. */
        DEFERRED,
        /** Their foreign keys can only be switched off, and then no row may be deleted. */
        UNCHECKED
    }

    Traits traits();

    /** Makes the parts that may keep what they learn of one session. They must not use it yet. */
    Parts parts(Session session);

    /** Bounds the waits for locks and sets what else loads need, each undone through {@link Session#onClose}. */
    void configure(Session session);

    /**
     * Waits for the lock that loads take on a table's name, and returns what {@code keep} then says. A lock that is kept
     * lasts until the transaction ends or the session closes. It must not block readers, and the table need not exist.
     */
    boolean lock(Session session, TableId table, BooleanSupplier keep);

    default SqlFailure.Reason reasonOf(SqlFailure failure) {
        return failure.standardReason();
    }

    /** Starts a transaction of our own on a connection that is in auto-commit mode. */
    default void begin(Session session, boolean forWriting) {
        // What is read after waiting for a lock must include what the lock's holder committed.
        int wanted = Connection.TRANSACTION_READ_COMMITTED;
        int isolation = forWriting ? session.withConnection(Connection::getTransactionIsolation) : wanted;
        if (isolation != wanted) {
            session.useConnection(connection -> connection.setTransactionIsolation(wanted));
            session.onClose(() -> session.useConnection(connection -> connection.setTransactionIsolation(isolation)));
        }
        session.leaveAutoCommit();
    }

    /** Returns to a savepoint, and fails if the database has rolled back further. */
    default void rollback(Session session, Savepoint savepoint) {
        session.useConnection(connection -> connection.rollback(savepoint));
    }

    /** Returns a check that fails if DDL of another session, from now on, would lose the rows that are written to a table. */
    default Runnable watchDefinition(Session session, TableId table) {
        return () -> {};
    }

    /**
     * Where {@link #lock} keeps no other {@code Database} out, sees to it that two replaces of a slice cannot both keep their rows.
     * It is called before the delete, and returns a check that is given the number of new rows once they are written.
     */
    default LongConsumer guardReplace(Session session, TableId table, Slice slice) {
        return rows -> {};
    }

    /** Readies the session for a load, statement or query that writes some columns and has some arguments. */
    default void prepareFor(Session session, List<TableColumn> written, @Nullable Object[] arguments) {}

    /** Tells the driver that only the first row of a query will be read. */
    default void limitToOneRow(Statement query) throws SQLException {
        query.setMaxRows(1);
    }

    /** Returns the fetch size that keeps the driver from holding a whole result of short rows. */
    default int streamingFetchSize() {
        return 16_384;
    }

    /** Runs the user's SQL and returns how many rows it changed. */
    default long execute(Session session, String sql, @Nullable Object[] arguments) {
        return session.update(sql, arguments);
    }

    /** Starts a query whose result will stream. */
    default RowReader openQuery(
            Session session, String sql, @Nullable Object[] arguments, RowReader.Describer describer)
            throws SQLException {
        return new ResultSetReader(
                session, session.open(sql, arguments), sql, ColumnReader.Factory.of(session.values()), describer);
    }

    /** Returns a writer into some columns of a table or a stage. It keeps the values given for identity columns. */
    default RowWriter writer(Session session, TableId table, List<TableColumn> columns) {
        return new InsertWriter(session, table, columns, 1);
    }

    /**
     * Empties a table faster than DELETE would, if that is safe, and returns the writer that must fill it. Readers may
     * have to wait. No other table references this one, and the transaction writes to no other.
     */
    default Optional<RowWriter> truncate(Session session, TableInfo table, List<TableColumn> columns) {
        return Optional.empty();
    }

    /** Creates an empty stage without committing, or none if the user has no right to. A kill cannot leave it behind. */
    default Optional<Stage> createStage(
            Session session, TableId target, List<TableColumn> columns, List<String> indexed) {
        Stage stage = new Stage(session.statements().newStageId(target), columns);
        List<String> create = session.statements().createStage(stage, target, indexed);
        Optional<SqlFailure> failure = session.attempt(() -> create.forEach(session::update));
        if (failure.isPresent() && reasonOf(failure.get()) != SqlFailure.Reason.DENIED) {
            throw failure.get();
        }
        return failure.isPresent() ? Optional.empty() : Optional.of(stage);
    }

    /** Tells whether the driver gives the generated keys of all rows of a batch, in order. */
    default boolean tellsKeysOfBatch() {
        return false;
    }

    /** Runs an insert from a stage into some columns, and returns its count. It keeps the values for identity columns. */
    default long insertStaged(Session session, TableId table, List<TableColumn> columns, String insert) {
        return session.update(insert);
    }

    /** Runs the statements that write staged changes into a table with rows, so that they find those in the order of the key. */
    default <T> T inKeyOrder(Session session, Supplier<T> statements) {
        return statements.get();
    }

    /** Where DDL commits, keeps other sessions from writing to a table during a change of its columns, or fails. */
    default void withoutWriters(Session session, TableId table, Runnable change) {
        change.run();
    }

    /** Returns the statements that give a column another type, and keep all else that was declared of it. */
    default List<String> changeColumn(Session session, ColumnChange change) {
        return List.of(session.statements().changeColumn(change));
    }

    /** Moves an identity column's sequence past the values in the column, never back, and tells whether it knows how. */
    default boolean advanceIdentity(Session session, TableId table, TableColumn column) {
        return true;
    }

    /** Tells whether it is known that no session, of any process, holds the {@link #lock} of a table. */
    default boolean isUnlocked(Session session, TableId table) {
        return false;
    }

    /** Adds columns to a table, and loses nothing that others write to it meanwhile. */
    default void addColumns(Session session, TableId table, List<TableColumn> columns) {
        session.statements().addColumns(table, columns).forEach(session::update);
    }

    /** Returns what differs between two databases of this product that share no lock. Where unsure, it is the same. */
    default String databaseId(Session session) {
        return "";
    }

    /** Makes a transaction that has just begun see some tables as they are at one moment. */
    default void holdSnapshot(Session session, List<TableId> tables) {
        int before = session.withConnection(Connection::getTransactionIsolation);
        int wanted = Connection.TRANSACTION_SERIALIZABLE;
        if (session.withConnection(connection -> connection.getMetaData().supportsTransactionIsolationLevel(wanted))) {
            session.useConnection(connection -> connection.setTransactionIsolation(wanted));
            session.onClose(() -> session.useConnection(connection -> connection.setTransactionIsolation(before)));
        }
    }

    default Cycles cycles(Session session) {
        return Cycles.REFUSED;
    }

    /**
     * Stops checking the foreign keys of some tables, unless cycles are refused, and returns what starts it again. Unless they are
     * only deferred, that must run before the transaction ends.
     */
    default Runnable suspendForeignKeys(Session session, List<TableId> tables) {
        return () -> {};
    }

    /** Returns what makes the constraints that wait for the commit fail now, for the rows that are written after this call. */
    default Runnable deferredCheck(Session session, TableId table) {
        return () -> {};
    }
}
