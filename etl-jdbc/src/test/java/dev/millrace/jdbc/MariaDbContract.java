package dev.millrace.jdbc;

import static dev.millrace.EtlException.Kind.MISTAKE;
import static dev.millrace.jdbc.testing.Inputs.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.RecordIterator;
import dev.millrace.Transforms;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.contract.DialectContract;
import dev.millrace.jdbc.contract.OnDatabase;
import dev.millrace.jdbc.testing.Counting;
import dev.millrace.jdbc.testing.Server;
import dev.millrace.jdbc.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** What holds on MariaDB and MySQL alone, through either driver. */
abstract class MariaDbContract extends DialectContract {
    private final Server driver;

    MariaDbContract(Server driver) {
        super(driver);
        this.driver = driver;
    }

    @Nested
    class ItsOwnWays extends OnDatabase {
        ItsOwnWays() {
            super(driver);
        }

        @Test
        void aLaxModeCutsNothing() throws SQLException {
            sql.run(
                    "create table t (v varchar(5) character set latin1, i int, u tinyint unsigned, e enum('a', 'b'), s set('a'), f double, x binary(2))");
            try (Connection connection = sql.connect()) {
                TestDatabase.run(connection, "set sql_mode = ''");
                TableSink sink = Database.using(connection).table("t").append();

                assertFails(() -> rows("v", "ninechars").load(sink), "line 1, column \"v\"");
                assertFails(() -> rows("v", "é", "😀").load(sink), "line 2", "Incorrect string value");
                assertFails(() -> rows("i", "word").load(sink), "line 1, column \"i\"");
                assertFails(() -> rows("u", -1).load(sink), "0 to 255");
                assertFails(() -> rows("e", "1").load(sink), "not one of the values");
                assertFails(() -> rows("s", "a", "z").load(sink), "line 2");
                assertFails(() -> rows("f", Double.POSITIVE_INFINITY).load(sink), "finite");
                assertFails(() -> rows("x", (Object) new byte[1]).load(sink), "exactly 2");
            }
            assertThat(sql.rows("select count(*) from t")).containsExactly("0");
        }

        @Test
        void itsOwnTypesComeBackEqual() {
            sql.run("create table t (big bigint unsigned, y year, b bit(1), bits bit(9), at timestamp(3) null)");
            Object[] values = {
                decimal("18446744073709551615"), 2024L, true, 300L, Instant.parse("2024-03-10T02:30:00.5Z")
            };

            rows("big,y,b,bits,at", values).load(db.table("t").append());

            assertThat(Pipeline.from(db.query("select * from t"))
                            .toList()
                            .get(0)
                            .toMap()
                            .values())
                    .containsExactly(values);
            assertThat(sql.rows("select unix_timestamp(at) from t")).containsExactly("1710037800.5");
        }

        @Test
        void bitsAreNeverTakenForANumberThatTheyAreNot() {
            sql.run("create table t (bits bit(8))");
            assertFails(() -> rows("bits", "00000011").load(db.table("t").append()), "ten or two", "INTEGER");

            sql.run("create table wide (bits bit(64))", "insert into wide values (18446744073709551615)");
            assertFails(() -> Pipeline.from(db.query("select bits from wide")).toList(), "18446744073709551615");
        }

        @Test
        void computedBitsAreNotReadAsTheBytesOfTheirDigits() {
            sql.run("create table t (n int, bits bit(16))", "insert into t values (1, 10), (2, 12592)");

            Pipeline least = Pipeline.from(db.query("select min(bits) as least_bits from t"));
            if (server == Server.MYSQL) {
                assertThat(least.toList().get(0).getLong("least_bits")).isEqualTo(10);
            } else {
                assertFails(least::toList, "two numbers");
            }
            assertThat(Pipeline.from(db.query(
                                    "select bits, cast(coalesce(bits) as signed) as computed from t order by n"))
                            .toList())
                    .map(row -> row.getLong("bits") + "|" + row.getLong("computed"))
                    .containsExactly("10|10", "12592|12592");
        }

        @Test
        void aTableThatIsBeingDefinedIsWaitedFor() throws Exception {
            // The statement that creates the table stands at this lock.
            String gate = "'" + sql.schema() + "'";
            sql.rows("select get_lock(" + gate + ", 0)");
            AtomicLong read = new AtomicLong();
            List<FutureTask<?>> others = new ArrayList<>();

            Database.of(Counting.rowsRead(sql.url(), read)).transaction(tx -> {
                // From here on the session holds a lock.
                rows("n", 1).load(tx.table("other").upsert("n"));
                others.add(startUntilItWaits(
                        () -> db.execute("create table t as select get_lock(" + gate + ", 100) as n")));
                read.set(0);
                others.add(start(() -> {
                    // The load either waits for the table or asks about it again and again.
                    await(() -> sql.waitingSessions() > 1 || read.get() > 100);
                    sql.rows("select release_lock(" + gate + ")");
                }));
                rows("n", 2).load(tx.table("t").append());
            });

            for (FutureTask<?> other : others) {
                other.get();
            }
            assertThat(sql.rows("select n from t order by n")).containsExactly("1", "2");
        }

        @Test
        void aValueThatTheDriverWouldBendIsAnError() {
            sql.run("create table t (flag tinyint(1), span time)", "insert into t values (5, '30:00:00')");

            assertFails(() -> Pipeline.from(db.query("select flag from t")).toList(), "column \"flag\"", "\"5\"");
            assertFails(() -> Pipeline.from(db.query("select span from t")).toList(), "column \"span\"", "30:00:00");
        }

        @Test
        void aRowThatCannotBeReadIsNotDeletedFromItsMirror() {
            sql.run(
                    "set sql_mode = ''",
                    "create table t (id int, d date)",
                    "insert into t values (1, '2024-01-01'), (2, '2024-01-02'), (3, null)");
            Pipeline all = Pipeline.from(db.query("select * from t"))
                    .rejects(db.table("bad").append(), 1);
            all.load(db.table("mirror").upsert("id"));
            sql.run("update t set d = '0000-00-00' where id = 2", "delete from t where id = 3");

            all.load(db.table("mirror").upsert("id").deleteMissing());

            assertThat(sql.rows("select * from mirror order by id")).containsExactly("1|2024-01-01", "2|2024-01-02");
        }

        @Test
        void aDateWithZerosIsABadRowAndNotNull() {
            sql.run(
                    "set sql_mode = ''",
                    "create table t (d date, dt datetime, ts timestamp null, part date, nothing datetime)",
                    "insert into t values ('0000-00-00', '0000-00-00', '0000-00-00', '2024-00-15', null)");

            for (String column : List.of("d", "dt", "ts", "part")) {
                assertFails(
                        () -> Pipeline.from(db.query("select " + column + " from t"))
                                .toList(),
                        "query, line 1",
                        "column \"" + column + "\"",
                        "Cast the column");
            }
            sql.run("insert into t (d) values ('2024-01-15')");
            Pipeline.from(db.query("select d from t"))
                    .rejects(db.table("bad").append(), 1)
                    .load(db.table("good").append());
            assertThat(sql.rows("select * from good")).containsExactly("2024-01-15");
            assertThat(sql.rows("select line, `column` from bad")).containsExactly("1|d");
            assertThat(Pipeline.from(db.query("select cast(d as char) d from t"))
                            .toList())
                    .map(row -> row.get("d"))
                    .contains("0000-00-00");
            assertThat(Pipeline.from(db.query("select nothing from t"))
                            .toList()
                            .get(0)
                            .get("nothing"))
                    .isNull();
        }

        @Test
        void aFloatKeepsAllItsDigitsAndItsNeighboursTheirValues() {
            sql.run(
                    "create table t (f float, big bigint unsigned, y year, b bit(1), bits bit(9), at timestamp(3) null, dt datetime(6),"
                            + " d date, tm time(6), flag tinyint(1), n decimal(30,5), v text, x blob, j json, nothing date)");
            Object[] values = {
                1234567.0,
                decimal("18446744073709551615"),
                2024L,
                true,
                300L,
                Instant.parse("2024-03-10T02:30:00.5Z"),
                LocalDateTime.of(2024, 3, 10, 2, 30, 0, 1000),
                LocalDate.of(1, 1, 1),
                LocalTime.of(0, 0, 0, 1000),
                false,
                decimal("-1.00001"),
                "é",
                new byte[] {0},
                Map.of("a", 1L),
                null
            };
            rows("f,big,y,b,bits,at,dt,d,tm,flag,n,v,x,j,nothing", values)
                    .load(db.table("t").append());

            assertThat(Pipeline.from(db.query("select * from t where y = ?", 2024))
                            .toList()
                            .get(0)
                            .toMap()
                            .values())
                    .containsExactly(values);

            sql.run("set sql_mode = ''", "update t set d = '0000-00-00', dt = '0000-00-00', tm = '30:00:00', flag = 5");
            for (String column : List.of("d", "dt", "tm", "flag")) {
                assertFails(() -> Pipeline.from(db.query("select f, " + column + " from t"))
                        .toList());
            }
        }

        @Test
        void aSetTakesOnlyItsMembers() {
            sql.run("create table t (s set('a', 'b'))");

            assertFails(() -> rows("s", "2").load(db.table("t").append()), "members of t.s");
            rows("s", "a,b", "").load(db.table("t").append());

            assertThat(sql.rows("select s from t")).containsExactly("a,b", "");
        }

        @Test
        void nowIsInTheConnectionsZoneAndInstantsAreNotShifted() throws SQLException {
            sql.run("create table t (n int, made datetime default now())", "create table moments (at timestamp null)");
            Instant moment = Instant.parse("2024-03-10T02:30:00Z");

            try (Connection connection = sql.connect()) {
                TestDatabase.run(connection, "set time_zone = '+09:00'");
                Database.using(connection).transaction(tx -> {
                    rows("at", moment).load(tx.table("moments").append());
                    rows("n", 1).load(tx.table("t").append());
                    rows("at", moment).load(tx.table("moments").replaceWhere("at = ?", moment));
                    tx.execute("insert into moments values (?)", moment);
                    tx.execute("insert into t values (2, now())");
                    assertThat(Pipeline.from(tx.query("select at from moments union all select max(at) from moments"))
                                    .toList())
                            .extracting(row -> row.get("at"))
                            .containsExactly(moment, moment, moment);
                    assertThat(Pipeline.from(tx.query(
                                            "select n from t where made between now() - interval 1 hour and now()"))
                                    .toList())
                            .hasSize(2);
                });
            }

            assertThat(sql.rows("select round(timestampdiff(minute, utc_timestamp(), made) / 60) from t"))
                    .containsExactly("9", "9");
            assertThat(sql.rows("select unix_timestamp(at) from moments")).containsExactly("1710037800", "1710037800");
        }

        @Test
        void aTimestampLeavesNowAloneAndSitsWellBesideACreatedInstant() throws SQLException {
            sql.run("create table t (at timestamp null, made datetime default now())");
            Instant moment = Instant.parse("2024-03-10T02:30:00Z");

            try (Connection connection = sql.connect()) {
                TestDatabase.run(connection, "set time_zone = '-05:30'");
                Database mine = Database.using(connection);
                rows("at", moment).load(mine.table("t").append());
                assertThat(
                                sql.rows(
                                        "select unix_timestamp(at), round(timestampdiff(second, utc_timestamp(), made) / 1800) from t"))
                        .containsExactly("1710037800|-11");
                assertThat(Pipeline.from(mine.query("select at from t where at = '2024-03-09 21:00:00'"))
                                .toList())
                        .extracting(row -> row.get("at"))
                        .containsExactly(moment);

                rows("at,utc", moment, moment).load(mine.table("t").replace().addColumns());
                assertThat(Pipeline.from(mine.query("select at, utc from t"))
                                .toList()
                                .get(0)
                                .toMap()
                                .values())
                        .containsExactly(moment, moment);
            }
            assertThat(sql.rows("select unix_timestamp(at), hour(utc) from t")).containsExactly("1710037800|2");
        }

        @Test
        void theListOfFilesIsInUtcBesideATimestampInAnotherZone() throws Exception {
            sql.run("create table t (at timestamp null)");
            Path file = Files.writeString(folder.resolve("a.csv"), "at\n2024-03-10T02:30:00Z\n");

            try (Connection connection = sql.connect()) {
                TestDatabase.run(connection, "set time_zone = '-05:30'");
                Pipeline.from(Sources.csv(file))
                        .load(Database.using(connection).table("t").append().onlyNewFiles());
            }

            assertThat(
                            sql.rows(
                                    "select unix_timestamp(at), timestampdiff(hour, loaded_at, utc_timestamp()) from t, millrace_files"))
                    .containsExactly("1710037800|0");
        }

        @Test
        void aReplaceIsRefusedIfATableThatTheUserCannotSeeReferencesIt() {
            createParentAndCascadingChild();
            try (Database limited = Database.connect(sql.urlOfUserWhoMayOnlyChangeRows("p"))) {
                assertFails(() -> rows("id,v", 2, 2).load(limited.table("p").replace()), "cannot see", "Grant SELECT");
            }
            assertThat(sql.rows("select v from p join c on p_id = id")).containsExactly("1");
        }

        @Test
        void aReferenceThatTheUserSeesDoesNotMaskOneThatItCannot() {
            createParentAndCascadingChild();
            sql.run(
                    "create table other (id int primary key)",
                    "create table seen (p_id int, other_id int, foreign key (p_id) references p (id),"
                            + " foreign key (other_id) references other (id) on delete cascade)");
            try (Database limited = Database.connect(sql.urlOfUserWhoMayOnlyChangeRows("p"))) {
                String user = userOf(limited);
                sql.run("grant select on seen to " + user);
                assertFails(() -> rows("id,v", 2, 2).load(limited.table("p").replace()), "cannot see", "Grant SELECT");

                sql.run("grant select on " + sql.schema() + ".* to " + user);
                assertFails(() -> rows("id,v", 2, 2).load(limited.table("p").replace()), "rows of c reference it");

                sql.run("delete from c");
                rows("id,v", 2, 2).load(limited.table("p").replace());
            }
            assertThat(sql.rows("select id from p")).containsExactly("2");
        }

        @Test
        void aHiddenTableThatATriggerMasksGetsNeitherACascadeNorAnOrphan() {
            createParentAndCascadingChild();
            sql.run(
                    "create table log (id int)",
                    "create trigger gone after delete on p for each row insert into log values (old.id)");

            try (Database limited = Database.connect(sql.urlOfUserWhoMayOnlyChangeRows("p"))) {
                assertFails(
                        () -> rows("id,v", 2, 2).load(limited.table("p").replace()),
                        MISTAKE,
                        "cannot see",
                        "upsert(...)");
                rows("id,v", 1, 2).load(limited.table("p").upsert("id"));
            }

            assertThat(sql.rows("select v from p join c on p_id = id")).containsExactly("2");
        }

        @ParameterizedTest
        @ValueSource(strings = {"null", "not null"})
        void aCopyLeavesNoOrphanInADatabaseThatTheUserCannotSee(String boss) {
            sql.run(
                    "create table p (id int primary key, boss int " + boss + ", foreign key (boss) references p (id))",
                    "insert into p values (1, 1), (2, 1)");
            String url = sql.urlOfUserWhoMayOnlyChangeRows("p");
            try (TestDatabase hidden = server.create(folder);
                    Database source = Database.connect("jdbc:sqlite:" + folder.resolve("source.db"));
                    Database limited = Database.connect(url)) {
                String user = userOf(limited);
                sql.run("grant all on " + sql.schema() + ".* to " + user);
                hidden.run(
                        "create table c (p_id int, foreign key (p_id) references " + sql.schema() + ".p (id))",
                        "insert into c values (2)");
                rows("id,boss", 1, 3, 3, 3).load(source.table("p").append());

                assertFails(() -> source.copyTo(limited)).hasMessageFindingMatch("foreign key|cannot see");
                assertThat(sql.rows("select id from p order by id")).containsExactly("1", "2");

                hidden.run(server == Server.MYSQL ? "drop table c" : "delete from c");
                source.copyTo(limited);
            }
            assertThat(sql.rows("select id, boss from p order by id")).containsExactly("1|3", "3|3");
        }

        @ParameterizedTest
        @ValueSource(strings = {"restrict", "cascade"})
        void aReplaceIsRefusedIfItWouldCascadeIntoADatabaseThatTheUserCannotSee(String visibleRule) {
            assumeTrue(server == Server.MARIADB
                    || !sql.rows("show variables like 'innodb_native_foreign_keys'")
                            .isEmpty());
            sql.run(
                    "create table p (id int primary key)",
                    "create table seen (id int primary key, foreign key (id) references p (id) on delete " + visibleRule
                            + ")",
                    "create table below (id int, foreign key (id) references seen (id) on delete cascade)");
            try (TestDatabase hidden = server.create(folder);
                    Database owner = Database.connect(sql.urlOfUserWhoMayOnlyChangeRows("p"))) {
                sql.run("grant all on " + sql.schema() + ".* to " + userOf(owner));
                rows("id", 1).load(owner.table("p").replace());
                hidden.run(
                        "create table c (id int, foreign key (id) references " + sql.schema()
                                + ".p (id) on delete cascade)",
                        "insert into c values (1)");

                assertFails(() -> rows("id", 2).load(owner.table("p").replace()), MISTAKE, "cannot see");
                assertThat(hidden.rows("select id from c")).containsExactly("1");
            }
        }

        @Test
        void aUserWithRightsOnOneDatabaseReplacesATableThatHasADeleteTrigger() {
            sql.run(
                    "create table t (id int primary key)",
                    "insert into t values (1)",
                    "create table log (id int)",
                    "create trigger gone after delete on t for each row insert into log values (old.id)");
            try (Database limited = Database.connect(sql.urlOfUserWhoMayOnlyChangeRows("*"))) {
                rows("id", 2).load(limited.table("t").replace());
            }
            assertThat(sql.rows("select * from t, log")).containsExactly("2|1");
        }

        @Test
        void aCopyKeepsWritersFromTablesThatHaveNoSnapshot() throws Exception {
            sql.run(
                    "create table a (n int) engine = MyISAM",
                    "create table b (n int)",
                    "insert into a values (1)",
                    "insert into b values (1)");
            List<FutureTask<?>> writer = new ArrayList<>();
            String url = "jdbc:sqlite:" + folder.resolve("copy.db");
            // The target's first connection is taken before any row is read.
            DriverManagerDataSource meddling = new DriverManagerDataSource(url) {
                @Override
                public Connection getConnection() throws SQLException {
                    if (writer.isEmpty()) {
                        writer.add(startUntilItWaits(() ->
                                List.of("a", "b").forEach(table -> db.execute("update " + table + " set n = 2"))));
                    }
                    return super.getConnection();
                }
            };
            db.copyTo(Database.of(meddling));
            writer.get(0).get();

            try (Connection copy = DriverManager.getConnection(url);
                    Database limited = Database.connect(sql.urlOfUserWhoMayOnlyChangeRows("*"))) {
                assertThat(TestDatabase.rows(copy, "select * from a, b")).containsExactly("1|1");
                assertFails(() -> limited.copyTo(Database.of(meddling)), MISTAKE, "a has no snapshot", "LOCK TABLES");
                assertThat(limited.copyTo(Database.of(meddling), "a").rowsWritten())
                        .isEqualTo(1);
            }
        }

        @Test
        void aBinaryCollationThatIgnoresTrailingSpacesGivesTwoValuesNoCommonId() {
            sql.run("create table kinds (id int primary key, name varchar(9) collate utf8mb4_bin unique)");
            TableSink sink = db.table("t").append().lookup(Lookup.of("kind").in("kinds", "name"));

            assertFails(() -> rows("kind", "a", "a ").load(sink), EtlException.Kind.BAD_INPUT, "\"a \"", "trim(");
            rows("kind", "a", "a ").transform(Transforms.trim("kind")).load(sink);
            assertThat(sql.rows("select kind_id from t")).containsExactly("1", "1");
        }

        private static String userOf(Database database) {
            return Pipeline.from(database.query("select substring_index(user(), '@', 1) as name"))
                    .toList()
                    .get(0)
                    .getString("name");
        }

        @Test
        void aServerThatRequiresPrimaryKeysTakesStagedLoads() throws SQLException {
            assumeFalse(sql.rows("select version()").get(0).contains("MariaDB"), "needs a MySQL server");
            createParentAndCascadingChild();
            try (Connection connection = sql.connect()) {
                TestDatabase.run(connection, "set sql_require_primary_key = on");

                Database.using(connection).transaction(tx -> {
                    rows("id,v", 2, 1, 2, 2).load(tx.table("p").upsert("id"));
                    tx.execute("insert into c values (2)");
                    rows("id,v", 3, 3).load(tx.table("p").replace());
                    rows("p_id", 3).load(tx.table("c").replace());
                });
            }

            assertThat(sql.rows("select * from p")).containsExactly("3|3");
        }

        private void createParentAndCascadingChild() {
            sql.run(
                    "create table p (id int primary key, v int)",
                    "create table c (p_id int, foreign key (p_id) references p (id) on delete cascade on update cascade)",
                    "insert into p values (1, 1)",
                    "insert into c values (1)");
        }

        @Test
        void aRowThatChangedSinceTheCallersSnapshotIsToldAsALostTransaction() throws SQLException {
            assumeFalse(
                    sql.rows("show variables like 'innodb_snapshot_isolation'").isEmpty(), "needs snapshot isolation");
            sql.run(
                    "create table t (id int primary key, n int)",
                    "create table own (n int)",
                    "insert into t values (1, 0)");
            try (Connection mine = sql.connect()) {
                mine.setAutoCommit(false);
                TestDatabase.run(
                        mine, "set innodb_snapshot_isolation = on", "insert into own values (1)", "select * from t");
                sql.run("update t set n = 9");

                assertFails(
                        () -> rows("id,n", 1, 5)
                                .load(Database.using(mine).table("t").upsert("id")),
                        EtlException.Kind.TRANSACTION_LOST,
                        "Start that transaction again");
                mine.commit();
            }
            assertThat(sql.rows("select n, (select count(*) from own) from t")).containsExactly("9|0");
        }

        @Test
        void aTableThatCannotRollBackIsRefused() {
            sql.run("create table t (n int) engine = MyISAM");

            assertFails(() -> rows("n", 1).load(db.table("t").append()), "MyISAM", "cannot roll back");
        }

        @Test
        void aValueLargerThanAPacketIsABadRow() {
            int packet =
                    Integer.parseInt(sql.rows("select @@max_allowed_packet").get(0));

            assertFails(
                    () -> rows("v", "x".repeat(packet)).load(db.table("t").append()), "line 1", "max_allowed_packet");
        }

        @Test
        void aRowLargerThanAPacketIsNamedAndSmallerOnesAreSentApart() {
            int packet =
                    Integer.parseInt(sql.rows("select @@max_allowed_packet").get(0));
            sql.run("create table t (a longtext, b longtext)");
            TableSink sink = db.table("t").append();
            String half = "x".repeat(packet / 2);
            String quotes =
                    "'".repeat((int) Math.min(packet / 2, Runtime.getRuntime().maxMemory() / 16) - 50_000);

            assertFails(() -> rows("a,b", "", "", half, half).load(sink), "line 2", "max_allowed_packet");
            assertFails(() -> rows("a", half.replace('x', '\\')).load(sink), "line 1", "max_allowed_packet");
            rows("a", "y".repeat(500_000), quotes).load(sink);

            assertThat(sql.rows("select length(a) from t order by 1")).containsExactly("500000", "" + quotes.length());
        }

        @Test
        void theStatedNumberOfTextColumnsLoadsAndOneMoreIsRefusedBeforehand() {
            int most = server == Server.MYSQL ? 196 : 383;
            List<String> names =
                    IntStream.rangeClosed(0, most).mapToObj(n -> "c" + n).toList();
            Pipeline wide =
                    rows(names, Collections.nCopies(most + 1, "x".repeat(20)).toArray());

            assertFails(() -> wide.dryRun(db.table("t").append()), "allows " + most, "select(...)");
            wide.transform(Transforms.select(names.subList(0, most).toArray(String[]::new)))
                    .load(db.table("t").append());
            assertFails(() -> wide.load(db.table("t").append().addColumns()), "allows " + most);

            assertThat(sql.rows("select length(c" + (most - 1) + ") from t")).containsExactly("20");
            assertThatThrownBy(() -> sql.run("create table u as select *, c0 as one_more from t"))
                    .hasMessageContaining("Row size too large");
        }

        @Test
        void aRowTooWideForAPageIsNamed() {
            Assumptions.assumeTrue(server == Server.MARIADB, "MySQL creates no table whose rows could be too wide");
            List<String> names = IntStream.range(0, 300).mapToObj(n -> "c" + n).toList();
            Object[] values = IntStream.range(0, 600)
                    .mapToObj(n -> "x".repeat(n < 300 ? 1 : 35))
                    .toArray();

            assertFails(() -> rows(names, values).load(db.table("t").append()), "line 2", "Row size too large");
        }

        @Test
        void theSessionWaitsHoursForASlowStep() {
            try (Database hasty =
                    Database.connect(sql.url() + "&sessionVariables=wait_timeout=600,net_write_timeout=600")) {
                assertThat(Pipeline.from(hasty.query("select least(@@wait_timeout, @@net_write_timeout) as seconds"))
                                .toList())
                        .map(row -> row.getLong("seconds"))
                        .containsExactly(8 * 3600L);
            }
        }

        @Test
        void aUrlNeedNotNameADatabase() {
            try (Database server = Database.connect(sql.url().replace(sql.schema(), ""))) {
                rows("id,v", 1, 1, 1, 2).load(server.table(sql.schema() + ".t").upsert("id"));
            }
            assertThat(sql.rows("select id, v from t")).containsExactly("1|2");
        }

        @Test
        void aDataSourceOfOneConnectionIsNotTakenForASecond() throws SQLException {
            sql.run("create table t (n int)");
            try (Connection connection = sql.connect()) {
                Database one = Database.of(new SingleConnectionDataSource(connection, true));

                assertFails(
                        () -> one.transaction(tx -> {
                            rows("n", 1).load(tx.table("t").append());
                            rows("n", 1).load(tx.table("fresh").append());
                        }),
                        "second connection");
            }
            assertThat(sql.rows("select n from t")).isEmpty();
        }

        @Test
        void aLateTableGetsItsForeignKey() {
            sql.run("create table kinds (id int primary key, name varchar(9) unique)");
            String keys =
                    "select table_name from information_schema.referential_constraints where constraint_schema = database() order by 1";
            Lookup kind = Lookup.of("kind").in("kinds", "name");

            db.transaction(tx -> {
                rows("kind", "a").load(tx.table("early").append().lookup(kind));
                rows("kind", "b").load(tx.table("late").append().lookup(kind));
                assertThat(sql.rows(keys)).hasSize(server == Server.MYSQL ? 1 : 2);
            });

            assertThat(sql.rows(keys)).containsExactly("early", "late");
        }

        @Test
        void aLateTableWhoseLoadWasKilledGetsItsForeignKeyFromTheNext() {
            assumeTrue(server == Server.MYSQL, "MariaDB creates the key with the table");
            Lookup kind = Lookup.of("kind").in("kinds", "name");
            List<String> leftByAKill = db.transaction(tx -> {
                rows("kind", "a").load(tx.table("early").append().lookup(kind));
                rows("kind", "a").load(tx.table("late").append().lookup(kind));
                return sql.rows("show create table late");
            });
            sql.run(
                    "drop table late",
                    leftByAKill.get(0).substring("late|".length()),
                    "create table own (kind_id bigint)");
            for (String table : List.of("late", "late", "own")) {
                rows("kind", "b").load(db.table(table).append().lookup(kind));
            }

            assertThat(sql.rows("select table_name, constraint_type from information_schema.table_constraints"
                            + " where table_schema = database() and table_name <> 'kinds' order by 1"))
                    .containsExactly("early|FOREIGN KEY", "late|FOREIGN KEY");
        }

        @Test
        void aNumberThatMySqlWouldRoundInJsonIsABadRow() {
            Assumptions.assumeTrue(server == Server.MYSQL, "MariaDB keeps JSON as text");
            Object kept = Map.of("a", List.of(decimal("19.99"), Long.MAX_VALUE));

            for (String number : List.of("1234567890123456789012345", "1234567890.123456", "1.5e-30")) {
                Object rounded = Map.of("a", List.of(decimal(number)));
                assertFails(() -> rows("j", kept, rounded).load(db.table("t").append()), "line 2", "MySQL may round");
            }
        }

        @Test
        void aNameThatADriverWouldMisreadIsRefused() {
            for (String name : server == Server.MYSQL
                    ? List.of("ends in\\", "{fname}", "{d '2024-01-01'}")
                    : List.of("ends in\\")) {
                assertFails(() -> rows(name, 1).load(db.table("t").append()), "cannot be the name of a column");
            }
        }

        @Test
        void aCreatedTableThatSomeoneElseFilledIsNotDropped() {
            assertFails(
                    () -> db.transaction(tx -> {
                        rows("n", 1).load(tx.table("t").append());
                        sql.run("insert into t values (2)");
                        tx.execute("delete from missing");
                    }),
                    "missing");

            sql.run("insert into t values (3)");
            assertThat(sql.rows("select n from t order by n")).containsExactly("2", "3");
        }

        @Test
        void aColumnCannotBeAddedToATableThatTheTransactionHasUsed() {
            sql.run("create table t (n int)");

            assertFails(
                    () -> db.lockTimeout(Duration.ofSeconds(1)).transaction(tx -> {
                        tx.execute("insert into t values (1)");
                        rows("n,more", 2, 2).load(tx.table("t").append().addColumns());
                    }),
                    "add the column \"more\"",
                    "transaction's first");

            assertThat(sql.rows("select * from t")).isEmpty();
        }

        @ParameterizedTest
        @ValueSource(booleans = {true, false})
        void aQueryThatIsClosedEarlyIsNotReadToItsEnd(boolean binary) {
            numbered("n", 3000, List::of)
                    .load(db.table("t").append().column("n", binary ? SqlType.real() : SqlType.bigint()));

            try (RecordIterator endless =
                    db.query("select a.n from t a, t b, t c").records()) {
                assertThat(endless.next().getLong("n")).isPositive();
            }
        }
    }
}
