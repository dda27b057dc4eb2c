package dev.millrace.jdbc.internal.session;

import dev.millrace.EtlException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One use of a connection. Statements are made on the calling thread, to which a framework may have bound the
 * connection, and run on a thread of the session's own. Every method throws {@link SqlFailure}.
 */
public final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    private final Connection connection;
    /** The same connection, for use on another thread: a framework's proxy may look its target up by the thread. */
    private final Connection unbound;

    private final Sql.Binder binder;
    private final StatementThread thread;
    private final Deque<Sql.Action> restorers = new ArrayDeque<>();
    private boolean cancelsWrites = true;
    private boolean readsEveryResult;

    /** Work that is under way. Nothing else may use the connection until it has been awaited or cancelled. */
    public interface Pending<T> {
        T await();

        /** Returns once the work has stopped. */
        void cancel();
    }

    public Session(Link link, Sql.Binder binder) {
        this.connection = link.connection();
        this.binder = binder;
        this.unbound = link.joined() ? Sql.get(() -> connection.getMetaData().getConnection()) : connection;
        this.thread = new StatementThread(unbound, link);
    }

    public Connection connection() {
        return connection;
    }

    public static void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw StatementThread.interrupted();
        }
    }

    /** Takes a permit, and tells whether that was in time. An interrupt ends the wait as it ends a statement. */
    public static boolean acquire(Semaphore lock, Duration timeout) {
        try {
            return lock.tryAcquire(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw StatementThread.interrupted();
        }
    }

    /** Runs a statement and returns how many rows it changed. Without arguments, a question mark is no parameter. */
    public long update(String sql, @Nullable Object... arguments) {
        return with(sql, arguments, statement -> write(statement, () -> count(statement, execute(statement, sql))));
    }

    /** Runs several statements for a driver that does so only in {@code executeUpdate}. */
    public long updateAll(String script) {
        return with(script, new Object[0], statement -> write(statement, () -> statement.executeLargeUpdate(script)));
    }

    /** Runs a query whose result is small. */
    public <T> List<T> list(String sql, Sql.RowMapper<T> mapper, @Nullable Object... arguments) {
        return list(sql, 0, mapper, arguments);
    }

    /** Returns the first row of a query. */
    public <T> Optional<T> first(String sql, Sql.RowMapper<T> mapper, @Nullable Object... arguments) {
        return list(sql, 1, mapper, arguments).stream().findFirst();
    }

    /** Returns the first rows of a query; all of them for 0. */
    private <T> List<T> list(String sql, int mostRows, Sql.RowMapper<T> mapper, @Nullable Object... arguments) {
        return with(sql, arguments, statement -> {
            Sql.run(() -> statement.setMaxRows(mostRows));
            return call(statement, () -> map(query(statement, sql), mapper));
        });
    }

    /** Runs a query of one number; null counts as 0. */
    public long number(String sql, @Nullable Object... arguments) {
        return list(sql, row -> row.getLong(1), arguments).get(0);
    }

    /** Makes a statement with its arguments bound, for {@link #query}. */
    public Statement open(String sql, @Nullable Object... arguments) throws SQLException {
        checkInterrupt();
        thread.checkNotStuck();
        LOG.debug("{}", sql);
        if (arguments.length == 0) {
            return connection.createStatement();
        }
        return bound(connection.prepareStatement(sql), arguments);
    }

    /** Closes a statement that has ended. A failure changes nothing. */
    public void release(Statement statement) {
        try {
            // It would wait for the driver's lock on the connection.
            thread.checkNotStuck();
            statement.close();
        } catch (SQLException | SqlFailure e) {
            LOG.debug("Could not close a statement", e);
        }
    }

    /** Binds the arguments of a statement, and closes it if that fails. */
    public PreparedStatement bound(PreparedStatement statement, @Nullable Object[] arguments) throws SQLException {
        try {
            for (int index = 0; index < arguments.length; index++) {
                binder.bind(statement, index + 1, arguments[index]);
            }
            return statement;
        } catch (SQLException | RuntimeException e) {
            statement.close();
            throw e instanceof IndexOutOfBoundsException
                    ? new SQLException("The statement has fewer parameters than arguments", e)
                    : e instanceof SQLException failure ? failure : new SQLException(e.getMessage(), e);
        }
    }

    public static ResultSet query(Statement opened, String sql) throws SQLException {
        return opened instanceof PreparedStatement prepared ? prepared.executeQuery() : opened.executeQuery(sql);
    }

    /** Reads and closes a result. */
    public static <T> List<T> map(ResultSet result, Sql.RowMapper<T> mapper) throws SQLException {
        try (result) {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(mapper.map(result));
            }
            return rows;
        }
    }

    /** Does work that may block in a statement. */
    public <T> T call(Statement statement, Sql.Work<T> work) {
        return start(statement::cancel, work).await();
    }

    /** Starts work that may block in a statement that changes rows. */
    public <T> Pending<T> startWriting(Sql.Action cancel, Sql.Work<T> work) {
        return start(cancelsWrites ? cancel : () -> {}, work);
    }

    /** Makes an interrupt wait for the end of a statement that changes rows. */
    public void letWritesFinish() {
        cancelsWrites = false;
    }

    /** Makes {@link #update} read all of a statement's results, and return the last count among them. */
    public void readEveryResult() {
        readsEveryResult = true;
    }

    /** Starts work that may block, and that {@code cancel} stops. */
    public <T> Pending<T> start(Sql.Action cancel, Sql.Work<T> work) {
        checkInterrupt();
        return thread.start(cancel, work);
    }

    /** Closes something that may still be running, and that {@code cancel} stops. A failure changes nothing. */
    public void stop(Sql.Action cancel, Sql.Action close) {
        try {
            thread.start(cancel, () -> {
                        close.run();
                        return true;
                    })
                    .cancel();
        } catch (SqlFailure e) {
            LOG.debug("Could not stop a statement", e);
        }
    }

    /**
     * Makes a call that waits for the server and cannot be cancelled, such as a commit. After an interrupt it has the
     * lock time-out to end, and then the connection is aborted.
     */
    public <T> T ask(Sql.ConnectionWork<T> call) {
        return thread.finish(() -> call.on(unbound));
    }

    /** As {@link #ask}, for a call with no result. */
    public void tell(Sql.ConnectionAction call) {
        ask(same -> {
            call.on(same);
            return true;
        });
    }

    /** Tells a statement that waits in our own code whether to give up. */
    public boolean isCancelling() {
        return thread.isCancelling();
    }

    /** Registers how to undo a change to the connection. Later ones run first. */
    public void onClose(Sql.Action restorer) {
        restorers.push(restorer);
    }

    /** Puts the connection back as it was, and gives it back once the driver has let go of it. */
    public void close(Runnable giveBack) {
        Sql.despiteInterrupt(() -> {
            while (!restorers.isEmpty()) {
                try {
                    restorers.pop().run();
                } catch (SQLException | EtlException e) {
                    LOG.debug("Could not restore a setting of a connection that seems broken", e);
                }
            }
            thread.close(giveBack);
        });
    }

    private <T> T with(String sql, @Nullable Object[] arguments, Function<Statement, T> use) {
        Statement statement = Sql.get(() -> open(sql, arguments));
        try {
            return use.apply(statement);
        } finally {
            release(statement);
        }
    }

    private long write(Statement statement, Sql.Work<Long> work) {
        return startWriting(statement::cancel, work).await();
    }

    private long count(Statement executed, boolean startsWithRows) throws SQLException {
        long last = 0;
        for (boolean rows = startsWithRows; ; rows = executed.getMoreResults()) {
            long count = rows ? last : executed.getLargeUpdateCount();
            if (count < 0 || !readsEveryResult) {
                return count < 0 ? last : count;
            }
            last = count;
        }
    }

    private static boolean execute(Statement opened, String sql) throws SQLException {
        return opened instanceof PreparedStatement prepared ? prepared.execute() : opened.execute(sql);
    }
}
