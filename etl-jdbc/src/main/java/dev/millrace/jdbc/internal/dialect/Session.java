package dev.millrace.jdbc.internal.dialect;

import dev.millrace.internal.thread.Threads;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import dev.millrace.jdbc.internal.driver.StatementThread;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One use of a connection, in its database's dialect. Statements are made on the calling thread, to which a framework
 * may have bound the connection, and run on a thread of the session's own. Every method throws {@link SqlFailure}.
 */
public final class Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    /**
     * A connection on loan, and the terms of the loan.
     *
     * @param joined whether it is in a transaction of the caller's, who may use it between any two of our calls
     * @param secondary opens a session on a second connection to the same database, if the source has more than one
     */
    public record Lease(
            Connection connection,
            boolean joined,
            boolean pooled,
            Duration lockTimeout,
            Supplier<Optional<Session>> secondary,
            Runnable giveBack) {}

    private final Lease lease;
    private final Dialect dialect;
    /** The connection for use on another thread: a framework's proxy may look its target up by the thread. */
    private final Connection unbound;

    private final StatementThread thread;
    private final Dialect.Parts parts;
    private final Deque<Sql.Action> restorers = new ArrayDeque<>();
    private final Deque<Sql.Action> unlockers = new ArrayDeque<>();
    private Runnable atBegin = () -> {};
    private boolean cancelsWrites = true;
    private boolean readsEveryResult;
    private boolean written;

    public Session(Lease lease, Dialect dialect) {
        this.lease = lease;
        this.dialect = dialect;
        this.unbound = lease.joined() ? Sql.get(() -> connection().getMetaData().getConnection()) : connection();
        this.thread = new StatementThread(unbound, lease.joined(), lease.lockTimeout());
        this.parts = dialect.parts(this);
    }

    public Connection connection() {
        return lease.connection();
    }

    /** See {@link Lease#joined}. */
    public boolean isJoined() {
        return lease.joined();
    }

    /** Tells whether the connection is from a DataSource, where asking for a second one may wait. */
    public boolean isPooled() {
        return lease.pooled();
    }

    public Duration lockTimeout() {
        return lease.lockTimeout();
    }

    public Dialect dialect() {
        return dialect;
    }

    public Traits traits() {
        return dialect.traits();
    }

    public Catalog catalog() {
        return parts.catalog();
    }

    public Statements statements() {
        return parts.statements();
    }

    public Values values() {
        return parts.values();
    }

    public TableStatements statements(TableId table) {
        return new TableStatements(statements(), table);
    }

    public KeyedStatements statements(TableId table, List<String> keys) {
        return new KeyedStatements(statements(), table, keys, null);
    }

    /** Returns a finder of tables that has yet to remember any. */
    public Tables tables() {
        return new Tables(catalog());
    }

    public String quote(String name) {
        return statements().quote(name);
    }

    public String quote(TableId table) {
        return statements().quote(table);
    }

    public SqlFailure.Reason reasonOf(SqlFailure failure) {
        return dialect.reasonOf(failure);
    }

    /** Tells whether a statement failed on account of the values of a row. */
    public boolean isAboutData(SqlFailure failure) {
        return reasonOf(failure).isAboutData();
    }

    /** Runs a statement and returns how many rows it changed. Without arguments, a question mark is no parameter. */
    public long update(String sql, @Nullable Object... arguments) {
        return with(sql, arguments, statement -> callWriting(statement, () -> execute(statement, sql)));
    }

    /** Runs a query whose result is small. */
    public <T> List<T> list(String sql, Sql.RowMapper<T> mapper, @Nullable Object... arguments) {
        return with(sql, arguments, statement -> call(statement, () -> Sql.map(Sql.query(statement, sql), mapper)));
    }

    /** Hands over the rows of a query of any size, on the session's own thread. */
    public void forEach(String sql, Sql.Use<ResultSet> action, @Nullable Object... arguments) {
        read(sql, arguments, query -> query.setFetchSize(dialect.streamingFetchSize()), row -> {
            while (row.next()) {
                action.on(row);
            }
            return true;
        });
    }

    /** Runs a query of one text. */
    public String text(String sql, @Nullable Object... arguments) {
        return texts(sql, arguments).get(0);
    }

    /** Returns the first column of a query as text. */
    public List<String> texts(String sql, @Nullable Object... arguments) {
        return list(sql, row -> row.getString(1), arguments);
    }

    /** Returns the first row of a query. */
    public <T> Optional<T> first(String sql, Sql.RowMapper<T> mapper, @Nullable Object... arguments) {
        return read(
                sql,
                arguments,
                dialect::limitToOneRow,
                row -> row.next() ? Optional.of(mapper.map(row)) : Optional.empty());
    }

    /** Tells whether a query has a row. */
    public boolean exists(String sql, @Nullable Object... arguments) {
        return first(sql, row -> true, arguments).isPresent();
    }

    /** Runs a query of one number; null counts as 0. */
    public long number(String sql, @Nullable Object... arguments) {
        return list(sql, row -> row.getLong(1), arguments).get(0);
    }

    /** Returns the largest number in a column, or 0. */
    public long max(TableId table, String column) {
        return number("select max(" + quote(column) + ") from " + quote(table));
    }

    public long count(TableId table, Slice slice) {
        return number(statements(table).count(slice), slice.values());
    }

    /** Makes a statement with its arguments bound, for {@link Sql#query}. */
    public Statement open(String sql, @Nullable Object... arguments) throws SQLException {
        Threads.checkInterrupt();
        thread.checkNotStuck();
        LOG.debug("{}", sql);
        if (arguments.length == 0) {
            Statement plain = connection().createStatement();
            // We tell the two kinds apart by their class, and DuckDB's driver has one for both.
            if (!(plain instanceof PreparedStatement)) {
                return plain;
            }
            plain.close();
        }
        return values().bindArguments(connection().prepareStatement(sql), arguments);
    }

    /** Makes a statement, uses it and closes it. */
    public <T> T with(String sql, @Nullable Object[] arguments, Function<Statement, T> use) {
        Statement statement = Sql.get(() -> open(sql, arguments));
        try {
            return use.apply(statement);
        } finally {
            release(statement);
        }
    }

    /** Closes a statement that has ended. A failure changes nothing. */
    public void release(Statement statement) {
        Sql.quietly(() -> {
            // It would wait for the driver's lock on the connection.
            thread.checkNotStuck();
            statement.close();
        });
    }

    /** Does work that may block in a statement. */
    public <T> T call(Statement statement, Sql.Work<T> work) {
        return start(statement::cancel, work).await();
    }

    /** As {@link #call}, in a statement that changes rows. */
    public <T> T callWriting(Statement statement, Sql.Work<T> work) {
        return startWriting(statement::cancel, work).await();
    }

    /** Starts work that may block, and that {@code cancel} stops. */
    public <T> Sql.Pending<T> start(Sql.Action cancel, Sql.Work<T> work) {
        Threads.checkInterrupt();
        return thread.start(cancel, work);
    }

    /** Starts work that may block in a statement that changes rows. */
    public <T> Sql.Pending<T> startWriting(Sql.Action cancel, Sql.Work<T> work) {
        return start(cancelsWrites ? cancel : () -> {}, work);
    }

    /** Closes something that may still be running, and that {@code cancel} stops. A failure changes nothing. */
    public void stop(Sql.Action cancel, Sql.Action close) {
        Sql.quietly(() -> thread.start(cancel, Sql.asWork(close)).cancel());
    }

    /**
     * Makes a call that waits for the server and cannot be cancelled, such as a commit. After an interrupt it has the
     * lock time-out to end, and then the connection is aborted.
     */
    public <T> T withConnection(Sql.ConnectionWork<T> call) {
        return thread.finish(() -> call.on(unbound));
    }

    /** As {@link #withConnection}, for a call with no result. */
    public void useConnection(Sql.Use<Connection> call) {
        thread.finish(Sql.asWork(() -> call.on(unbound)));
    }

    /** Tells a statement that waits in our own code whether to give up. */
    public boolean isCancelling() {
        return thread.isCancelling();
    }

    /** Makes an interrupt wait for the end of a statement that changes rows. */
    public void letWritesFinish() {
        cancelsWrites = false;
    }

    /** Makes {@link #update} read all of a statement's results, and return the last count among them. */
    public void readEveryResult() {
        readsEveryResult = true;
    }

    /** See {@link Dialect#prepareFor}. */
    public void prepareFor(List<TableColumn> written, @Nullable Object... arguments) {
        dialect.prepareFor(this, written, arguments);
    }

    /** Starts a transaction of our own. */
    public void begin(boolean forWriting) {
        dialect.begin(this, forWriting);
        atBegin.run();
    }

    /** Registers what a transaction must set for itself, where the session cannot. */
    public void onBegin(Runnable setting) {
        atBegin = setting;
    }

    public void leaveAutoCommit() {
        useConnection(connection -> connection.setAutoCommit(false));
        onClose(() -> useConnection(connection -> {
            // Entering auto-commit mode commits, so it must never follow a rollback that failed.
            connection.rollback();
            connection.setAutoCommit(true);
        }));
    }

    /** Sets a savepoint, if the database has them. */
    public @Nullable Savepoint savepoint() {
        return traits().savepoints() == Traits.Savepoints.NONE ? null : withConnection(Connection::setSavepoint);
    }

    public void release(@Nullable Savepoint savepoint) {
        if (savepoint != null && traits().savepoints() == Traits.Savepoints.STANDARD) {
            useConnection(connection -> connection.releaseSavepoint(savepoint));
        }
    }

    /** Returns to a savepoint, and tells whether that could be done. If not, the transaction is lost. */
    public boolean tryRollback(@Nullable Savepoint savepoint) {
        try {
            if (savepoint != null) {
                dialect.rollback(this, savepoint);
            }
            return savepoint != null;
        } catch (SqlFailure e) {
            LOG.debug("Could not return to a savepoint", e);
            return false;
        }
    }

    /** Does work that may fail without harm to the transaction, and returns the failure unless it is about a lock. */
    public Optional<SqlFailure> attempt(Runnable work) {
        Savepoint before = savepoint();
        Optional<SqlFailure> failure = Optional.empty();
        try {
            work.run();
        } catch (SqlFailure e) {
            if (reasonOf(e).isAboutLocks() || !tryRollback(before)) {
                throw e;
            }
            failure = Optional.of(e);
        }
        release(before);
        return failure;
    }

    /** As {@link #attempt}, and throws any failure that is not about the values of a row. */
    public Optional<SqlFailure> attemptRows(Runnable work) {
        Optional<SqlFailure> failure = attempt(work);
        if (failure.isPresent() && !isAboutData(failure.get())) {
            throw failure.get();
        }
        return failure;
    }

    /** Takes the {@linkplain Dialect#lock lock} on a table's name. */
    public void lock(TableId table) {
        dialect.lock(this, table, () -> true);
    }

    /** Registers how to release a lock that does not end with the transaction. */
    public void onUnlock(Sql.Action release) {
        unlockers.push(release);
    }

    /** Releases those locks, once the transaction has ended. */
    public void unlock() {
        while (!unlockers.isEmpty()) {
            Sql.quietly(unlockers.pop());
        }
    }

    /** Returns a writer into some columns of a table that is no stage. */
    public RowWriter writer(TableId table, List<TableColumn> columns) {
        markWritten();
        return dialect.writer(this, table, columns);
    }

    /** Says that the transaction now holds something that a commit would publish. */
    public void markWritten() {
        written = true;
    }

    void restoreWritten(boolean before) {
        written = before;
    }

    /** Tells whether a statement that commits would publish anything, ours or the caller's. */
    public boolean hasWritten() {
        return written || isJoined();
    }

    /** Does work on a secondary connection, which commits by itself, and tells whether there was one. */
    public boolean onSecondary(Consumer<Session> work) {
        Optional<Session> opened = lease.secondary().get();
        if (opened.isPresent()) {
            try (Session secondary = opened.get()) {
                work.accept(secondary);
            }
        }
        return opened.isPresent();
    }

    /** Registers how to undo a change to the connection. Later ones run first. */
    public void onClose(Sql.Action restorer) {
        restorers.push(restorer);
    }

    /** Runs a statement that changes a setting, and one that restores it when the session closes. */
    public void change(String set, String restore) {
        update(set);
        onClose(() -> update(restore));
    }

    /** Puts the connection back as it was, and gives it back once the driver has let go of it. */
    @Override
    public void close() {
        Sql.despiteInterrupt(() -> {
            while (!restorers.isEmpty()) {
                Sql.quietly(restorers.pop());
            }
            unlock();
            thread.close(lease.giveBack());
        });
    }

    /** Sets a query up and runs it, and gives the reader its whole result. */
    public <T> T read(String sql, @Nullable Object[] arguments, Sql.Use<Statement> setUp, Sql.RowMapper<T> reader) {
        Function<Statement, T> run = statement -> call(statement, () -> {
            setUp.on(statement);
            try (ResultSet result = Sql.query(statement, sql)) {
                return reader.map(result);
            }
        });
        return with(sql, arguments, run);
    }

    private long execute(Statement opened, String sql) throws SQLException {
        long last = 0;
        boolean rows = opened instanceof PreparedStatement prepared ? prepared.execute() : opened.execute(sql);
        for (; ; rows = opened.getMoreResults()) {
            long count = rows ? last : opened.getLargeUpdateCount();
            if (count < 0 || !readsEveryResult) {
                return count < 0 ? last : count;
            }
            last = count;
        }
    }
}
