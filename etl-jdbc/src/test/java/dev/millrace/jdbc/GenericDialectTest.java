package dev.millrace.jdbc;

import static dev.millrace.jdbc.testing.Inputs.decimal;
import static dev.millrace.jdbc.testing.Inputs.numbered;
import static dev.millrace.jdbc.testing.Inputs.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.EtlException;
import dev.millrace.EtlException.Kind;
import dev.millrace.Pipeline;
import dev.millrace.Problem;
import dev.millrace.Record;
import dev.millrace.RunReport;
import dev.millrace.Transforms;
import dev.millrace.jdbc.contract.OnDatabase;
import dev.millrace.jdbc.testing.Disguise;
import dev.millrace.jdbc.testing.Server;
import dev.millrace.jdbc.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Databases for which Millrace has no dialect. */
@Timeout(60)
class GenericDialectTest {

    @Nested
    class DuckDb extends OnAnyDatabase {
        @Override
        String url(Path folder) {
            return "jdbc:duckdb:" + folder.resolve("test.db");
        }

        @Test
        void aTypeOfItsOwnIsReadAsTextAndRefusedForLoading() {
            run("create table odd (n integer, huge hugeint)", "insert into odd values (1, 5)");
            Pipeline input = rows("n,huge", 2, decimal("1.5"));

            assertFails(() -> input.load(db.table("odd").append()), Kind.MISTAKE, "HUGEINT", "drop(...)");
            input.transform(Transforms.drop("huge")).load(db.table("odd").append());

            assertThat(Pipeline.from(db.query("select huge from odd order by n"))
                            .toList())
                    .map(row -> row.get("huge"))
                    .containsExactly("5", null);
        }

        @Test
        void withoutSavepointsNoLoadJoinsTheCallersTransaction() throws SQLException {
            outsider.setAutoCommit(false);

            assertFails(
                    () -> rows("id,name", 2, "b")
                            .load(Database.using(outsider).table("t").append()),
                    Kind.MISTAKE,
                    "no savepoints");
        }

        @Test
        void aSecondReplaceOfAnEmptyTableGivesWay() {
            run("delete from t");
            try (Database other = Database.connect(url)) {
                db.transaction(tx -> {
                    rows("id,name", 1, "first").load(tx.table("t").replace());
                    assertFails(
                            () -> rows("id,name", 2, "second")
                                    .load(other.table("t").replace()),
                            Kind.RETRYABLE);
                });
            }
            assertThat(stored("select name from t")).containsExactly("first");
            assertThat(db.tableNames()).containsExactly("t");
        }

        @Test
        void aSequenceIsMovedPastTheLoadedIdsAndNeverBack() {
            run("create sequence ids", "create table numbered (id integer default nextval('ids'), n integer)");
            rows("id", 50).load(db.table("numbered").append());
            rows("id", 7).load(db.table("numbered").replace());
            run("insert into numbered (n) values (1)");
            assertThat(stored("select id > 50 from numbered where n = 1")).containsExactly("true");
        }

        @Test
        void aDatabaseInMemoryLivesUntilItIsClosed() {
            try (Database memory = Database.connect("jdbc:duckdb:")) {
                memory.execute("create table m (n integer)");
                rows("n", 1, 2).load(memory.table("m").append());

                assertThat(Pipeline.from(memory.query("select n from m")).toList())
                        .hasSize(2);
            }
        }
    }

    @Nested
    class Hsqldb extends OnAnyDatabase {
        @Override
        String url(Path folder) {
            return "jdbc:hsqldb:mem:" + UUID.randomUUID() + ";shutdown=true";
        }

        @ParameterizedTest
        @CsvSource(
                delimiter = '|',
                value = {"varchar(3)|'abc  '|5 characters", "time|10:00:00.5|finer than", "binary(3)|0x0102|exactly 3"})
        void itsSizesAreChecked(String type, String value, String words) {
            run("create table sized (v " + type + ")");

            assertFails(() -> rows("v", value).load(db.table("sized").append()), Kind.BAD_INPUT, "line 1", words);
        }

        @Test
        void aRefusedRowIsNamedAndOnlyTheLoadIsUndone() throws SQLException {
            outsider.setAutoCommit(false);
            run("insert into t (id, name) values (2, 'mine')");

            assertFails(
                    () -> rows("id,name", 3, "c", 1, "again")
                            .load(Database.using(outsider).table("t").append()),
                    Kind.BAD_INPUT,
                    "line 2");
            rows("id,name", 4, "d").load(Database.using(outsider).table("t").append());
            outsider.commit();

            assertThat(stored("select name from t order by id")).containsExactly("old", "mine", "d");
        }

        @Test
        void refusedRowsAreFoundWithNoStage() {
            run("create table child (id int primary key, n int check (n > 0))");
            Pipeline rows = rows("id,n", 1, 0, 1, 1, 1, 2, 2, 2);

            assertThat(rows.dryRun(db.table("child").append()).problems())
                    .extracting(Problem::code)
                    .containsExactly(Problem.Code.CHECK, Problem.Code.DUPLICATE);
            assertThat(rows.rejects(schema -> record -> {}, 2)
                            .load(db.table("child").append())
                            .rowsWritten())
                    .isEqualTo(2);
            assertThat(Pipeline.from(db.query("select n from child order by n")).toList())
                    .map(row -> row.getLong("n"))
                    .containsExactly(1L, 2L);
        }

        @Test
        void aReplaceThatCouldCascadeIsRefused() {
            run("create table child (id integer references t (id) on delete cascade)", "insert into child values (1)");

            assertFails(
                    () -> rows("id,name", 1, "new").load(db.table("t").replace()),
                    Kind.MISTAKE,
                    "cascade into CHILD",
                    "upsert(...)");
            rows("id,name", 1, "new").load(db.table("t").upsert("id"));

            assertThat(stored("select name from t join child on child.id = t.id"))
                    .containsExactly("new");
        }

        @Test
        void keysThatItsCollationConfusesAreRefused() {
            run("create table codes (code varchar(5) primary key, n integer)", "insert into codes values ('a', 1)");

            assertFails(() -> rows("code,n", "a ", 2).load(db.table("codes").upsert("code")), Kind.BAD_INPUT, "line 1");

            assertThat(stored("select n from codes")).containsExactly("1");
        }

        @Test
        void anEmptyTableIsReplacedOnlyWhereWritersTakeTurns() {
            run("delete from t");
            rows("id,name", 1, "locks").load(db.table("t").replace());
            run("set database transaction control mvcc");
            rows("id,name", 2, "rows").load(db.table("t").replace());
            assertFails(
                    () -> rows("id,name", 3, "none").load(db.table("t").replaceWhere("id = 3")),
                    Kind.MISTAKE,
                    "no rows to replace",
                    "append()");
            assertThat(stored("select name from t")).containsExactly("rows");
        }

        @Test
        void theReportSaysSoUnlessAnIdentityIsKnownToFollowTheLoadedIds() {
            run("create table numbered (id integer generated by default as identity)");
            Database unknown = Database.of(Disguise.answering("getDatabaseProductName", "Other", url));
            assertThat(rows("id", 9).load(unknown.table("numbered").append()).toString())
                    .contains("could not be moved");
            assertThat(rows("id", 50).load(db.table("numbered").append()).toString())
                    .doesNotContain("could not be moved");
            run("insert into numbered values (default)");
            assertThat(stored("select max(id) from numbered")).containsExactly("51");
        }

        @Test
        void withoutTransactionsItIsReadAndNeverLoaded() {
            Database bare = Database.of(Disguise.answering("supportsTransactions", false, url));

            assertThat(Pipeline.from(bare.query("select id from t")).toList()).hasSize(1);
            assertFails(() -> rows("id,name", 2, "b").load(bare.table("t").append()), Kind.MISTAKE, "no transactions");
        }
    }

    /** PostgreSQL under another name stands for the databases that have LOCK TABLE. */
    @Nested
    class WithTableLocks extends OnDatabase {
        WithTableLocks() {
            super(Server.POSTGRES);
        }

        @Test
        void replacesOfAnEmptyTableTakeTurns() throws Exception {
            sql.run("create table t (n int)");
            DataSource pool = Disguise.answering("getDatabaseProductName", "Other", sql.url());
            List<FutureTask<?>> second = new ArrayList<>();
            Database.of(pool).transaction(tx -> {
                rows("n", 1).load(tx.table("t").replace());
                second.add(startUntilItWaits(
                        () -> rows("n", 2).load(Database.of(pool).table("t").replace())));
            });
            second.get(0).get();
            assertThat(sql.rows("select n from t")).containsExactly("2");
        }
    }

    abstract static class OnAnyDatabase {
        String url;
        Connection outsider;
        Database db;

        abstract String url(Path folder);

        @BeforeEach
        void connect(@TempDir Path folder) throws SQLException {
            url = url(folder);
            outsider = DriverManager.getConnection(url);
            db = Database.connect(url);
            run(
                    "create table t (id integer primary key, name varchar(9) not null, note varchar(9) default 'none')",
                    "insert into t values (1, 'old', 'kept')");
        }

        @AfterEach
        void disconnect() throws SQLException {
            db.close();
            outsider.close();
        }

        @Test
        void everyModeLoadsAnExistingTable() {
            rows("ID,Name", 2, "two").load(db.table("T").append());
            assertThat(stored("select * from t order by id")).containsExactly("1|old|kept", "2|two|none");

            RunReport report = rows("id,name", 1, "one", 3, "first", 3, "last")
                    .load(db.table("t").upsert("id"));
            assertThat(List.of(report.rowsInserted(), report.rowsUpdated(), report.rowsUnchanged()))
                    .containsExactly(1L, 1L, 1L);
            assertThat(stored("select * from t order by id"))
                    .containsExactly("1|one|kept", "2|two|none", "3|last|none");

            rows("id,name", 3, "slice").load(db.table("t").replaceWhere("id > ?", 1));
            assertThat(stored("select name from t order by id")).containsExactly("one", "slice");

            Pipeline.from(db.query("select id, upper(name) as name from t where id < ?", 3))
                    .load(db.table("t").replace());
            assertThat(stored("select * from t")).containsExactly("1|ONE|none");
        }

        @Test
        void anUpsertSkipsEqualRowsAndWhatNeedsAStageOrDdlIsRefusedByName() {
            run("create table versions (id integer, valid_from timestamp, valid_to timestamp)");
            Pipeline input = rows("id,name", 1, "old", 2, "new");
            TableSink upsert = db.table("t").upsert("id");

            assertFails(() -> input.load(upsert.deleteMissing()), Kind.MISTAKE, "deleteMissing()", "dialect");
            assertFails(() -> input.load(upsert.widenColumns()), Kind.MISTAKE, "widenColumns()", "dialect");
            assertFails(
                    () -> rows("id", 1).load(db.table("versions").history("id")),
                    Kind.MISTAKE,
                    "history(...)",
                    "dialect");
            for (RunReport report : List.of(input.dryRun(upsert).report(), input.load(upsert))) {
                assertThat(List.of(report.rowsInserted(), report.rowsUpdated(), report.rowsUnchanged()))
                        .containsExactly(1L, 0L, 1L);
            }
        }

        @Test
        void aFailureLeavesTheOldRowsInEveryMode() {
            run(
                    "create table positive (id integer primary key, n integer check (n > 0))",
                    "insert into positive values (0, 1)");
            Pipeline input = numbered("id,n", 300, n -> List.of(n, 300 - n));
            Table table = db.table("positive");

            for (TableSink sink : List.of(table.append(), table.replace(), table.upsert("id"))) {
                assertFails(() -> input.load(sink), Kind.BAD_INPUT, "Nothing was loaded");
                assertThat(stored("select * from positive")).containsExactly("0|1");
            }
            assertFails(
                    () -> db.transaction(tx -> {
                        rows("id,name", 2, "two").load(tx.table("t").replace());
                        input.load(tx.table("positive").append());
                    }),
                    Kind.BAD_INPUT);
            assertThat(stored("select name from t")).containsExactly("old");
        }

        @ParameterizedTest
        @ValueSource(strings = {"America/New_York", "Asia/Tokyo"})
        void valuesComeBackAsTheyWentInAnyZone(String zone) {
            run(
                    "create table v (n integer, b boolean, big bigint, price decimal(20, 2), d double, txt varchar(9), dt date, tm "
                            + (url.contains("duckdb") ? "time," : "time(6),")
                            + " ts timestamp, tz timestamp with time zone, octets blob, u uuid)");
            String header = "n,b,big,price,d,txt,dt,tm,ts,tz,octets,u";
            Object[] values = {
                1L,
                true,
                Long.MIN_VALUE,
                decimal("123456789012345678.91"),
                0.1,
                "é'😀",
                LocalDate.of(1583, 3, 10),
                LocalTime.parse("02:30:00.123456"),
                LocalDateTime.parse("2024-03-10T02:30:00.123456"),
                Instant.parse("2024-11-03T05:30:00Z"),
                new byte[] {0, -1},
                UUID.randomUUID().toString()
            };
            Object[] withNulls = Arrays.copyOf(values, 2 * values.length);
            withNulls[values.length] = 2L;
            TimeZone before = TimeZone.getDefault();
            TimeZone.setDefault(TimeZone.getTimeZone(zone));
            try {
                rows(header, withNulls).load(db.table("v").append());
                List<Record> back =
                        Pipeline.from(db.query("select * from v order by n")).toList();

                assertThat(back.stream()
                                .flatMap(row -> Stream.of(header.split(",", -1)).map(row::get))
                                .toArray())
                        .isEqualTo(withNulls);
                assertThat(stored("select cast(ts as varchar(30)), cast(dt as varchar(30)) from v where n = 1"))
                        .containsExactly("2024-03-10 02:30:00.123456|1583-03-10");
            } finally {
                TimeZone.setDefault(before);
            }
        }

        @ParameterizedTest
        @CsvSource(
                delimiter = '|',
                value = {
                    "decimal(5,2)|1.239|3 decimal places",
                    "integer|2.6|2.6",
                    "smallint|40000|out of range",
                    "timestamp(3)|2024-01-01T00:00:00.0001|finer than",
                    "timestamp|2024-01-01T00:00:00.0000001|finer than",
                    "timestamp|2024-01-01T00:00:00Z|line 1"
                })
        void aValueThatWouldChangeIsABadRow(String type, String value, String words) {
            run("create table sized (v " + type + ")");

            assertFails(() -> rows("v", value).load(db.table("sized").append()), Kind.BAD_INPUT, "line 1", words);
        }

        @Test
        void nothingIsCreated() {
            assertFails(
                    () -> rows("n", 1).dryRun(db.table("missing").append()),
                    Kind.MISTAKE,
                    "no table \"missing\"",
                    "execute(...)");
            assertFails(
                    () -> rows("id,name,more", 2, "b", 1)
                            .load(db.table("t").append().addColumns()),
                    Kind.MISTAKE,
                    "lacks \"more\"");

            db.execute("create table missing (n integer)");
            rows("n", 1).load(db.table("missing").append());
            assertThat(stored("select n from missing")).containsExactly("1");
        }

        @Test
        void aReplaceSparesRowsThatOthersReferenceAndGoesThroughNoView() {
            run(
                    "create table child (id integer references t (id))",
                    "insert into child values (1)",
                    "create view seen as select * from t");

            assertFails(() -> rows("id,name", 2, "b").load(db.table("t").replace()), Kind.MISTAKE, "reference it");
            assertFails(() -> rows("id,name", 2, "b").load(db.table("seen").replace()), Kind.MISTAKE, "view");
            assertThat(stored("select name from t")).containsExactly("old");
        }

        @Test
        void aNameIsNoPattern() {
            run("create table a_b (n integer)", "create table axb (n integer, other integer not null)");

            rows("n", 1).load(db.table("a_b").append());

            assertThat(stored("select n from a_b")).containsExactly("1");
        }

        @Test
        void aLookupFindsAndAddsValues() {
            run("create table visits (n integer, who_id integer)");

            rows("n,who", 1, "new", 2, "old", 3, "newer")
                    .load(db.table("visits").append().lookup(Lookup.of("who").in("t", "name")));

            assertThat(stored("select who_id from visits order by n")).containsExactly("2", "1", "3");
        }

        @Test
        void theCallersConnectionIsLeftInAutoCommit() throws SQLException {
            rows("id,name", 2, "b").load(Database.using(outsider).table("t").append());

            assertThat(outsider.getAutoCommit()).isTrue();
            assertThat(stored("select count(*) from t")).containsExactly("2");
        }

        void run(String... statements) {
            TestDatabase.run(outsider, statements);
        }

        List<String> stored(String query) {
            return TestDatabase.rows(outsider, query);
        }

        static void assertFails(ThrowingCallable work, Kind kind, String... words) {
            assertThatThrownBy(work).isInstanceOfSatisfying(EtlException.class, failure -> {
                assertThat(List.of(words))
                        .allSatisfy(word -> assertThat(failure.getMessage()).contains(word));
                assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
            });
        }
    }
}
