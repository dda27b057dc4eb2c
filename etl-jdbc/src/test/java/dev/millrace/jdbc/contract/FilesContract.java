package dev.millrace.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.Aggregates;
import dev.millrace.Column;
import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.RecordIterator;
import dev.millrace.RunReport;
import dev.millrace.Schema;
import dev.millrace.Source;
import dev.millrace.Transforms;
import dev.millrace.Type;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.Database;
import dev.millrace.jdbc.Lookup;
import dev.millrace.jdbc.TableSink;
import dev.millrace.jdbc.testing.Server;
import dev.millrace.spi.BatchSource;
import dev.millrace.spi.LoadState;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

abstract class FilesContract extends OnDatabase {
    private Path inbox;

    FilesContract(Server server) {
        super(server);
    }

    @BeforeEach
    void createInbox() throws IOException {
        inbox = Files.createDirectory(folder.resolve("inbox"));
    }

    @Test
    void aColumnBoundForTextKeepsItsSpelling() {
        sql.run("create table t (n integer, version varchar(9), amount numeric(5,2), kind_id integer)");
        sql.run("create table kinds (id integer primary key, name varchar(9))");
        write("a.csv", "n,version,amount,kind\n1,1.10,1.10,2.50\n2,NA,NA,2.5\n");

        inbox().load(db.table("t").append().lookup(Lookup.of("kind").in("kinds", "name")));

        assertThat(sql.rows("select version, amount, name from t join kinds on id = kind_id order by n"))
                .containsExactly("1.10|1.1|2.50", "NA|null|2.5");
    }

    @Test
    void aMisfitAndARefusalNameTheirFileAndLine() {
        sql.run("create table t (n integer primary key, note varchar(5))");
        write("a.csv", "n,note\n1,\"a\nb\"\n");

        write("b.csv", "n,note\n2,\"a\nb\"\n3,too long\n");
        assertFails(() -> inbox().load(db.table("t").append()), "b.csv, line 4, column \"note\"");
        write("b.csv", "n,note\n2,\"a\nb\"\n1,again\n");
        assertFails(() -> inbox().load(db.table("t").append()), "b.csv, line 4, column \"n\"", "a.csv, line 2 too");
    }

    @Test
    void aSourceWithNoFilesEmptiesATableOnlyIfBothAllowIt() {
        sql.run("create table t (n integer)", "insert into t values (1)");
        Pipeline nothing = Pipeline.from(Sources.path(inbox).allowEmpty());

        nothing.load(db.table("t").append());
        nothing.load(db.table("t").upsert("n"));
        nothing.load(db.table("absent").replace().allowEmpty());
        assertFails(() -> nothing.load(db.table("t").replace()), "allowEmpty()");
        assertThat(sql.rows("select n from t")).containsExactly("1");

        nothing.load(db.table("t").replace().allowEmpty());
        assertThat(sql.rows("select n from t")).isEmpty();
        assertThat(sql.tables()).containsExactly("t");
    }

    @Test
    void eachFileLandsExactlyOnce() {
        TableSink daily = db.table("t").append().onlyNewFiles();
        write("1.csv", "n\n1\n");
        inbox().load(daily);
        write("2.csv", "n\n2\n3\n");

        assertThat(inbox().load(daily).rowsWritten()).isEqualTo(2);
        assertThat(inbox().load(daily).rowsWritten()).isZero();
        assertThat(inbox().load(db.table("other").append().onlyNewFiles()).rowsWritten())
                .isEqualTo(3);

        assertThat(sql.rows("select n from t order by n")).containsExactly("1", "2", "3");
        assertThat(sql.rows("select name, size, " + (server == Server.SQLSERVER ? "len" : "length")
                        + "(sha256) from millrace_files where lower(target) = 't' order by name"))
                .containsExactly("1.csv|4|64", "2.csv|6|64");
    }

    @Test
    void aFileOfAFailedLoadIsStillNew() {
        sql.run("create table t (n integer)");
        write("1.csv", "n\n1\n");
        inbox().load(db.table("t").append().onlyNewFiles());
        write("2.csv", "n\n2\n");

        assertFails(
                () -> db.transaction(tx -> {
                    inbox().load(tx.table("t").append().onlyNewFiles());
                    tx.execute("delete from missing");
                }),
                "missing");
        inbox().load(db.table("t").append().onlyNewFiles().mustExist());

        assertThat(sql.rows("select n from t order by n")).containsExactly("1", "2");
    }

    @Test
    void aChangedFileIsAnErrorUnderAppendAndLoadedAgainUnderUpsert() {
        write("1.csv", "n,v\n1,a\n");
        inbox().load(db.table("t").upsert("n").onlyNewFiles());
        write("1.csv", "n,v\n1,b\n");

        assertFails(() -> inbox().load(db.table("t").append().onlyNewFiles()), "\"1.csv\" has changed");
        assertThat(inbox().load(db.table("t").upsert("n").onlyNewFiles()).rowsUpdated())
                .isEqualTo(1);
        assertThat(inbox().load(db.table("t").upsert("n").onlyNewFiles()).rowsWritten())
                .isZero();

        assertThat(sql.rows("select v from t")).containsExactly("b");
    }

    @Test
    void aDroppedTableGetsAllFilesAgain() {
        write("1.csv", "n\n1\n");
        inbox().load(db.table("t").append().onlyNewFiles());
        sql.run("drop table t");

        inbox().load(db.table("t").append().onlyNewFiles());
        inbox().load(db.table("t").append().onlyNewFiles());

        assertThat(sql.rows("select n from t")).containsExactly("1");
    }

    @Test
    void aFileThatAnotherLoadTookMeanwhileIsNotRepeated() {
        sql.run("create table t (n integer)");
        write("1.csv", "n\n1\n");
        TableSink daily = db.table("t").append().onlyNewFiles();
        Source overtaking = () -> {
            inbox().load(daily);
            return RecordIterator.of(Schema.of(Column.of("n", Type.INTEGER)), Stream.empty());
        };

        assertFails(
                () -> inbox().transform(Transforms.leftJoin(overtaking, "n")).load(daily),
                "Another load has put \"1.csv\"");

        assertThat(sql.rows("select n from t")).containsExactly("1");
    }

    @Test
    void aJoinedFileIsReadEveryTime() throws IOException {
        Path names = Files.writeString(folder.resolve("names.csv"), "n,name\n1,one\n2,two\n");
        Pipeline joined = inbox().transform(Transforms.join(Sources.csv(names), "n"));

        for (int day = 1; day <= 2; day++) {
            write(day + ".csv", "n\n" + day + "\n");
            joined.load(db.table("t").append().onlyNewFiles());
        }
        joined.load(db.table("t").append().onlyNewFiles());

        assertThat(sql.rows("select name from t order by n")).containsExactly("one", "two");
    }

    @Test
    void onlyNewFilesIsRefusedWhereItWouldLoseEarlierDays() {
        write("1.csv", "n\n1\n");

        assertFails(() -> db.table("t").replace().onlyNewFiles(), "cannot go with replace()");
        assertFails(() -> db.table("t").replaceWhere("n = 1").onlyNewFiles(), "cannot go with replace()");
        assertFails(
                () -> inbox().transform(Transforms.limit(1))
                        .load(db.table("t").append().onlyNewFiles()),
                "cannot go with limit");
        assertFails(
                () -> inbox().transform(Transforms.groupBy("n").aggregate(Aggregates.count()))
                        .load(db.table("t").append().onlyNewFiles()),
                "onlyNewFiles");
    }

    @Test
    void aListOfFilesInANewerFormatIsNotMisread() {
        write("1.csv", "n\n1\n");
        inbox().load(db.table("t").append().onlyNewFiles());
        sql.run("update millrace_files set format_version = 3");

        assertFails(() -> inbox().load(db.table("t").append().onlyNewFiles()), "format version 2");
    }

    @Test
    void aListOfFilesInFormat1IsTakenOverAndNoFileIsLoadedTwice() throws IOException {
        // The dumps are of what version 0.1.0 made of these files, under an ASCII locale. It has never run on SQL
        // Server.
        assumeTrue(server != Server.SQLSERVER);
        try (InputStream dump =
                getClass().getResourceAsStream("/format-1/" + server.name().toLowerCase(Locale.ROOT) + ".sql")) {
            sql.run(new String(dump.readAllBytes(), StandardCharsets.UTF_8).split(";\r?\n"));
        }
        write("01.csv", "n,v\n2,b\n");
        write("02.csv", "n,v\n2,b\n");
        write("2023/12.csv", "n,v\n1,a\n");
        Files.writeString(Path.of(URI.create(inbox.toUri() + "M%C3%A4rz.csv")), "n,v\n3,c\n");
        Files.write(inbox.resolve("04.csv.gz"), Base64.getDecoder().decode("H4sIAAAAAAAAA8vTKeMy0UnhAgC6X8+QCAAAAA=="));
        TableSink daily = db.table("t").append().onlyNewFiles();
        assertFails(() -> inbox().load(daily.mustExist()), "older format", "Load once without mustExist()");
        assertThat(inbox().dryRun(daily).report().rowsRead()).isZero();

        write("05.csv", "n,v\n5,e\n");
        assertThat(inbox().load(daily).rowsRead()).isEqualTo(1);
        assertThat(inbox().load(daily.mustExist()).rowsRead()).isZero();
        assertThat(sql.rows("select n from t order by n")).containsExactly("1", "2", "2", "3", "4", "5");
        assertThat(sql.rows("select format_version, count(*) from millrace_files group by format_version order by 1"))
                .containsExactly("1|5", "2|6");

        TableSink upsert = db.table("u").upsert("n").onlyNewFiles();
        write("2023/12.csv", "n,v\n");
        assertFails(() -> inbox().load(upsert), "2023/12.csv", "is shorter, with no record of its keys");
        write("2023/12.csv", "n,v\n1,A\n3,C\n");
        inbox().load(upsert);
        assertThat(sql.rows("select v from u order by n")).containsExactly("A", "b", "c", "d", "e");
    }

    @Test
    void anEmptiedTableIsAnErrorThatSaysHowToStartOver() {
        write("1.csv", "n\n1\n");
        TableSink daily = db.table("t").append().onlyNewFiles();
        inbox().load(daily);
        sql.run("delete from t");

        String message = catchThrowable(() -> inbox().load(daily)).getMessage();
        assertThat(message).contains("t is empty");
        sql.run(message.replaceFirst(".*run: (.*')\\..*", "$1"));
        inbox().load(daily);
        assertThat(sql.rows("select n from t")).containsExactly("1");
    }

    @Test
    void aChangedFileReplacesItsOwnRowsAndOneThatHasLeftKeepsThem() throws IOException {
        TableSink sales = db.table("t").replaceByFile();
        write("a.csv", "n\n1\n1\n");
        write("A/b.csv", "n\n2\n");
        write("c.csv", "n\n3\n");
        write("d.csv", "n\n4\n");
        inbox().load(sales);
        write("a.csv", "n\n5\n");
        Files.delete(inbox.resolve("A/b.csv"));
        write("e.csv", "n\n6\nsix\n");
        assertFails(() -> inbox().load(sales), "e.csv, line 3");
        assertThat(sql.rows("select n from t order by n")).containsExactly("1", "1", "2", "3", "4");

        write("e.csv", "n\n6\n");
        assertThat(inbox().load(sales).rowsRead()).isEqualTo(2);
        write("d.csv", "");
        inbox().load(sales);
        assertThat(inbox().load(sales).rowsRead()).isZero();
        assertThat(sql.rows("select n, source_file from t order by n"))
                .containsExactly("2|A/b.csv", "3|c.csv", "5|a.csv", "6|e.csv");
    }

    @Test
    void loadsOfOneTransactionSeeEachOthersFiles() {
        write("a.csv", "n,kind\n1,pen\n");
        Function<Database, TableSink> sales =
                on -> on.table("t").replaceByFile().lookup(Lookup.of("kind").in("kinds", "name"));
        assertThat(inbox().dryRun(sales.apply(db)).report().rowsWritten()).isEqualTo(1);
        assertThat(sql.tables()).isEmpty();
        db.transaction(tx -> {
            inbox().load(sales.apply(tx));
            write("a.csv", "n,kind\n2,ink\n");
            write("b.csv", "n\n3\n");
            assertThat(inbox().load(sales.apply(tx)).toString()).contains("deleted 1");
            assertThat(inbox().load(sales.apply(tx)).rowsRead()).isZero();
        });
        assertThat(sql.rows("select n, kind_id, source_file from t order by n"))
                .containsExactly("2|2|a.csv", "3|null|b.csv");
    }

    @Test
    void replacingAFilesRowsDeletesNoOthers() {
        sql.run(
                "create table t (n integer primary key, source_file " + server.caselessText(sql) + ")",
                "create table child (n integer, foreign key (n) references t (n) on delete cascade)");
        write("a.csv", "n\n1\n");
        inbox().load(db.table("t").replaceByFile());
        sql.run("insert into child values (1)");
        write("a.csv", "n\n2\n");
        assertFails(() -> inbox().load(db.table("t").replaceByFile()), "child reference it");

        sql.run("delete from child", "update t set source_file = 'A.csv'");
        assertFails(() -> inbox().load(db.table("t").replaceByFile()), "binary collation");
        assertThat(sql.rows("select n from t")).containsExactly("1");
    }

    @Test
    void aColumnThatAFileLacksIsLeftAloneOrGetsItsDefault() {
        String columns = "(id integer not null, name varchar(9) default 'none' not null, price integer";
        sql.run("create table t " + columns + ", primary key (id))", "create table log " + columns + ")");
        write("1.csv", "id,name,price\n1,pen,5\n2,ink,6\n");
        write("2.csv", "id,price\n1,7\n3,8\n");
        write("3.csv", "id,name,price\n2,nib,\n");
        RunReport report = inbox().load(db.table("t").upsert("id"));
        inbox().load(db.table("log").append());

        assertThat(sql.rows("select * from t order by id")).containsExactly("1|pen|7", "2|nib|null", "3|none|8");
        assertThat(report.rowsInserted()).isEqualTo(3);
        assertThat(sql.rows("select name from log where price > 6")).containsExactly("none", "none");
    }

    @Test
    void aMirrorOrAHistoryDoesNotClearAColumnThatOneFileLacks() {
        write("1.csv", "id,name\n1,pen\n");
        write("2.csv", "id,name\n2,ink\n");
        List<TableSink> sinks = List.of(
                db.table("t").upsert("id").deleteMissing(), db.table("h").history("id"));
        sinks.forEach(inbox()::load);
        write("2.csv", "id\n2\n");
        Pipeline uneven = Pipeline.from(Sources.path(inbox).allowMissingColumns());

        for (TableSink sink : sinks) {
            assertFails(() -> uneven.load(sink), "2.csv lacks \"name\"", "ensureColumn");
            assertThat(uneven.transform(Transforms.ensureColumn("name", Type.TEXT))
                            .load(sink)
                            .rowsUpdated())
                    .isEqualTo(1);
        }
        assertThat(sql.rows("select name from t order by id")).containsExactly("pen", "null");
    }

    @Test
    void aValueIsStoredWithTheRowsOrNotAtAll() {
        List<String> seen = new ArrayList<>();
        BiFunction<String, Runnable, Pipeline> putting = (value, meanwhile) -> Pipeline.from((BatchSource) context -> {
            LoadState state = context.state().orElseThrow();
            seen.add(state.get("cursor").orElse("none"));
            state.put("cursor", value);
            meanwhile.run();
            write("1.csv", "n\n1\n");
            return Sources.path(inbox).open(context);
        });
        TableSink table = db.table("t").upsert("n");
        putting.apply("é 1", () -> {}).load(table);
        assertThat(sql.tables()).containsExactly("millrace_state", "t");
        assertFails(
                () -> putting.apply("2", () -> {})
                        .transform(Transforms.check("never", row -> false))
                        .load(table),
                "never");
        assertFails(
                () -> putting.apply("3", () -> putting.apply("4", () -> {}).load(table))
                        .load(table),
                EtlException.Kind.RETRYABLE,
                "Another load");
        putting.apply("5", () -> {}).load(table);
        sql.run("drop table t");
        putting.apply("6", () -> {}).load(table);

        assertThat(seen).containsExactly("none", "é 1", "é 1", "é 1", "4", "none");
    }

    private Pipeline inbox() {
        return Pipeline.from(Sources.path(inbox));
    }

    private void write(String name, String text) {
        try {
            Files.createDirectories(inbox.resolve(name).getParent());
            Files.writeString(inbox.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void aHistoryCatchesUpAndTakesACorrection() {
        TableSink history = db.table("t").history("id").onlyNewFiles();
        write("1.csv", "id,town\n1,Ely\n2,Ware\n");
        inbox().load(history.asOf(Instant.EPOCH));
        write("2.csv", "id,town\n1,Diss\n");
        write("3.csv", "id,town\n1,Bath\n");
        inbox().load(history.asOf(Instant.ofEpochSecond(1)));
        write("1.csv", "id,town\n1,Ely\n2,Wells\n");
        inbox().load(history);

        assertThat(sql.rows("select town from t order by id, valid_from"))
                .containsExactly("Ely", "Bath", "Ware", "Wells");
    }
}
