package dev.millrace.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Aggregates;
import dev.millrace.Column;
import dev.millrace.Pipeline;
import dev.millrace.RecordIterator;
import dev.millrace.Schema;
import dev.millrace.Source;
import dev.millrace.Transforms;
import dev.millrace.Type;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.Lookup;
import dev.millrace.jdbc.TableSink;
import dev.millrace.jdbc.testing.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
        assertFails(() -> inbox().load(db.table("t").append()), "b.csv, line 4: t refused the row");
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
                () -> inbox().transform(Transforms.groupBy("n").aggregate(Aggregates.count()))
                        .load(db.table("t").append().onlyNewFiles()),
                "onlyNewFiles");
    }

    @Test
    void aListOfFilesInANewerFormatIsNotMisread() {
        write("1.csv", "n\n1\n");
        inbox().load(db.table("t").append().onlyNewFiles());
        sql.run("update millrace_files set format_version = 2");

        assertFails(() -> inbox().load(db.table("t").append().onlyNewFiles()), "format version 1");
    }

    private Pipeline inbox() {
        return Pipeline.from(Sources.path(inbox));
    }

    private void write(String name, String text) {
        try {
            Files.writeString(inbox.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
