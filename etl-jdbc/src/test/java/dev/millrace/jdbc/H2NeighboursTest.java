package dev.millrace.jdbc;

import static dev.millrace.jdbc.testing.Inputs.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Pipeline;
import dev.millrace.Transforms;
import dev.millrace.jdbc.contract.OnDatabase;
import dev.millrace.jdbc.testing.Server;
import dev.millrace.jdbc.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** H2 does little to keep its sessions apart, so these loads run beside those of another program. */
public class H2NeighboursTest extends OnDatabase {
    private static final Semaphore PAUSED = new Semaphore(0);
    private static final Semaphore RESUMED = new Semaphore(0);
    private static final AtomicBoolean PAUSE_ONCE = new AtomicBoolean();

    H2NeighboursTest() {
        super(Server.H2);
    }

    /** H2 calls this in the middle of a statement. */
    public static boolean pause(int unused) {
        if (PAUSE_ONCE.getAndSet(false)) {
            PAUSED.release();
            RESUMED.acquireUninterruptibly();
        }
        return true;
    }

    @Test
    void sessionsThatComeAndGoDoNotDisturbALoad() throws Exception {
        AtomicBoolean loading = new AtomicBoolean(true);
        Runnable visitor = () -> {
            while (loading.get()) {
                visit("select 1");
            }
        };

        atOnce(visitor, visitor, visitor, visitor, () -> {
            try {
                for (int round = 0; round < 60; round++) {
                    rows("n", round).load(db.table("t").replace());
                }
            } finally {
                loading.set(false);
            }
        });

        assertThat(sql.rows("select n from t")).containsExactly("59");
    }

    @Test
    void aLoadFailsIfAnAlterHasCopiedTheTableWithoutItsRows() throws Exception {
        createPausingTable("");
        FutureTask<?> alter = start(() -> visit("alter table t add column m int"));
        PAUSED.acquire();

        try {
            assertFails(() -> rows("n", 2).load(db.table("t").append()), "altering T", "Nothing was loaded");
        } finally {
            RESUMED.release();
        }

        alter.get();
        rows("n", 3).load(db.table("t").append());
        assertThat(sql.rows("select n from t")).containsExactly("1", "3");
    }

    @ParameterizedTest
    @CsvSource({"true, not found", "false, altered or dropped a table"})
    void aWriteFailsIfItsTableWasDroppedWhileItWaited(boolean isLoad, String cause) throws Exception {
        sql.run("create table t (n int)");
        FutureTask<?> drop;
        FutureTask<?> write;
        try (Connection writer = sql.connect()) {
            writer.setAutoCommit(false);
            TestDatabase.run(writer, "insert into t values (1)");
            drop = start(() -> visit("set lock_timeout 60000", "drop table t"));
            awaitStatement("drop table");
            write = start(
                    isLoad
                            ? () -> rows("n", 2).load(db.table("t").append())
                            : () -> db.transaction(tx -> tx.execute("insert into t values (2)")));
            awaitStatement("insert into");
            writer.commit();
        }

        drop.get();
        assertThatThrownBy(write::get).hasMessageContaining(cause);
    }

    @Test
    void aTableThatIsOnlyNamedLikeACopyIsNoObstacle() {
        String idleSession = sql.rows("select session_id()").get(0);
        sql.run("create table t (n int)", "create table t_copy_" + idleSession + "_2024 (n int)");

        rows("n", 1).load(db.table("t").append());

        assertThat(sql.rows("select n from t")).containsExactly("1");
    }

    @Test
    void aStagedAppendWaitsForAnotherLoadsAlter() throws Exception {
        createPausingTable(", up int references t (n)");
        FutureTask<?> alter = new FutureTask<>(
                () -> rows("n,m", 3, 3).load(db.table("t").append().addColumns()));
        Pipeline meetsTheAlter = rows("n,up", 2, 1).transform(Transforms.filter(row -> {
            new Thread(alter).start();
            PAUSED.acquireUninterruptibly();
            CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS).execute(RESUMED::release);
            return true;
        }));

        meetsTheAlter.load(db.table("t").append());

        alter.get();
        assertThat(sql.rows("select n from t order by n")).containsExactly("1", "2", "3");
    }

    @Test
    void aTransactionGoesOnWhileAnAlterWaitsForIt() throws Exception {
        sql.run("create table t (n int)");

        List<FutureTask<?>> alter = new ArrayList<>();
        db.transaction(tx -> {
            rows("n", 1).load(tx.table("t").append());
            alter.add(start(() -> rows("n,m", 3, 3).load(db.table("t").append().addColumns())));
            awaitStatement("alter table");
            rows("n", 2).load(tx.table("t").append());
        });

        alter.get(0).get();
        assertThat(sql.rows("select n from t order by n")).containsExactly("1", "2", "3");
    }

    /** Creates {@code t} with one row, at which the next copy of the table pauses. */
    private void createPausingTable(String moreColumns) {
        sql.run(
                "create alias pause for '" + getClass().getName() + ".pause'",
                "create table t (n int primary key, copied boolean generated always as (pause(n))" + moreColumns + ")",
                "insert into t (n) values (1)");
        PAUSE_ONCE.set(true);
    }

    /** Waits for a statement that has begun and, a moment later, stands in the queue for its table. */
    private void awaitStatement(String start) {
        String query = "select 1 from information_schema.sessions where executing_statement like '" + start + "%'";
        while (sql.rows(query).isEmpty() && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }

    private void visit(String... statements) {
        try (Connection own = sql.connect()) {
            TestDatabase.run(own, statements);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static FutureTask<?> start(Runnable work) {
        FutureTask<?> task = new FutureTask<>(work, null);
        new Thread(task).start();
        return task;
    }
}
