package dev.millrace.jdbc.sqlserver;

import static dev.millrace.jdbc.testing.Inputs.decimal;
import static dev.millrace.jdbc.testing.Inputs.noRows;
import static dev.millrace.jdbc.testing.Inputs.numbered;
import static dev.millrace.jdbc.testing.Inputs.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.Database;
import dev.millrace.jdbc.Lookup;
import dev.millrace.jdbc.SqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds all that a load sends to a transcript. A changed line needs checking against Microsoft's reference. */
class PinnedStatementsTest extends OnRecorder {
    /** What every load repeats, and only one transcript shows. */
    private static final String ROUTINE =
            "(?s).*(sys\\.|schema_name|Babelfish|FMTONLY|lock_timeout|implicit_transactions|SAVE TRAN|ROLLBACK TRAN$).*";

    @Test
    void theUsedCarsJobOnAnEmptyDatabase() throws IOException {
        server.on("^select min\\(n\\)", TdsOutput.rows(List.of(List.of(0), List.of(1))));
        rows(
                        "car_model,year_of_manufacture,price,fuel",
                        "ritz",
                        2014,
                        decimal("3.35"),
                        "Petrol",
                        "sx4",
                        2013,
                        decimal("4.75"),
                        "Diesel")
                .load(db.table("UsedCars")
                        .replace()
                        .column("car_model", SqlType.text(20))
                        .column("year_of_manufacture", SqlType.smallint())
                        .column("price", SqlType.doublePrecision())
                        .lookup(Lookup.of("fuel")
                                .in("FuelType", "fuel_type")
                                .as("fuel_id")
                                .idType(SqlType.tinyint())
                                .valueType(SqlType.text(10))));

        assertSent("used-cars");
    }

    @Test
    void findingABareName() {
        rows("n", 1).load(db.table("t").append());

        assertThat(server.requests()).contains("select coalesce(schema_name(), 'dbo')", """
                        select s.name, o.name from sys.objects o with (nolock)
                        join sys.schemas s with (nolock) on s.schema_id = o.schema_id
                        where o.type in ('U', 'V') and s.name in (schema_name(), 'dbo') \
                        order by case s.name when 'dbo' then 1 else 0 end""");
    }

    @Test
    void aWholeReplaceInAnotherDatabaseWithUnusualSettings() throws IOException {
        server.table("t", "`id` int key");
        server.on("@@lock_timeout", TdsOutput.row(60_000, 512 | 16_384));
        rows("id", 1).load(db.table("other.dbo.t").replace());

        assertTranscript("whole-conversation", server.requests());
    }

    @Test
    void anUpsertWithRepeatedKeysIdentitiesAndANewColumn() throws IOException {
        server.table("t", "`id` int identity, `code` varchar(9) key, `n` int");
        server.on("^select 1 from \"dbo\"", TdsOutput.row(1));
        server.on("^insert into \"#", new TdsOutput().count(2));
        server.on("^select \"code\", max", TdsOutput.row("a", 1));
        rows("id,code,n", 1, "a", 1, 1, "a", 2).load(db.table("t").upsert("code"));
        noRows("code,added", "a", true).load(db.table("t").append().addColumns());

        assertSent("upsert");
    }

    @Test
    void aMirrorThatWidensAndAHistory() throws IOException {
        server.table("t", "`id` int key, `name` varchar(3), `notes` varbinary(max)");
        server.table(
                "h",
                "`sk` bigint key, `id` int, `name` nvarchar(9), `note` int, `valid_from` datetimeoffset(7), `valid_to` datetimeoffset(7)");
        server.on("^select 1 from \"dbo\"", TdsOutput.row(1));
        server.on("^(insert into \"#|update|delete)", new TdsOutput().count(1));
        server.on("^select max.\"sk", TdsOutput.row(7));
        server.on("^insert into \"dbo\".\"h", new TdsOutput().count(1));

        rows("id,name,notes", 1, "one", new byte[] {1})
                .load(db.table("t").upsert("id").deleteMissing());
        rows("id,name", 1, "one")
                .load(db.table("h").history("id").deleteMissing().asOf(Instant.EPOCH));
        rows("id,name", 1.5, "longer")
                .dryRun(db.table("t").upsert("id").widenColumns())
                .statements()
                .forEach(db::execute);

        assertSent("changes");
    }

    @Test
    void aSlice() throws IOException {
        server.table("sales", "`id` int identity, `sold` date");
        server.on("^select count", TdsOutput.row(1));
        LocalDate day = LocalDate.of(2024, 1, 2);
        rows("id,sold", 7, day).load(db.table("sales").replaceWhere("sold = ?", day));

        assertSent("replace-where");
    }

    @Test
    void aParentWithLeftoverRowsAndItsChild() throws IOException {
        server.table("parent", "`id` int key, `name` nvarchar(9), `note` int default, `boss` int");
        server.table("child", "`parent_id` int");
        server.on(
                "(?s)foreign_key_columns.*\"parent\"",
                TdsOutput.rows(List.of(
                        List.of("dbo", "child", 1, "parent_id", "id"), List.of("dbo", "parent", 2, "boss", "id"))));
        server.on("^insert into \"#", new TdsOutput().count(1));
        server.on("^select count.*where \\(id", TdsOutput.row(1));
        db.transaction(tx -> {
            rows("id,name", 3, "three").load(tx.table("parent").replaceWhere("id < 9"));
            rows("parent_id", 3).load(tx.table("child").replace());
        });

        assertSent("referenced-table");
    }

    @Test
    void aReferencedTableWithoutItsKeyAndALookupOfManyGeneratedIds() throws IOException {
        server.table("parent", "`id` int identity key, `kind_id` int");
        server.table("kinds", "`id` int identity key, `size` int");
        server.on("foreign_key_columns", TdsOutput.row("dbo", "child", 1, "parent_id", "id"));
        server.on("\"size\" in", TdsOutput.row(-5, 5000));
        server.on("\"id\" >", TdsOutput.rows(List.of()));
        server.on(
                "fetch next",
                TdsOutput.rows(IntStream.rangeClosed(1, 4096)
                        .mapToObj(n -> List.of(n, n))
                        .toList()));
        rows("kind", -5)
                .load(db.table("parent")
                        .replace()
                        .lookup(Lookup.of("kind").in("kinds", "size").ignoreCase()));

        assertSent("generated-ids");
    }

    @Test
    void newTextsOfALookupAreSoughtAndAddedBySets() {
        server.on(
                "^select min\\(n\\)",
                TdsOutput.rows(IntStream.range(0, 200).mapToObj(List::of).toList()));

        numbered("kind", 1000, n -> List.of("k" + n))
                .load(db.table("t").append().lookup(Lookup.of("kind").in("kinds", "name")));

        assertThat(valuesAfter("INSERT BULK \"dbo\".\"kinds\"")).hasSize(1000);
        assertThat(server.requests()).hasSizeLessThan(120);
    }

    @Test
    void theLoadedFiles(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("day.csv"), "code,n\na,1\n");
        Pipeline.from(Sources.csv(file))
                .load(db.table("t").append().primaryKey("code", "n").onlyNewFiles());
        server.on("^select max.*millrace_files", TdsOutput.row(2));
        server.on("^select 1 from", TdsOutput.row(1));
        server.on(
                "^select .*millrace_files.*\"name\" in",
                TdsOutput.row("day.csv", file.toRealPath().toString(), 1, "other", ""));

        server.table("t", "`code` nvarchar(225) key, `n` bigint key");
        Pipeline.from(Sources.csv(file)).load(db.table("t").upsert("code", "n").onlyNewFiles());

        assertSent("loaded-files");
    }

    @Test
    void aTypeThatBulkCopyCannotTakeInTheCallersTransaction() throws IOException, SQLException {
        server.table("t", "`id` int identity, `document` xml, `octets` varbinary(max), `day` date");
        try (Connection connection = DriverManager.getConnection(listener.url())) {
            connection.setAutoCommit(false);
            rows("id,document,octets,day", 4, "<é/>", null, null)
                    .load(Database.using(connection).table("t").append());
            assertTranscript(
                    "inserts",
                    server.requests().stream()
                            .filter(request -> !request.contains("sys."))
                            .toList());
        }
    }

    @Test
    void keysThatTheCollationConfuses() throws IOException {
        server.table("t", "`code` nvarchar(9) key");
        server.on("^select \"code\", max", TdsOutput.row("a", 1));
        server.on(" <> ", TdsOutput.row(1, "a ", "a"));

        assertRefused(
                () -> rows("code", "a", "a ").load(db.table("t").upsert("code")),
                "line 2",
                "\"a \" as the same as \"a\"");
        assertSent("colliding-keys");
    }

    private void assertSent(String name) throws IOException {
        assertTranscript(
                name,
                server.requests().stream()
                        .filter(request -> !request.matches(ROUTINE))
                        .toList());
    }

    private static void assertTranscript(String name, List<String> requests) throws IOException {
        String sent = requests.stream().collect(Collectors.joining("\n", "", "\n"));
        Path copy = Files.createDirectories(Path.of("target", "sqlserver")).resolve(name + ".sql");
        Files.writeString(copy, sent);
        assertThat(copy)
                .hasSameTextualContentAs(Path.of("src", "test", "resources", "sqlserver", name + ".sql"), UTF_8);
    }
}
