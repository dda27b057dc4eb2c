package dev.millrace.jdbc;

import static dev.millrace.jdbc.testing.Inputs.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.jdbc.contract.OnDatabase;
import dev.millrace.jdbc.testing.Server;
import dev.millrace.jdbc.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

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
        sql.run(
                "create alias pause for '" + getClass().getName() + ".pause'",
                "create table t (n int, copied boolean generated always as (pause(n)))",
                "insert into t (n) values (1)");
        PAUSE_ONCE.set(true);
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

    @Test
    void aLoadFailsIfItsTableWasDroppedWhileItWaited() throws Exception {
        sql.run("create table t (n int)");
        FutureTask<?> drop;
        FutureTask<?> load;
        try (Connection writer = sql.connect()) {
            writer.setAutoCommit(false);
            TestDatabase.run(writer, "insert into t values (1)");
            drop = start(() -> visit("set lock_timeout 60000", "drop table t"));
            awaitStatement("drop table");
            load = start(() -> rows("n", 2).load(db.table("t").append()));
            awaitStatement("insert into");
            writer.commit();
        }

        drop.get();
        assertThatThrownBy(load::get).hasMessageContaining("Nothing was loaded");
    }

    @Test
    void aTableThatIsOnlyNamedLikeACopyIsNoObstacle() {
        sql.run("create table t (n int)", "create table t_copy_2024_01 (n int)");

        rows("n", 1).load(db.table("t").append());

        assertThat(sql.rows("select n from t")).containsExactly("1");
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
