package dev.millrace.jdbc.contract;

import static dev.millrace.jdbc.testing.Inputs.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import dev.millrace.RunReport;
import dev.millrace.Source;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.Database;
import dev.millrace.jdbc.Lookup;
import dev.millrace.jdbc.Table;
import dev.millrace.jdbc.TableSink;
import dev.millrace.jdbc.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

abstract class ExistingTablesContract extends OnDatabase {
    ExistingTablesContract(Server server) {
        super(server);
    }

    @Test
    void namesMatchWithoutRegardToCase() {
        sql.run("create table Orders (OrderId int)");

        rows("OrderId", 1).load(db.table("Orders").append());
        rows(" ORDERID ", 2)
                .load(db.table(sql.schema().toUpperCase(Locale.ROOT) + ".orders")
                        .append());

        assertThat(sql.tables()).containsExactly("orders");
        assertThat(sql.rows("select OrderId from Orders order by 1")).containsExactly("1", "2");
    }

    @Test
    void aMissingSchemaIsNamed() {
        assertFails(() -> rows("a", 1).load(db.table("nowhere.t").append()), "no schema \"nowhere\"");
    }

    @Test
    void valuesAreConvertedToTheColumns() {
        sql.run("create table t (s smallint, f double precision, n numeric(7,2), v varchar(10), d date, w bigint)");

        rows("s,f,n,v,d,w", "12", 5, 7, 1234, "2024-02-29", decimal("3.00"))
                .load(db.table("t").append());

        assertThat(sql.rows("select s, n, v, d, w from t where f = 5")).containsExactly("12|7|1234|2024-02-29|3");
    }

    @Test
    void aValueThatDoesNotFitIsNamedWithItsPlace() {
        sql.run(
                "create table t (v varchar(5), i integer, s smallint, n numeric(5,2), d date, r varchar(5) default 'x' not null)");
        TableSink sink = db.table("t").append();

        assertFails(
                () -> rows("v", "fits", "ninechars").load(sink),
                "Source.of, line 2, column \"v\": \"ninechars\" has 9 characters, but t.v holds 5.",
                "Nothing was loaded");
        assertFails(() -> rows("v", "abcde ").load(sink), "6 characters");
        assertFails(() -> rows("i", "1", "word").load(sink), "line 2", "\"word\" is not a whole number");
        assertFails(() -> rows("i", decimal("2.6")).load(sink), "column \"i\"", "2.6");
        assertFails(() -> rows("s", -32_769).load(sink), "-32768 to 32767");
        assertFails(() -> rows("n", decimal("1.239")).load(sink), "3 decimal places");
        assertFails(() -> rows("n", 1000).load(sink), "4 digits before the point");
        assertFails(() -> rows("d", LocalDateTime.of(2024, 1, 1, 12, 0)).load(sink), "time of day");
        assertFails(() -> rows("r", "a", null).load(sink), "line 2", "NOT NULL");
        assertThat(sql.rows("select count(*) from t")).containsExactly("0");

        rows("v,n", "äöüßé", decimal("-999.990")).load(sink);
        assertThat(sql.rows("select n from t")).containsExactly("-999.99");
    }

    @Test
    void aFinerTimeThanTheColumnHoldsIsNotRounded() {
        sql.run("create table t (c time(3))");

        assertFails(
                () -> rows("c", LocalTime.of(1, 2, 3, 123_400_000))
                        .load(db.table("t").append()),
                "3 decimal places of a second");
    }

    @Test
    void aConstraintIsReportedWithItsRow() {
        sql.run("create table t (n integer, constraint small_n check (n <> 9001))");

        assertFails(() -> numbered("n", 30_000, List::of).load(db.table("t").append()), "line 9001,", "small_n");

        assertThat(sql.rows("select count(*) from t")).containsExactly("0");
    }

    @Test
    void aRefusedRowKeepsItsLineAfterOthersWereRejected() {
        sql.run("create table t (n smallint primary key)");

        rows("n", 1, 99_999, 1)
                .rejects(db.table("bad").append(), 5)
                .load(db.table("t").append());

        assertThat(sql.rows("select line from bad order by line")).containsExactly("2", "3");
    }

    @Test
    void aBrokenReferenceFailsTheLoad() {
        sql.run(
                "create table p (id integer primary key)",
                "create table c (p_id integer, foreign key (p_id) references p (id))");

        assertFails(() -> rows("p_id", 1).load(db.table("c").append()), "Nothing was loaded")
                .hasMessageMatching("(?is).*(foreign key|referential).*");
    }

    @Test
    void defaultsIdentitiesAndComputedColumnsFillThemselves() {
        sql.run("create table t (id " + server.identity()
                + ", a integer, note varchar(5) default 'none' not null, twice " + server.computed("a * 2") + ")");

        rows("a", 3, 4).load(db.table("t").append());

        assertThat(sql.rows("select id, a, note, twice from t order by id"))
                .containsExactly("1|3|none|6", "2|4|none|8");
        assertFails(() -> rows("a,twice", 1, 2).load(db.table("t").append()), "generated column", "drop(\"twice\")");
    }

    @Test
    void theSequenceEndsUpPastTheLoadedIdsAndNeverGoesBack() {
        sql.run("create table t (id " + server.identity() + ", a integer)");

        numbered("id,a", 51, n -> List.of(n - 1, 0)).load(db.table("t").append());
        sql.run("insert into t (a) values (1)");
        rows("id,a", 70, 0).load(db.table("t").upsert("id"));
        sql.run("insert into t (a) values (1)");

        assertThat(sql.rows("select id from t where a = 1 or id = 0 order by id"))
                .containsExactly("0", "51", "71");
        if (server != Server.SQLITE) {
            rows("id,a", 1, 0).load(db.table("t").replace());
            sql.run("insert into t (a) values (1)");
            assertThat(sql.rows("select id from t where a = 1")).containsExactly("72");
        }
    }

    @Test
    void anUnknownOrAMissingColumnIsFatal() {
        sql.run("create table t (price integer, needed integer not null)");

        assertFails(
                () -> rows("prise,needed", 1, 1).load(db.table("t").append()),
                "no column \"prise\"",
                "Did you mean \"price\"",
                "addColumns()");
        assertFails(() -> rows("price,prices", 1, 1).load(db.table("t").append()), "no column \"prices\". Its columns");
        assertFails(() -> rows("price", 1).load(db.table("t").append()), "needs a value for \"needed\"");
    }

    @Test
    void aMarkForAMissingValueIsNullInAColumnThatHoldsNoText() throws IOException {
        Assumptions.assumeTrue(server != Server.MYSQL, "MySQL has no type for a UUID");
        sql.run("create table t (n integer, u " + (server == Server.SQLSERVER ? "uniqueidentifier" : "uuid")
                + ", word varchar(9))");
        Path file = Files.writeString(
                folder.resolve("t.csv"),
                "n,u,word\n1,\"\",NA\n2,NULL,NULL\n3,a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11,x\n");

        Pipeline.from(Sources.csv(file)).load(db.table("t").append());

        assertThat(sql.rows("select n, word from t where u is null order by n")).containsExactly("1|NA", "2|NULL");
    }

    @Test
    void addColumnsAddsAndNeverDrops() {
        sql.run("create table t (a integer, b integer)", "insert into t values (1, 2)");

        RunReport report =
                rows("a,c", 3, decimal("1.5")).load(db.table("t").append().addColumns());

        assertThat(sql.rows("select * from t order by a")).containsExactly("1|2|null", "3|null|1.5");
        assertThat(report.notes()).singleElement().asString().containsIgnoringCase("Added the column \"c\"");
    }

    @Test
    void manyColumnsAreAddedAndTakenBackTogether() {
        sql.run("create table t (c0 integer primary key)", "insert into t values (0)");
        List<String> names =
                IntStream.rangeClosed(0, 300).mapToObj(n -> "c" + n).toList();
        Pipeline known = rows(names, IntStream.rangeClosed(0, 300).boxed().toArray());
        Pipeline fresh = rows(names, IntStream.rangeClosed(1, 301).boxed().toArray());
        TableSink sink = db.table("t").append().addColumns();

        // SQLite adds a column without copying its table, and takes only one at a time.
        assertThat(fresh.dryRun(sink).statements()).hasSize(server == Server.SQLITE ? 300 : 1);
        assertFails(() -> known.load(sink), "line 1");
        assertThat(sql.rows("select * from t")).containsExactly("0");

        fresh.load(sink);
        assertThat(sql.rows("select c1, c300 from t order by c0")).containsExactly("null|null", "2|301");
    }

    @Test
    void aFailedLoadAddsNoColumn() {
        sql.run("create table t (a integer primary key)", "insert into t values (1)");

        assertFails(() -> rows("a,b,c", 1, 2, "x").load(db.table("t").append().addColumns()), "line 1");

        assertThat(sql.rows("select * from t")).containsExactly("1");
        rows("a,b", 2, "text now").load(db.table("t").append().addColumns());
        assertThat(sql.rows("select * from t order by a")).containsExactly("1|null", "2|text now");
    }

    @Test
    void anAddedColumnThatSomeoneElseFilledIsNotDropped() {
        Assumptions.assumeTrue(server.ddlCommits(), "Nobody else sees the column");
        sql.run("create table t (a integer)");

        assertFails(
                () -> db.transaction(tx -> {
                    rows("a,b", 1, 1).load(tx.table("t").append().addColumns());
                    sql.run("insert into t values (2, 2)");
                    tx.execute("delete from missing");
                }),
                "missing");

        sql.run("insert into t values (3, 3)");
        assertThat(sql.rows("select * from t order by a")).containsExactly("2|2", "3|3");
    }

    @Test
    void movingASequenceCommitsNothing() {
        sql.run("create table t (id " + server.identity() + ")");

        assertFails(
                () -> db.transaction(tx -> {
                    rows("id", 50).load(tx.table("t").append());
                    Pipeline.from(tx.query("select id from t")).toList();
                    tx.execute("delete from missing");
                }),
                "missing");

        assertThat(sql.rows("select id from t")).isEmpty();
    }

    record Car(long carId, int yearOfManufacture) {}

    @Test
    void aJavaRecordFillsColumnsInSnakeCase() {
        sql.run("create table t (car_id integer primary key, year_of_manufacture integer)");

        Pipeline.from(Source.of(List.of(new Car(1, 2014))))
                .load(db.table("t").append().addColumns());
        Pipeline.from(Source.of(List.of(new Car(1, 2015)))).load(db.table("t").upsert("carId"));
        Pipeline.from(Source.of(List.of(new Car(2, 2016)))).load(db.table("t").upsert("car_id"));

        assertThat(Pipeline.from(db.query("select * from t order by 1")).toList(Car.class))
                .containsExactly(new Car(1, 2015), new Car(2, 2016));
        assertThat(sql.rows("select * from t where car_id = 1")).containsExactly("1|2015");
    }

    @Test
    void aColumnInSnakeCaseIsOnlyTheSecondChoice() {
        sql.run("create table t (car_id integer, fuelId integer, fuel_id integer)");

        rows("fuelId", 1).load(db.table("t").append());

        assertThat(sql.rows("select * from t")).containsExactly("null|1|null");
        assertFails(() -> rows("carId,CAR_ID", 1, 2).load(db.table("t").append()), "no column \"carId\"");
        assertFails(() -> rows("Car Id", 1).load(db.table("t").append()), "no column \"Car Id\"");
    }

    @Test
    void mustExistCreatesNothing() {
        sql.run("create table cars (fuel_id integer)");

        assertFails(
                () -> rows("a", 1).load(db.table("carz").append().mustExist()),
                "no table \"carz\"",
                "Did you mean \"cars\"");
        assertFails(
                () -> rows("fuel", "a")
                        .load(db.table("cars")
                                .append()
                                .mustExist()
                                .lookup(Lookup.of("fuel").in("fuels", "name"))),
                "no table \"fuels\"");
        assertThat(sql.tables()).containsExactly("cars");
    }

    @Test
    void aUserWithNoRightToDdlLoadsInEveryMode() {
        Assumptions.assumeTrue(server != Server.SQLITE, "SQLite has no users");
        sql.run("create table t (id integer primary key, v varchar(9), part integer)");

        // MySQL would hide a table that references this one from a user with no right on the whole database.
        try (Database limited =
                Database.connect(sql.urlOfUserWhoMayOnlyChangeRows(server == Server.MYSQL ? "*" : "t"))) {
            Table table = limited.table("t");
            rows("id,v,part", 9, "gone", 1).load(table.append().mustExist());
            rows("id,v,part", 1, "a", 1, 2, "b", 2).load(table.replace().mustExist());
            rows("id,v,part", 3, "c", 2).load(table.replaceWhere("part = ?", 2).mustExist());
            RunReport report =
                    rows("id,v", 1, "x", 4, "d", 4, "e").load(table.upsert("id").mustExist());

            assertThat(List.of(report.rowsInserted(), report.rowsUpdated(), report.rowsUnchanged()))
                    .containsExactly(1L, 1L, 1L);
            assertFails(
                    () -> rows("id,part", 5, 7)
                            .load(limited.table("t").replaceWhere("part = 2").mustExist()),
                    "outside");
        }
        assertThat(sql.rows("select * from t order by id")).containsExactly("1|x|1", "3|c|2", "4|e|null");
    }

    @Test
    void aNullForANotNullColumnIsABadRow() {
        sql.run("create table needy (n integer not null)");

        rows("n", 1, null, 3)
                .rejects(db.table("bad").append(), 1)
                .load(db.table("needy").append());

        assertThat(sql.rows("select n from needy order by n")).containsExactly("1", "3");
        assertThat(sql.rows("select line, reason from bad"))
                .containsExactly("2|the value is null, but needy.n is NOT NULL");
    }
}
