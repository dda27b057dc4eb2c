package dev.millrace.jdbc;

import static dev.millrace.EtlException.Kind.INTERRUPTED;
import static dev.millrace.EtlException.Kind.RETRYABLE;
import static dev.millrace.EtlException.Kind.TRANSACTION_LOST;
import static dev.millrace.jdbc.testing.Inputs.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Column;
import dev.millrace.Pipeline;
import dev.millrace.Type;
import dev.millrace.jdbc.contract.DialectContract;
import dev.millrace.jdbc.contract.OnDatabase;
import dev.millrace.jdbc.testing.Server;
import dev.millrace.jdbc.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteTest extends DialectContract {
    SqliteTest() {
        super(Server.SQLITE);
    }

    @Nested
    class ItsOwnWays extends OnDatabase {
        ItsOwnWays() {
            super(Server.SQLITE);
        }

        @Test
        void aDecimalIsANumberWhereThatIsExactAndTextWhereNot() {
            rows("n,d", 1, decimal("19.99"), 2, decimal("99999999999999.99"), 3, decimal("4.00"))
                    .load(db.table("t").append());

            assertThat(sql.rows("select typeof(d), d from t order by n"))
                    .containsExactly("real|19.99", "text|99999999999999.99", "real|4.0");
        }

        @Test
        void aParameterWithNoArgumentIsNotTakenForNull() {
            sql.run("create table t (n integer)", "insert into t values (1)");

            assertFails(
                    () -> Pipeline.from(db.query("select n from t where n between ? and ?", 0))
                            .toList(),
                    "it has 2, and got 1");
            assertFails(() -> db.execute("update t set n = ?"), "it has 1, and got 0");
            assertThat(sql.rows("select n from t")).containsExactly("1");
        }

        @Test
        void sqlsOwnFunctionsReadTheDatesAndSortThem() {
            Instant moment = Instant.parse("2024-01-02T03:04:05Z");
            rows(
                            "n,d,t,i",
                            1,
                            LocalDate.of(2024, 1, 2),
                            LocalDateTime.of(2024, 1, 2, 3, 4),
                            moment,
                            2,
                            null,
                            null,
                            moment.plusMillis(500))
                    .load(db.table("t").append());

            assertThat(sql.rows("select date(d, '+1 day'), t = datetime(t), unixepoch(i) from t order by i limit 1"))
                    .containsExactly("2024-01-03|1|" + moment.getEpochSecond());
        }

        @Test
        void whatAnAffinityWouldChangeIsRefused() {
            sql.run("create table t (d decimal, s string, r real, j json)");
            TableSink sink = db.table("t").append();

            assertFails(() -> rows("d", decimal("12345678901234567.89")).load(sink), "15 digits", "DECIMAL_BLOB");
            assertFails(() -> rows("s", "word", "12", "007").load(sink), "line 3", "stored as a number");
            assertFails(() -> rows("r", Double.NaN).load(sink), "would become null");
            assertFails(() -> rows("j", "1.10").load(sink), "stored as a number");
        }

        @Test
        void aColumnWithNoTypeTakesEachValueAsItIs() {
            sql.run("create table t (a, b)");

            rows("a,b", "007", 7).load(db.table("t").append());

            assertThat(sql.rows("select quote(a), quote(b) from t")).containsExactly("'007'|7");
        }

        @Test
        void anyKeepsTextOnlyInAStrictTable() {
            sql.run("create table lax (v any)", "create table firm (k integer primary key, v any) strict");

            assertFails(() -> rows("v", "007").load(db.table("lax").append()), "stored as a number");
            rows("k,v", 1, "007").load(db.table("firm").upsert("k"));

            assertThat(sql.rows("select v from firm")).containsExactly("007");
        }

        @Test
        void aQueryIsTypedByAllItsValues() {
            sql.run(
                    "create table t (n integer, d date, x numeric)",
                    "insert into t values (1, '2024-01-01', null), ('abc', 'soon', 2), (3, null, 2.5)");

            Pipeline query = Pipeline.from(db.query("select n, d, x, x * 1 as y, length(d) as z from t"));

            assertThat(query.schema().columns())
                    .extracting(Column::type)
                    .containsExactly(Type.TEXT, Type.TEXT, Type.DECIMAL, Type.FLOAT, Type.INTEGER);
            assertThat(query.toList()).extracting(row -> row.get("n")).containsExactly("1", "abc", "3");
        }

        @Test
        void aScriptRunsToItsEnd() {
            assertThat(db.execute("create table a (s text); insert into a values (';'); create table b (n int)"))
                    .isEqualTo(1);

            assertThat(sql.tables()).containsExactly("a", "b");
            assertFails(() -> db.execute("insert into a values (?); drop table b", "x"), "one statement at a time");
        }

        @Test
        void aReaderThatStaysMakesTheCommitFailAndNotHang() throws SQLException {
            sql.run("create table t (n integer)", "insert into t values (1), (2)");
            try (Connection reader = sql.connect();
                    Statement statement = reader.createStatement();
                    ResultSet open = statement.executeQuery("select n from t")) {
                assertThat(open.next()).isTrue();

                assertFails(
                        () -> rows("n", 3)
                                .load(db.lockTimeout(Duration.ofMillis(100))
                                        .table("t")
                                        .replace()),
                        RETRYABLE,
                        "Nothing was loaded");
            }
            assertThat(sql.rows("select n from t")).containsExactly("1", "2");
        }

        @Test
        void anInterruptEndsACommitThatWaitsForAReader() throws Exception {
            sql.run("create table t (n integer)", "insert into t values (1), (2)");
            try (Connection reader = sql.connect()) {
                TestDatabase.run(reader, "begin", "select count(*) from t");
                TableSink sink = db.lockTimeout(Duration.ofHours(1)).table("t").replace();
                FutureTask<Boolean> load = new FutureTask<>(() -> {
                    assertFails(() -> rows("n", 3).load(sink), INTERRUPTED, "Nothing was loaded");
                    return Thread.currentThread().isInterrupted();
                });
                Thread thread = new Thread(load);
                thread.start();
                await(() -> sql.waitingSessions() > 0);

                thread.interrupt();

                assertThat(load.get()).isTrue();
            }
            assertThat(sql.rows("select n from t")).containsExactly("1", "2");
        }

        @ParameterizedTest
        @ValueSource(strings = {"ignore", "replace", "fail", "rollback"})
        void aTablesConflictClauseDropsNoRow(String action) {
            sql.run(
                    "create table t (id integer primary key, code text unique on\nconflict " + action + ")",
                    "insert into t values (1, 'a'), (2, 'b')");

            assertFails(() -> rows("id,code", 3, "c", 4, "a").load(db.table("t").append()), "line 2", "exists already");
            assertFails(() -> rows("id,code", 3, "a").load(db.table("t").upsert("id")), "exists already");
            assertFails(() -> rows("id,code", 2, "a").load(db.table("t").upsert("id")), "exists already");
            assertThat(sql.rows("select * from t order by id")).containsExactly("1|a", "2|b");
        }

        @Test
        void aTriggerThatRollsBackTheCallersTransactionIsToldWithItsMessage() throws SQLException {
            sql.run(
                    "create table t (n integer)",
                    "create trigger no before insert on t when new.n < 0 begin select raise(rollback, 'too low'); end");

            for (Consumer<Database> work : List.<Consumer<Database>>of(
                    mine -> mine.execute("insert into t values (-1)"),
                    mine -> rows("n", -1).load(mine.table("t").append()))) {
                try (Connection connection = sql.connect()) {
                    connection.setAutoCommit(false);
                    TestDatabase.run(connection, "insert into t values (1)");

                    assertFails(
                            () -> work.accept(Database.using(connection)),
                            TRANSACTION_LOST,
                            "too low",
                            "whole transaction");
                }
            }
        }

        @Test
        void whatAViewsTriggerWritesCountsAsWritten() {
            sql.run(
                    "create table t (n integer)",
                    "create view v as select n from t",
                    "create trigger pass instead of insert on v begin insert into t values (new.n); end");

            assertThat(rows("n", 1, 2).load(db.table("v").append()).rowsWritten())
                    .isEqualTo(2);
        }

        @Test
        void aTriggerKeepsItsOwnWayWithConflicts() {
            sql.run(
                    "create table t (n integer, note text default 'on conflict ignore')",
                    "create table seen (n integer primary key)",
                    "create trigger note after insert on t begin insert or ignore into seen values (new.n); end");
            rows("n", 1, 1).load(db.table("t").append());

            assertThat(sql.rows("select count(*), (select count(*) from seen) from t"))
                    .containsExactly("2|1");
        }

        @Test
        void aTriggerThatRollsBackIsReportedAndLeavesNothing() {
            sql.run(
                    "create table t (n integer)",
                    "insert into t values (0)",
                    "create trigger closed after insert on t begin select raise(rollback, 'Closed'); end");

            assertFails(() -> rows("n", 1).load(db.table("t").replace()), "Closed");
            assertThat(sql.rows("select n from t")).containsExactly("0");
        }

        @Test
        void aTableWithoutRowIdsAndWithAGeneratedColumnIsUpsertedBesideAReaderOfTheLog() throws SQLException {
            sql.run(
                    "pragma journal_mode = wal",
                    "create table t (n integer primary key, v text, twice as (2 * n)) without rowid");
            try (Connection reader = sql.connect()) {
                TestDatabase.run(reader, "begin", "select count(*) from t");
                rows("n,v", 1, "a", 1, "b").load(db.table("t").upsert("n"));
            }
            assertThat(sql.rows("select * from t")).containsExactly("1|b|2");
            assertFails(() -> rows("v", "c").load(db.table("t").append()), "\"n\"");
        }

        @ParameterizedTest
        @ValueSource(strings = {"off", "memory"})
        void aLoadKeepsItsJournalOnDiskAndNeverRunsWithoutOne(String mode) throws SQLException {
            sql.run("create table t (n integer)", "insert into t values (0)");
            try (Connection connection = DriverManager.getConnection(sql.url() + "&journal_mode=" + mode)) {
                Database unsafe = Database.using(connection);
                unsafe.transaction(tx -> {
                    rows("n", 1).load(tx.table("t").replace());
                    assertThat(folder).isDirectoryContaining("glob:**-journal");
                });
                assertThat(TestDatabase.rows(connection, "pragma journal_mode")).containsExactly(mode);

                connection.setAutoCommit(false);
                if (mode.equals("off")) {
                    assertFails(() -> rows("n", 2).load(unsafe.table("t").replace()), "journal_mode=off");
                } else {
                    assertThat(rows("n", 2).load(unsafe.table("t").replace()).rowsWritten())
                            .isEqualTo(1);
                    connection.rollback();
                }
                assertThat(Pipeline.from(unsafe.query("select n from t where n = 1"))
                                .toList())
                        .hasSize(1);
            }
        }

        @Test
        void theDriversTransactionModeTakesNoNeedlessLock() throws SQLException {
            sql.run("create table t (n integer)", "insert into t values (0)");
            try (Connection writer = sql.connect();
                    Database eager = Database.connect(sql.url() + "&transaction_mode=immediate")) {
                TestDatabase.run(writer, "begin immediate");

                assertThat(Pipeline.from(eager.lockTimeout(Duration.ofMillis(100))
                                        .query("select n from t"))
                                .toList())
                        .hasSize(1);
            }
        }
    }

    @Test
    void changesAreFoundInTimesThatAreWrittenInSeveralWays(@TempDir Path textFolder) {
        try (TestDatabase sql = Server.SQLITE.create(textFolder);
                Database db = Database.connect(sql.url())) {
            sql.run(
                    "create table t (id integer, at text)",
                    "insert into t values (1, '2024-03-01'), (2, '2024-03-01T12:00:00Z')");
            Pipeline changes = Pipeline.from(db.changes("select * from t", "at", Duration.ZERO));
            changes.load(db.table("u").upsert("id"));
            sql.run(
                    "insert into t values (3, '2024-03-01 12:30:00'), (4, '2024-03-01 08:00:00-05:00'), (5, 'yesterday')");
            assertThat(changes.load(db.table("u").upsert("id")).rowsRead()).isEqualTo(4);
        }
    }
}
