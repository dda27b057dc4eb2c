package dev.millrace.jdbc.contract;

import static dev.millrace.EtlException.Kind.BAD_INPUT;
import static dev.millrace.EtlException.Kind.MISTAKE;
import static dev.millrace.jdbc.testing.Inputs.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.Pipeline;
import dev.millrace.RunReport;
import dev.millrace.Transforms;
import dev.millrace.jdbc.Database;
import dev.millrace.jdbc.SqlType;
import dev.millrace.jdbc.TableSink;
import dev.millrace.jdbc.testing.Server;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

abstract class UpsertContract extends OnDatabase {
    UpsertContract(Server server) {
        super(server);
    }

    @Test
    void updatesInsertsAndLeavesOtherColumnsAlone() {
        sql.run(
                "create table t (id integer primary key, a integer, b integer)",
                "insert into t values (1, 1, 1), (2, 2, 2)");

        RunReport report =
                rows("id,a", 2, 20, 3, 30, 4, null).load(db.table("t").upsert("id"));

        assertThat(sql.rows("select * from t order by id"))
                .containsExactly("1|1|1", "2|20|2", "3|30|null", "4|null|null");
        assertThat(List.of(report.rowsInserted(), report.rowsUpdated())).containsExactly(2L, 1L);
    }

    @Test
    void updatesWithoutTheRequiredColumnsThatItLeavesAlone() {
        sql.run(
                "create table t (id integer primary key, a integer, b integer not null)",
                "insert into t values (1, 1, 1)");

        rows("id,a", 1, 5).load(db.table("t").upsert("id"));
        rows("id", 1).load(db.table("t").upsert("id"));

        assertThat(sql.rows("select * from t")).containsExactly("1|5|1");
    }

    @Test
    void theLastRowOfAKeyWinsWithinAndAcrossBatches() {
        Pipeline input = numbered("id,n", 10_000, n -> List.of(n == 2 ? 1 : n == 10_000 ? 3 : n, n));

        String first = counts(input, db.table("t").upsert("id"));
        String second = counts(input, db.table("t").upsert("id"));

        assertThat(sql.rows("select id, n from t where id < 5 order by id")).containsExactly("1|2", "3|10000", "4|4");
        assertThat(List.of(first, second))
                .containsExactly(
                        "9998 new, 0 updated, 2 unchanged, 0 deleted", "0 new, 0 updated, 10000 unchanged, 0 deleted");
        assertThat(sql.tables()).containsExactly("t");
    }

    @Test
    void aChangeOfCaseOrSpaceOrNullIsAChangeWhateverTheCollation() {
        sql.run("create table t (id integer primary key, name " + server.caselessText(sql) + ")");
        String url = server == Server.SQLITE ? sql.url() : sql.urlOfUserWhoMayOnlyChangeRows("t");
        try (Database limited = Database.connect(url)) {
            for (Database user : List.of(db, limited)) {
                sql.run(
                        "delete from t",
                        "insert into t values (1, 'a'), (2, 'b'), (3, 'c'), (4, null), (5, 'e'), (6, null), (7, '')");
                Pipeline input = rows("id,name", 1, "A", 2, "b ", 3, null, 4, "", 5, "e", 6, null, 7, "", 8, "h");

                assertThat(counts(input, user.table("t").upsert("id")))
                        .isEqualTo("1 new, 4 updated, 3 unchanged, 0 deleted");
                assertThat(sql.rows("select * from t order by id"))
                        .containsExactly("1|A", "2|b ", "3|null", "4|", "5|e", "6|null", "7|", "8|h");
            }
        }
    }

    @Test
    void aRepeatedKeyCountsOnceWithAStageOrWithout() {
        sql.run("create table t (id integer primary key, n integer)");
        String url = server == Server.SQLITE ? sql.url() : sql.urlOfUserWhoMayOnlyChangeRows("t");
        try (Database limited = Database.connect(url)) {
            for (Database user : List.of(db, limited)) {
                sql.run("delete from t", "insert into t values (1, 0), (2, 0)");
                // The first key changes and changes back, the second changes twice, and the third is new twice.
                Pipeline input = rows("id,n", 1, 5, 2, 5, 3, 5, 1, 0, 2, 6, 3, 6);

                assertThat(counts(input, user.table("t").upsert("id")))
                        .isEqualTo("1 new, 1 updated, 4 unchanged, 0 deleted");
                assertThat(sql.rows("select * from t order by id")).containsExactly("1|0", "2|6", "3|6");
            }
        }
    }

    @Test
    void valuesOfEveryTypeAreCompared() {
        List<Object> old = List.of(
                true,
                1,
                decimal("1.50"),
                0.1,
                "a",
                LocalDate.of(2024, 1, 1),
                LocalTime.of(1, 2, 3),
                LocalDateTime.of(2024, 1, 1, 1, 2, 3, 4000),
                Instant.ofEpochMilli(1500),
                new byte[] {1},
                Map.of("a", "x"));
        List<Object> changed = List.of(
                false,
                2,
                decimal("1.51"),
                Math.nextUp(0.1),
                "a ",
                LocalDate.of(2024, 1, 2),
                LocalTime.of(1, 2, 4),
                LocalDateTime.of(2024, 1, 1, 1, 2, 3, 5000),
                Instant.ofEpochMilli(1501),
                new byte[] {1, 0},
                Map.of("a", "X"));
        IntFunction<Pipeline> day = changes -> numbered(
                "id,a,b,c,d,e,f,g,h,i,j,k",
                old.size() + 1,
                n -> Stream.concat(
                                Stream.of(n),
                                IntStream.range(0, old.size())
                                        .mapToObj(column ->
                                                (column == n - 1 && n <= changes ? changed : old).get(column)))
                        .toList());
        TableSink sink = db.table("t").upsert("id").column("d", SqlType.doublePrecision());
        day.apply(0).load(sink);

        assertThat(counts(day.apply(old.size()), sink)).isEqualTo("0 new, 11 updated, 1 unchanged, 0 deleted");
        try (Database limited =
                Database.connect(server == Server.SQLITE ? sql.url() : sql.urlOfUserWhoMayOnlyChangeRows("t"))) {
            assertThat(counts(day.apply(0), limited.table("t").upsert("id")))
                    .isEqualTo("0 new, 11 updated, 1 unchanged, 0 deleted");
        }
    }

    @Test
    void typesWithNoEqualityAreComparedAndEqualRowsAreNotWritten() {
        assumeTrue(server == Server.POSTGRES, "Only this has such types, and shows which transaction wrote a row");
        sql.run("create table t (id integer primary key, doc json, page xml, spot point, tags text[], price numeric)");
        rows(
                        "id,doc,page,spot,tags,price",
                        1,
                        Map.of("a", 1),
                        "<a/>",
                        "(1,2)",
                        "{a}",
                        decimal("1.5"),
                        2,
                        Map.of("a", 1),
                        "<a/>",
                        "(1,2)",
                        "{a}",
                        decimal("1.5"))
                .load(db.table("t").upsert("id"));
        List<String> before = sql.rows("select xmin from t where id = 1");
        Pipeline input = rows(
                "id,doc,page,spot,tags,price",
                1,
                Map.of("a", 1),
                "<a/>",
                "(1, 2)",
                "{a}",
                decimal("1.50"),
                2,
                Map.of("a", 2),
                "<a/>",
                "(1,2)",
                "{a}",
                decimal("1.5"));

        assertThat(counts(input, db.table("t").upsert("id"))).isEqualTo("0 new, 1 updated, 1 unchanged, 0 deleted");
        assertThat(sql.rows("select xmin from t where id = 1")).isEqualTo(before);
    }

    @Test
    void aLaterRowThatEqualsTheTablesOverrulesAnEarlierChange() {
        sql.run("create table t (id integer primary key, n integer)", "insert into t values (1, 1), (2, 2), (3, 3)");
        Pipeline input = rows("id,n,added", 1, 9, null, 1, 1, null, 2, 2, null, 2, 9, null, 3, 3, "x");

        assertThat(counts(input, db.table("t").upsert("id").addColumns()))
                .isEqualTo("0 new, 2 updated, 3 unchanged, 0 deleted");
        assertThat(sql.rows("select * from t order by id")).containsExactly("1|1|null", "2|9|null", "3|3|x");
    }

    @Test
    void aKeyThatComesAgainIsFoundWhenItsFirstRowWasForgottenForWantOfMemory() {
        Pipeline input =
                numbered("id,n", 2000, n -> List.of(n == 2000 ? 1 : n, n)).memoryBudget(1);

        assertThat(input.load(db.table("t").upsert("id")).rowsInserted()).isEqualTo(1999);
        assertThat(sql.rows("select n from t where id = 1")).containsExactly("2000");
    }

    @Test
    void aNullInAKeyIsRefused() {
        sql.run("create table t (a integer, b integer, unique (a, b))");

        assertFails(
                () -> rows("a,b", 1, 1, 1, null).load(db.table("t").upsert("a", "b")),
                "line 2, column \"b\"",
                "key of the load");
    }

    @Test
    void anotherUniqueKeyIsNeverTakenForTheMatch() {
        sql.run(
                "create table t (id integer primary key, mail varchar(9), n integer, constraint one_mail unique (mail))",
                "insert into t values (1, 'a', 1)");

        assertFails(() -> rows("id,mail,n", 2, "a", 2).load(db.table("t").upsert("id")), BAD_INPUT, "line 1", "mail");

        assertThat(sql.rows("select * from t")).containsExactly("1|a|1");
    }

    @Test
    void keysThatAreNotUniqueInTheTableAreRefused() {
        sql.run("create table t (id integer)");

        assertFails(() -> rows("id", 1).load(db.table("t").upsert("id")), "primary key or unique index");
    }

    @Test
    void aCreatedTableKeepsKeysApartThatDifferInCaseOrAccent() {
        // No collation of SQL Server heeds a trailing space.
        String spaced = server == Server.SQLSERVER ? " ab1" : "ab1 ";
        Pipeline input = rows("code,n", "ab1", 1, "AB1", 2, "áb1", 3, "😀", 4, "😁", 5, spaced, 6);

        input.load(db.table("t").upsert("code"));
        input.load(db.table("t").upsert("code"));

        assertThat(sql.rows("select count(*) from t")).containsExactly("6");
    }

    @Test
    void keysThatTheCollationConfusesAreReported() {
        sql.run(
                "create table t (code " + server.caselessText(sql) + " primary key, n integer)",
                "insert into t values ('ab1', 1)");

        assertFails(() -> rows("code,n", "x", 1, "AB1", 2).load(db.table("t").upsert("code")), "line 2")
                .hasMessageContainingAll("\"AB1\"", "\"ab1\"");
        assertFails(
                        () -> rows("code,n", "cd", 1, "CD", 2, "cd", 3)
                                .load(db.table("t").upsert("code")),
                        "code")
                .hasMessageContainingAll("\"cd\"", "\"CD\"");
        rows("code,n", "ab1", 3).load(db.table("t").upsert("code"));

        assertThat(sql.rows("select * from t")).containsExactly("ab1|3");
    }

    @Test
    void newRowsGetTheirIdsInTheInputsOrder() {
        sql.run("create table t (id " + server.identity() + ", code varchar(5) unique)");

        rows("code", "z", "a", "m").load(db.table("t").upsert("code"));

        assertThat(sql.rows("select code from t order by id")).containsExactly("z", "a", "m");
    }

    @Test
    void twoUpsertsAtOnceBothSucceed() throws Exception {
        Runnable upsert = () ->
                numbered("id,n", 3000, n -> List.of(n, n)).load(db.table("t").upsert("id"));

        atOnce(upsert, upsert);

        assertThat(sql.rows("select count(*) from t")).containsExactly("3000");
    }

    @Test
    void columnsMayBeNamedLikeThoseOfAStage() {
        Pipeline input = rows("id,millrace_row,MILLRACE_ROW_,millrace_rank", 1, 7, 7, 7, 1, 8, 8, 8, 2, 9, 9, 9);

        input.load(db.table("t").upsert("id"));
        input.load(db.table("t").upsert("id"));

        assertThat(sql.rows("select * from t order by id")).containsExactly("1|8|8|8", "2|9|9|9");
    }

    @Test
    void anIdentityThatIsNoKeyOfTheUpsertLoads() {
        sql.run("create table t (id " + server.identity() + ", code varchar(5) unique, n integer)");
        TableSink sink = db.table("t").upsert("code");

        rows("id,code,n", 5, "a", 1).load(sink);
        rows("id,code,n", 5, "a", 2, 6, "b", 3).load(sink);

        assertThat(sql.rows("select * from t order by id")).containsExactly("5|a|2", "6|b|3");
        if (server.is(Server.POSTGRES, Server.H2)) {
            try (Database limited = Database.connect(sql.urlOfUserWhoMayOnlyChangeRows("t"))) {
                for (Database user : List.of(db, limited)) {
                    TableSink same = user.table("t").upsert("code");
                    assertFails(
                            () -> rows("id,code,n", 6, "b", 3, 7, "a", 4).load(same),
                            BAD_INPUT,
                            "line 2",
                            "Drop it from the input");
                    rows("id,code,n", 5, "a", 3).load(same);
                    rows("id,code,n", 7, "a", 4)
                            .transform(Transforms.drop("id"))
                            .load(same);
                }
            }
            assertThat(sql.rows("select * from t order by id")).containsExactly("5|a|4", "6|b|3");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"(code) where n > 0", "(lower(code))"})
    void anIndexThatIsNoKeyIsNamed(String definition) {
        assumeTrue(server.is(Server.POSTGRES, Server.SQLITE), "Only these have both kinds of index");
        sql.run("create table t (code varchar(5), n integer)", "create unique index almost on t " + definition);

        assertFails(
                () -> rows("code,n", "a", 1).load(db.table("t").upsert("code")),
                MISTAKE,
                "\"almost\"",
                "WHERE or an expression");
        sql.run("create unique index whole on t (code)");

        assertThat(rows("code,n", "a", 1).load(db.table("t").upsert("code")).rowsInserted())
                .isOne();
    }

    @Test
    void aFailedCheckShowsNoValueThatTheInputLacks() {
        sql.run(
                "create table t (id integer primary key, n integer check (n > 0), secret varchar(9) default 'hidden')",
                "insert into t values (1, 1, 'private')");

        assertFails(() -> rows("id,n", 1, -1).load(db.table("t").upsert("id")), BAD_INPUT)
                .hasMessageNotContaining("private");
        assertFails(() -> rows("id,n", 2, -1).load(db.table("t").append()), BAD_INPUT, "line 1")
                .hasMessageNotContaining("hidden");
    }

    @Test
    void largeDocumentsAreUpsertedAlsoUnderRepeatedKeys() {
        Object large = Map.of("text", "x".repeat(400_000));

        rows("id,doc", 1, large, 2, large).load(db.table("t").upsert("id"));
        RunReport report =
                rows("id,doc", 2, large, 3, large, 3, large).load(db.table("t").upsert("id"));

        assertThat(List.of(report.rowsInserted(), report.rowsUnchanged())).containsExactly(1L, 2L);
    }

    @Test
    void rowsOfVeryManyColumnsAreCompared() {
        assumeTrue(server == Server.SQLITE, "Only this limits the depth of a condition");
        String header =
                IntStream.range(0, 1500).mapToObj(column -> "c" + column).collect(Collectors.joining(","));
        numbered(header, 2, n -> Collections.nCopies(1500, n))
                .load(db.table("t").upsert("c0"));
        sql.run("update t set c1499 = 0 where c0 = 2");

        assertThat(counts(
                        numbered(header, 2, n -> Collections.nCopies(1500, n)),
                        db.table("t").upsert("c0")))
                .isEqualTo("0 new, 1 updated, 1 unchanged, 0 deleted");
    }
}
