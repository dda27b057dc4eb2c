package dev.millrace.jdbc;

import static dev.millrace.EtlException.Kind.RETRYABLE;
import static dev.millrace.jdbc.testing.Inputs.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.Transforms;
import dev.millrace.jdbc.contract.OnDatabase;
import dev.millrace.jdbc.testing.Club;
import dev.millrace.jdbc.testing.Server;
import dev.millrace.jdbc.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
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
    void aLoadFailsIfAnAlterHasCopiedTheTableWithoutItsRows() throws Exception {
        createPausingTable();
        FutureTask<?> alter = start(() -> visit("alter table t add column m int"));
        PAUSED.acquire();

        try {
            assertFails(() -> rows("n", 2).load(db.table("t").append()), RETRYABLE, "altering T", "Nothing was loaded");
        } finally {
            RESUMED.release();
        }

        alter.get();
        rows("n", 3).load(db.table("t").append());
        assertThat(sql.rows("select n from t")).containsExactly("1", "3");
    }

    @Test
    void aLoadFailsIfItsTableWasAlteredAfterItBegan() {
        sql.run("create table t (n int)");
        Pipeline input = rows("n", 1).transform(Transforms.filter(row -> {
            visit("alter table t add column m int");
            return true;
        }));

        assertFails(() -> input.load(db.table("t").append()), RETRYABLE, "altered or dropped");

        assertThat(sql.rows("select n from t")).isEmpty();
    }

    @Test
    void aLoadFailsIfItsTableWasDroppedWhileItWaited() throws Exception {
        sql.run("create table t (n int)");
        FutureTask<?> drop;
        FutureTask<?> write;
        try (Connection writer = sql.connect()) {
            writer.setAutoCommit(false);
            TestDatabase.run(writer, "insert into t values (1)");
            drop = start(() -> visit("set lock_timeout 60000", "drop table t"));
            await(() -> queued() == 1);
            write = start(() -> rows("n", 2).load(db.table("t").append()));
            await(() -> queued() == 2);
            writer.commit();
        }

        drop.get();
        assertThatThrownBy(write::get).hasMessageContaining("altered or dropped");
    }

    @Test
    void aTableThatIsNamedLikeACopyHasToBeRenamed() {
        sql.run("create table t (n int)", "create table t_copy_1_2024 (n int)");

        assertFails(() -> rows("n", 1).load(db.table("t").append()), "rename or drop T_COPY_1_2024");
        sql.run("alter table t_copy_1_2024 rename to t_2024");
        rows("n", 1).load(db.table("t").append());

        assertThat(sql.rows("select n from t")).containsExactly("1");
    }

    @Test
    void anotherProgramsRowWaitsWhileALoadAddsAColumn() throws Exception {
        createPausingTable();
        try (Connection other = sql.connect()) {
            FutureTask<?> load =
                    start(() -> rows("n,m", 3, 3).load(db.table("t").append().addColumns()));
            PAUSED.acquire();
            FutureTask<?> insert =
                    new FutureTask<>(() -> TestDatabase.run(other, "insert into t (n) values (2)"), null);
            Thread writer = new Thread(insert);
            writer.start();
            await(() -> insert.isDone() || writer.getState() == Thread.State.TIMED_WAITING);
            RESUMED.release();
            load.get();
            insert.get();
        }

        assertThat(sql.rows("select n from t order by n")).containsExactly("1", "2", "3");
    }

    @Test
    void noColumnIsAddedWhileAnotherProgramIsWriting() throws SQLException {
        sql.run("create table t (n int)");
        TableSink sink = db.table("t").append().addColumns();
        try (Connection other = sql.connect()) {
            other.setAutoCommit(false);
            TestDatabase.run(other, "insert into t values (1)");

            assertFails(() -> rows("n,m", 2, 2).load(sink), RETRYABLE, "lock");
            other.commit();
        }
        rows("n,m", 2, 2).load(sink);

        assertThat(sql.rows("select n from t order by n")).containsExactly("1", "2");
    }

    @Test
    void aTransactionGoesOnWhileAnAlterWaitsForIt() throws Exception {
        sql.run("create table t (n int)");

        List<FutureTask<?>> alter = new ArrayList<>();
        db.transaction(tx -> {
            rows("n", 1).load(tx.table("t").append());
            alter.add(startUntilItWaits(
                    () -> rows("n,m", 3, 3).load(db.table("t").append().addColumns())));

            rows("n", 2).load(tx.table("t").append());
        });

        alter.get(0).get();
        assertThat(sql.rows("select n from t order by n")).containsExactly("1", "2", "3");
    }

    @Test
    void noOtherSessionSlipsPastTheForeignKeysThatACopySwitchesOff() throws Exception {
        sql.run(
                "create alias pause for '" + getClass().getName() + ".pause'",
                "create table kind (id int primary key)",
                "create table t (id int primary key, boss int not null references t, kind int references kind, check (pause(id)))",
                "create table note (t_id int references t)",
                "insert into kind values (1)",
                "insert into t values (1, 1, 1)");
        try (Database source = Database.connect("jdbc:sqlite::memory:");
                Connection one = sql.connect();
                Connection two = sql.connect()) {
            rows("id,boss,kind", 1, 1, 1, 2, 1, null).load(source.table("t").append());
            PAUSE_ONCE.set(true);
            FutureTask<?> copy = start(() -> source.copyTo(db));
            PAUSED.acquire();
            FutureTask<?> delete = start(() -> TestDatabase.run(one, "set lock_timeout 60000", "delete from kind"));
            FutureTask<?> insert =
                    start(() -> TestDatabase.run(two, "set lock_timeout 60000", "insert into note values (9)"));
            await(() -> queued() + (delete.isDone() ? 1 : 0) + (insert.isDone() ? 1 : 0) == 2);
            RESUMED.release();

            assertThatThrownBy(delete::get).hasMessageContaining("Referential integrity");
            assertThatThrownBy(insert::get).hasMessageContaining("Referential integrity");
            copy.get();
        }
        assertThat(sql.rows("select id from t order by id")).containsExactly("1", "2");
    }

    /** Creates {@code t} with one row, at which the next copy of the table pauses. */
    private void createPausingTable() {
        sql.run(
                "create alias pause for '" + getClass().getName() + ".pause'",
                "create table t (n int primary key, copied boolean generated always as (pause(n)))",
                "insert into t (n) values (1)");
        PAUSE_ONCE.set(true);
    }

    /** Counts the sessions that stand in the queue for a table. */
    private static long queued() {
        return Thread.getAllStackTraces().values().stream()
                .filter(stack -> stack.length > 0 && stack[0].getMethodName().startsWith("wait"))
                .filter(stack ->
                        Stream.of(stack).anyMatch(frame -> frame.getClassName().endsWith(".MVTable")))
                .count();
    }

    private void visit(String... statements) {
        try (Connection own = sql.connect()) {
            TestDatabase.run(own, statements);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void aCopyThroughAServerSwitchesNoForeignKeyOff() throws SQLException {
        org.h2.tools.Server tcp =
                org.h2.tools.Server.createTcpServer("-tcpPort", "0").start();
        try (TestDatabase original = Server.SQLITE.create(folder);
                Database source = Database.connect(original.url());
                Database remote = Database.connect(
                        sql.url().replace("jdbc:h2:", "jdbc:h2:tcp://127.0.0.1:" + tcp.getPort() + "/"))) {
            Club.create(original);
            assertFails(() -> source.copyTo(remote), EtlException.Kind.MISTAKE, "reference each other");
        } finally {
            tcp.stop();
        }
    }
}
