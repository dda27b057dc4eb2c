package dev.millrace.integration.nightly;

import static dev.millrace.EtlException.Kind.BAD_INPUT;
import static dev.millrace.EtlException.Kind.MISTAKE;
import static dev.millrace.Transforms.addOrigin;
import static dev.millrace.Transforms.cast;
import static dev.millrace.Transforms.distinct;
import static dev.millrace.Transforms.dropSparseColumns;
import static dev.millrace.Transforms.ensureColumn;
import static dev.millrace.Transforms.flatten;
import static dev.millrace.Transforms.keepLast;
import static dev.millrace.Transforms.rename;
import static dev.millrace.Transforms.round;
import static dev.millrace.Transforms.snakeCaseNames;
import static dev.millrace.Transforms.sortBy;
import static dev.millrace.Transforms.trim;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.Pipeline;
import dev.millrace.Transform;
import dev.millrace.Transforms;
import dev.millrace.Type;
import dev.millrace.formats.Sinks;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.TableSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A folder gives the same table whether its files come one a run or all in one. */
class DayByDayTest extends Nightly {
    private TableSink upsert() {
        return db.table("t").upsert("id").onlyNewFiles();
    }

    @Test
    void aCorrectedOrLateFileDoesNotWinOverLaterOnes() throws IOException {
        write("02.csv", "id,v / 1,feb / 2,feb");
        write("03.csv", "id,v / 1,mar");
        inbox().load(upsert());
        write("02.csv", "id,v / 1,FEB / 2,FEB");
        inbox().load(upsert());
        assertThat(rows("t")).containsExactly("1,mar", "2,FEB");
        write("01.csv", "id,v / 2,jan / 3,jan");
        inbox().load(upsert());
        assertThat(rows("t")).containsExactly("1,mar", "2,FEB", "3,jan");
        write("04.csv", "id,v / 3,apr");
        assertThat(inbox().load(upsert()).rowsRead()).isEqualTo(1);
    }

    @Test
    void aDateInTheNameOrdersTheFilesOfSeveralShops() throws IOException {
        write("0-stock.csv", "id,v / 1,start / 2,start / 3,start");
        write("aalen-2024-03-04.csv", "id,v / 2,aalen 4");
        write("vannes-2024-03-04.csv", "id,v / 1,vannes 4 / 2,vannes 4");
        inbox().load(upsert());
        write("aalen-2024-03-05.csv", "id,v / 1,aalen 5");

        assertThat(inbox().load(upsert()).rowsRead()).isEqualTo(1);

        write("mended.csv", "id,v / 2,mended");
        assertThat(inbox().load(upsert()).rowsRead()).isEqualTo(1);

        inbox().load(db.table("fresh").upsert("id").onlyNewFiles());
        assertThat(rows("t"))
                .containsExactly("1,aalen 5", "2,mended", "3,start")
                .isEqualTo(rows("fresh"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"id,v / 1,A", "id,v / 1,A / 20,b", "id,v / 1,A / two,b", "id,v", "id,v / 1,A / 20,b / 30,c"})
    void aCorrectionMayNotLeaveARowBehind(String correction) throws IOException {
        Pipeline job = inbox().rejects(schema -> row -> {}, 9);
        write("1.csv", "id,v / 1,a / 2,b");
        job.load(upsert());
        write("1.csv", correction);

        assertFails(BAD_INPUT, () -> job.load(upsert()), "\"1.csv\" has changed and no longer gives all the rows");
        assertThat(rows("t")).containsExactly("1,a", "2,b");

        db.execute("delete from t where id = 2");
        db.execute(catchThrowable(() -> job.load(upsert())).getMessage().replaceFirst(".*run: (.*')\\..*", "$1"));
        job.load(upsert());
        assertThat(rows("t")).noneMatch(row -> row.startsWith("2,"));
    }

    @Test
    void aLargeFileMayGrowOnlyAtItsEnd() throws IOException {
        String rows = IntStream.rangeClosed(1, 10_001)
                .mapToObj(id -> " / " + id + ",a")
                .collect(Collectors.joining());
        write("1.csv", "id,v" + rows);
        inbox().load(upsert());
        write("1.csv", "id,v" + rows + " / 20000,b");
        assertThat(inbox().load(upsert()).rowsInserted()).isEqualTo(1);
        write("1.csv", "id,v / 0,c" + rows + " / 30000,c");

        assertFails(BAD_INPUT, () -> inbox().load(upsert()), "may have lost some");
    }

    @Test
    void aCorrectionMayReorderItsRowsAndDropOrMendBadOnes() throws IOException {
        db.execute("create table t (id bigint primary key, v bigint check (v > 0))");
        Pipeline job = inbox().rejects(schema -> row -> {}, 9);
        write("1.csv", "id,v / 1,1 / 2,2 / 3,x / 4,0");
        job.load(upsert());
        write("1.csv", "id,v / 2,20 / 1,10");
        job.load(upsert());
        write("1.csv", "id,v / 3,30 / 2,20 / 1,10");
        job.load(upsert());

        assertThat(rows("t")).containsExactly("1,10", "2,20", "3,30");
    }

    @Test
    void aFirstFileWithNoRowsDoesNotMakeEveryColumnText() throws IOException {
        write("1.csv", "id,v");
        List<TableSink> sinks = List.of(upsert(), db.table("u").replaceByFile());
        sinks.forEach(sink -> assertThat(inbox().load(sink).notes()).anyMatch(note -> note.contains("not created")));
        write("2.csv", "id,v / 1,");
        sinks.forEach(inbox()::load);

        assertThat(Pipeline.from(db.query("select id from t union all select id from u"))
                        .toList())
                .map(row -> row.get("id"))
                .containsExactly(1L, 1L);
    }

    @Test
    void aRenamedColumnAsksForAnAlias() throws IOException {
        write("1.csv", "id,zip / 1,a");
        write("2.csv", "id,postcode / 2,b");
        assertFails(BAD_INPUT, () -> inbox().load(upsert()), "alias(...)");

        Pipeline.from(Sources.path(inbox).alias("zip", "postcode")).load(upsert());
        assertThat(rows("t")).containsExactly("1,a", "2,b");
    }

    @Test
    void aMirrorWhoseRowsAreAllRejectedSaysSo() throws IOException {
        write("1.csv", "id,v / 1,5");
        TableSink mirror = db.table("t").upsert("id").deleteMissing();
        inbox().load(mirror);
        write("1.csv", "id,v / 1,five");

        assertFails(BAD_INPUT, () -> inbox().rejects(schema -> row -> {}, 9).load(mirror), "Every row was rejected");
    }

    @Test
    void aCorrectionNeedsTheLaterFiles() throws IOException {
        write("01.csv", "id,v / 1,jan");
        Path february = write("02.csv", "id,v / 1,feb");
        inbox().load(upsert());
        Files.delete(february);
        write("01.csv", "id,v / 1,JAN");
        assertFails(BAD_INPUT, () -> inbox().load(upsert()), "02.csv", "Put them back", "millrace_files");
        db.execute("delete from millrace_files where name = '02.csv'");
        inbox().load(upsert());
        assertThat(rows("t")).containsExactly("1,JAN");
    }

    @Test
    void aLateFileDoesNotOverwriteLaterOnesThatHaveLeft() throws IOException {
        Path march = write("b-2024-03-01.csv", "id,v / 1,march");
        inbox().load(upsert());
        Files.delete(march);
        write("a-2024-03-01.csv", "id,v / 2,march");
        inbox().load(upsert());
        write("b-2024-02-01.csv", "id,v / 1,february");

        assertFails(BAD_INPUT, () -> inbox().load(upsert()), "comes late", "b-2024-03-01.csv", "Put them back");
        write("b-2024-03-01.csv", "id,v / 1,march");
        inbox().load(upsert());
        assertThat(rows("t")).containsExactly("1,march", "2,march");
    }

    @ParameterizedTest
    @CsvSource({
        "2.csv, 10.csv",
        "a_20240229.csv, b_20240301.csv",
        "2024/02/29.csv, 2024/03/01.csv",
        "2024-02.csv, 2024-03.csv"
    })
    void aLateFileIsKnownByTheNumbersInItsName(String late, String later) throws IOException {
        write(later, "id,v / 1,new");
        inbox().load(upsert());
        Files.delete(inbox.resolve(later));
        write(late, "id,v / 1,old / 2,old");

        assertFails(BAD_INPUT, () -> inbox().load(upsert()), late, "would overwrite", later, "back");

        write(later, "id,v / 1,new");
        inbox().load(upsert());
        assertThat(rows("t")).containsExactly("1,new", "2,old");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "9 10 11",
                "31-03-2024 01-04-2024 01-01-2025",
                "31032024 01042024",
                "f3a1 0b77",
                "20240305-1b2c-4d5e-8f90-a1b2c3d4e5f6 0b9e6679-7425-40de-944b-e20120101ae7",
                "z-20240304 a-20240305"
            })
    void filesMayLeaveTheFolderEachNight(String names) throws IOException {
        for (String name : names.split(" ", -1)) {
            Path file = write(name + ".csv", "id,v / 1,of " + name);
            inbox().load(upsert());
            Files.delete(file);
            assertThat(rows("t")).containsExactly("1,of " + name);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "20240100 20240131 20240132 20240201",
                "1901013199 1901013200 1901020100",
                "b-482017 a-482017 c-1"
            })
    void aNumberThatLooksLikeADateKeepsItsPlace(String names) throws IOException {
        for (String name : names.split(" ", -1)) {
            write(name + ".csv", "id,v / 1,of " + name);
            inbox().load(upsert());
        }
        inbox().load(db.table("fresh").upsert("id").onlyNewFiles());
        assertThat(rows("t"))
                .containsExactly("1,of " + names.replaceFirst(".* ", ""))
                .isEqualTo(rows("fresh"));
    }

    @Test
    void aCorrectionWithNoStoredKeysMayChangeValues() throws IOException {
        write("1.csv", "id,price / 1,12.50 / 2,14.25 / 3,11.75");
        inbox().load(db.table("t").append().primaryKey("id").onlyNewFiles());
        write("1.csv", "id,price / 1,12.50 / 3,11.75");
        assertFails(BAD_INPUT, () -> inbox().load(upsert()), "1.csv", "is shorter");

        write("1.csv", "id,price / 1,12.50 / 2,9.25 / 3,11.75");
        assertThat(inbox().load(upsert()).rowsUpdated()).isEqualTo(1);
    }

    @Test
    void aLowerNumberMayComeLaterWithOtherKeys() throws IOException {
        Path first = write("shop-42.csv", "id,v / 1,a");
        inbox().load(upsert());
        Files.delete(first);
        write("shop-17.csv", "id,v / 2,b");
        inbox().load(upsert());
        assertThat(rows("t")).containsExactly("1,a", "2,b");
    }

    @Test
    void lastMonthDoesNotWinBecauseItsDatesStartWithTheDay() throws IOException {
        Path march = write("31-03-2024.csv", "id,v / 1,march");
        inbox().load(upsert());
        write("01-04-2024.csv", "id,v / 1,april");

        assertFails(BAD_INPUT, () -> inbox().load(upsert()), "01-04-2024.csv", "move the loaded ones");

        Files.delete(march);
        inbox().load(upsert());
        assertThat(rows("t")).containsExactly("1,april");
    }

    @Test
    void aSourceDoesNotOverwriteTheRowsOfALaterOne() throws IOException {
        Pipeline north = Pipeline.from(
                Sources.path(write("north/2024-03-01.csv", "id,v / 1,n1").getParent()));
        Pipeline south = Pipeline.from(
                Sources.path(write("south/2024-03-01.csv", "id,v / 1,s1").getParent()));
        Pipeline both = Pipeline.from(north, south);
        both.load(upsert());
        write("north/2024-03-02.csv", "id,v / 1,n2 / 2,n2");
        write("south/2024-03-02.csv", "id,v / 1,s2 / 2,s2");
        both.load(upsert());
        assertThat(rows("t")).containsExactly("1,s2", "2,s2");
        write("north/2024-03-03.csv", "id,v / 1,n3");

        assertFails(BAD_INPUT, () -> both.load(upsert()), "2024-03-03.csv", "south/2024-03-0", "with one source");

        inbox().load(upsert());
        inbox().load(db.table("fresh").upsert("id").onlyNewFiles());
        assertThat(rows("t")).containsExactly("1,n3", "2,s2").isEqualTo(rows("fresh"));
    }

    @Test
    void aRenamedColumnIsNotAddedAsANewOne() throws IOException {
        write("1.csv", "id,zip / 1,a");
        inbox().load(upsert());
        write("2.csv", "id,postcode / 2,b");

        assertFails(BAD_INPUT, () -> inbox().load(upsert().addColumns()), "\"zip\"", "\"postcode\"", "alias(...)");

        Pipeline aliased = Pipeline.from(Sources.path(inbox).alias("zip", "postcode"));
        aliased.load(upsert().addColumns());
        write("3.csv", "id,postcode,town / 3,c,Ely");
        aliased.load(upsert().addColumns());
        write("4.csv", "id,land / 4,UK");
        Pipeline.from(Sources.path(inbox).allowMissingColumns()).load(upsert().addColumns());
        assertThat(rows("t")).containsExactly("1,a,null,null", "2,b,null,null", "3,c,Ely,null", "4,null,null,UK");
    }

    @Test
    void aRenameThatAddsNoColumnIsLoadedAndSoIsALaterNewColumn() throws IOException {
        write("1.csv", "id,zip / 1,a");
        inbox().load(upsert().addColumns());
        write("2.csv", "id,postcode / 2,b");
        inbox().transform(Transforms.rename("postcode", "zip")).load(upsert().addColumns());
        write("3.csv", "id / 3");
        inbox().load(upsert().addColumns());
        write("4.csv", "id,town / 4,Ely");
        inbox().load(upsert().addColumns());

        assertThat(rows("t")).containsExactly("1,a,null", "2,b,null", "3,null,null", "4,null,Ely");
    }

    @Test
    void aColumnThatAFileLacksIsKeptThroughStepsAndUnions() throws IOException {
        Path full = write("1.csv", "id,Full Name,cost,price / 1,pen,1.25,5");
        Path prices = write("2.csv", "id,price / 1,7");
        int table = 0;
        for (Pipeline both : List.of(
                inbox(),
                Pipeline.from(Sources.csv(full), Sources.csv(prices)),
                Pipeline.from(inbox(), Sources.csv(write("../3.csv", "id,price / 1,7"))))) {
            both.transform(
                            trim(),
                            snakeCaseNames(),
                            cast("full_name", Type.TEXT),
                            round("cost", 1),
                            rename("full_name", "name"))
                    .load(db.table("t" + ++table).upsert("id"));
            assertThat(rows("t" + table)).containsExactly("1,pen,1.3,7");
        }
        inbox().transform(ensureColumn("cost", Type.DECIMAL)).load(db.table("u").upsert("id"));
        assertThat(rows("u")).containsExactly("1,pen,null,7");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anObjectThatBecomesNullTakesItsColumnsAlong(boolean tracked) throws IOException {
        TableSink table = (tracked ? upsert() : db.table("t").upsert("id")).addColumns();
        Consumer<Path> load = file -> Pipeline.from(Sources.json(file))
                .transform(flatten(), snakeCaseNames())
                .load(table);
        load.accept(write("1.jsonl", "{\"id\":1,\"byUser\":{\"login\":\"ann\",\"org\":{\"name\":\"x\"}},\"n\":1}"));
        load.accept(write("2.jsonl", "{\"id\":1,\"n\":2}"));
        assertThat(rows("t")).containsExactly("1,ann,x,2");
        load.accept(write("3.jsonl", "{\"id\":1,\"byUser\":{\"login\":\"bob\",\"org\":null}}"));
        assertThat(rows("t")).containsExactly("1,bob,null,2");
        load.accept(write("4.jsonl", "{\"id\":1,\"byUser\":null}"));
        assertThat(rows("t")).containsExactly("1,null,null,2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bad.csv", "bad.tsv.gz", "bad.json", "bad.jsonl", "bad.xml", "bad.xlsx", "bad.parquet"})
    void noRejectOfATrackedFileIsLostOrRepeated(String name) throws IOException {
        Path rejects = folder.resolve(name);
        Pipeline job =
                Pipeline.from(Sources.csv(inbox).type("id", Type.INTEGER)).rejects(Sinks.path(rejects), 1);
        write("2.csv", "id,v / 1,a / =two,\"b / c\"");
        job.load(upsert());
        job.load(upsert());
        write("3.csv", "id,v / 3,d / four,e / five,f");
        assertFails(BAD_INPUT, () -> job.load(upsert()), "more bad rows");
        write("3.csv", "id,v / 3,d / four,e");
        job.load(upsert());
        write("1.csv", "id,v / 0,late");
        assertThat(job.load(upsert()).rowsRejected()).isZero();

        assertThat(Pipeline.from(Sources.path(rejects)).toList())
                .map(row -> Path.of(row.getString("file")).getFileName() + ":" + row.getLong("line"))
                .containsExactly("2.csv:3", "3.csv:3", "3.csv:4");
    }

    @Test
    void rejectsMayNotReplaceThoseOfEarlierRuns() throws IOException {
        write("1.csv", "id,v / 1,a");
        assertFails(MISTAKE, () -> inbox().rejects(db.table("bad").replace(), 9).load(upsert()), "Use append()");
        assertFails(
                MISTAKE,
                () -> inbox().rejectsAsInput(Sinks.csv(folder.resolve("bad.csv")), 9)
                        .load(upsert()),
                "Use rejects(...)");
        assertThat(inbox().rejects(db.table("bad").append(), 9).load(upsert()).rowsWritten())
                .isEqualTo(1);
    }

    @Test
    void aFeedKeepsItsWayOfWritingFromRunToRun() throws IOException {
        write("1.csv", "id;day;price / 1;25/06/2023;1.234,50");
        inbox().load(upsert());
        write("2.csv", "id;day;price / 2;02/07/2023;1.250");
        inbox().load(upsert());
        assertThat(rows("t")).containsExactly("1,2023-06-25,1234.5", "2,2023-07-02,1250");

        write("3.csv", "id;day;price / 3;03/07/2023;1 / 4;07/13/2023;1");
        assertFails(
                BAD_INPUT,
                () -> inbox().load(upsert()),
                "3.csv, line 3, column \"day\": \"07/13/2023\" has the month first",
                "dateFormat(...)");
        write("4.csv", "id;day;price / 5;04/07/2023;1.250 / 6;04/07/2023;19.99");
        Pipeline dated = Pipeline.from(Sources.csv(inbox).dateFormat("dd/MM/yyyy"));
        assertFails(
                BAD_INPUT,
                () -> dated.load(upsert()),
                "4.csv, line 3, column \"price\": \"19.99\" has a decimal point",
                "decimalMark(...)");
        Pipeline.from(Sources.csv(inbox).dateFormat("dd/MM/yyyy").decimalMark(','))
                .rejects(schema -> row -> {}, 2)
                .load(upsert());
        assertThat(rows("t")).hasSize(4).contains("3,2023-07-03,1", "5,2023-07-04,1250");
    }

    @Test
    void aFirstFileThatSettlesNothingNeitherMakesTextNorLosesRows() throws IOException {
        write("1.csv", "id,day / 1,02/07/2023");
        assertFails(BAD_INPUT, () -> inbox().load(upsert()), "1.csv, line 2", "dateFormat(...)");
        db.execute("create table t (id bigint primary key, \"DAY\" date)");
        assertFails(BAD_INPUT, () -> inbox().rejects(schema -> row -> {}, 9).load(upsert()), "dateFormat(...)");
        Pipeline.from(Sources.csv(inbox).dateFormat("dd/MM/yyyy")).load(upsert());
        Pipeline.from(Sources.csv(inbox).type("day", Type.TEXT))
                .load(db.table("u").replaceByFile());
        assertThat(rows("t")).containsExactly("1,2023-07-02");
        assertThat(rows("u")).containsExactly("1,02/07/2023,1.csv");
    }

    @Test
    void aLaterFileMayNotShowThatAnEarlierOneWasMisread() throws IOException {
        write("1.csv", "id,price / 1,1.250");
        inbox().load(upsert());
        write("2.csv", "id,price / 2,\"1.234,56\"");
        assertFails(BAD_INPUT, () -> inbox().load(upsert()), "has a decimal comma");
    }

    @Test
    void theFeedOfAnotherFolderHasItsOwnWay() throws IOException {
        Pipeline europe = Pipeline.from(
                Sources.path(write("eu/1.csv", "id,day / 1,25/06/2023").getParent()));
        Pipeline america = Pipeline.from(
                Sources.path(write("us/1.csv", "id,day / 2,06/25/2023").getParent()));
        Pipeline.from(europe, america).load(upsert());
        write("eu/2.csv", "id,day / 3,02/07/2023");
        write("us/2.csv", "id,day / 4,02/07/2023");
        Pipeline.from(europe, america).load(upsert());
        assertThat(rows("t")).endsWith("3,2023-07-02", "4,2023-02-07");
    }

    @Test
    void aStepThatComparesRowsIsRefusedWhereItWouldMissThoseOfEarlierRuns() throws IOException {
        write("1.csv", "id,v / 1,a / 1,b");
        for (Transform step : List.of(
                distinct(),
                distinct("id"),
                Transforms.unique("id"),
                keepLast("v"),
                sortBy("v"),
                dropSparseColumns(0.5))) {
            assertFails(MISTAKE, () -> inbox().transform(step).load(upsert()), "onlyNewFiles() cannot go with");
        }
        assertFails(
                MISTAKE,
                () -> inbox().transform(keepLast("id")).load(db.table("u").replaceByFile()),
                "replaceByFile() cannot go with");
        inbox().transform(keepLast("id")).load(upsert());
        assertThat(rows("t")).containsExactly("1,b");
    }

    @Test
    void replaceByFileNeedsEveryRowToNameItsFile() throws IOException {
        write("1.csv", "n / 1");
        inbox().load(db.table("t").append().onlyNewFiles());
        assertFails(
                MISTAKE,
                () -> inbox().transform(addOrigin("source_file", "line"))
                        .load(db.table("u").replaceByFile()),
                "rename(...)");
        write("1.csv", "n / 2");
        assertFails(
                MISTAKE, () -> inbox().load(db.table("t").replaceByFile().addColumns()), "rows with no source_file");
        db.execute("drop table t");
        inbox().load(db.table("t").replaceByFile());
        assertThat(rows("t")).containsExactly("2,1.csv");
    }
}
