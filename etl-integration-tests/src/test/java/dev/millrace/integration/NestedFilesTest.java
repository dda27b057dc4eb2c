package dev.millrace.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Pipeline;
import dev.millrace.RunReport;
import dev.millrace.Source;
import dev.millrace.Transforms;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.Children;
import dev.millrace.jdbc.Database;
import dev.millrace.jdbc.TableSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON and XML files into a parent and a child table. */
class NestedFilesTest {
    private static final String A =
            "<order no='A'><lines><line><sku>007</sku><qty>1</qty></line><line><sku>y</sku><qty>2</qty></line></lines></order>";
    private static final String B = "<order no='B'><lines><line><sku>010</sku><qty>3</qty></line></lines></order>";
    private static final String C = "<order no='C'><lines/></order>";
    private static final String D = "<order no='D'/>";

    @TempDir
    Path folder;

    private Database db;

    @BeforeEach
    void connect() {
        db = Database.connect("jdbc:sqlite:" + folder.resolve("shop.db"));
    }

    @AfterEach
    void close() {
        db.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneChildOrNoneLoadsAsManyDo(boolean dayByDay) throws IOException {
        Path inbox = Files.createDirectory(folder.resolve("inbox"));
        Pipeline orders = Pipeline.from(Sources.xml(inbox).rowsAt("order"));
        TableSink sink = upsert("lines/line").onlyNewFiles();
        List<String> days = List.of(D, C, B, A);
        for (int day = 0; day < days.size(); day++) {
            Files.writeString(inbox.resolve(day + ".xml"), "<orders>" + days.get(day) + "</orders>");
            if (dayByDay) {
                orders.load(sink);
            }
        }
        orders.load(sink);

        assertThat(rows("select * from orders order by 1")).containsExactly("A", "B", "C", "D");
        assertThat(rows("select * from lines order by 1, 2")).containsExactly("A|1|007|1", "A|2|y|2", "B|1|010|3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        a.xml  | line       | /export/order | <export><order no='A'>LINES</order><order no='B'>LINES</order></export>
        a.xml  | lines/line | /order        | <order><no>A</no><lines>LINES</lines></order>
        a.json | lines      | /             | {"no": "A", "lines": [{"n": 1, "m": 2}, {"n": 3, "m": 4}, {"n": 5, "m": 6}]}
        """)
    void linesAreNotTakenForTheirOrders(String name, String list, String parents, String text) throws IOException {
        Path file = Files.writeString(
                folder.resolve(name), text.replace("LINES", "<line><n>1</n></line><line><n>2</n></line>"));
        assertThatThrownBy(() -> Pipeline.from(Sources.path(file)).load(upsert(list)))
                .hasMessageContainingAll("rowsAt(", '"' + parents + '"');

        Source named = name.endsWith("xml")
                ? Sources.xml(file).rowsAt(parents)
                : Sources.json(file).rowsAt(parents);
        Pipeline.from(named).load(upsert(list));
        assertThat(rows("select no, line_no, n from lines order by 1, 2"))
                .startsWith("A|1|1")
                .hasSizeGreaterThan(1);
    }

    @Test
    void aRepeatedElementOfTextMayComeOnce() throws IOException {
        xml("<order no='A'><tag>x</tag></order><order no='B'/>").load(upsert("tag"));
        xml("<order no='B'><tag>y</tag><tag>z</tag></order><order no='C'><tag>w</tag></order>")
                .load(upsert("tag"));

        assertThat(rows("select no, line_no, tag from lines order by 1, 2"))
                .containsExactly("A|1|x", "B|1|y", "B|2|z", "C|1|w");
    }

    @Test
    void aWrongPathIsAnErrorThatNamesTheRightOne() throws IOException {
        for (String orders : List.of(A, B)) {
            Pipeline input = xml(orders);
            assertThatThrownBy(() -> input.load(upsert("lines"))).hasMessageContaining("Children.of(\"lines/line\")");
            assertThatThrownBy(() -> input.load(upsert("lines/item")))
                    .hasMessageContaining("finds nothing at that path");
        }
    }

    @Test
    void theOptionsOfTheSourceReachTheChildren() throws IOException {
        Path file = Files.writeString(folder.resolve("orders.jsonl"), """
        {"no":"A","lines":[{"due":"02.03.2024","price":{"net":1.5}},{"due":"-","price":null}]}
        {"no":"B","lines":[{"due":"soon","price":{"net":2}}]}
        """);
        db.execute("create table orders (no text primary key)");
        db.execute("create table lines (no text, line_no int, due date, price_net decimal(5,2))");

        RunReport report = Pipeline.from(
                        Sources.path(file).dateFormat("dd.MM.yyyy").nullValues("-"))
                .rejects(schema -> row -> {}, 1)
                .load(upsert("lines"));

        assertThat(report.rowsRejected()).isEqualTo(1);
        assertThat(rows("select * from lines order by 2")).containsExactly("A|1|2024-03-02|1.5", "A|2|null|null");
    }

    @Test
    void aListInATextColumnNeedsParseJson() throws IOException {
        Pipeline orders =
                Pipeline.from(Sources.csv(Files.writeString(folder.resolve("orders.csv"), "no,lines\nA,\"[1,2]\"\n")));

        assertThatThrownBy(() -> orders.load(upsert("lines"))).hasMessageContaining("parseJson(...)");
        orders.transform(Transforms.parseJson("lines")).load(upsert("lines"));

        assertThat(rows("select * from lines order by 2")).containsExactly("A|1|1", "A|2|2");
    }

    @Test
    void anEmptyInputMayEmptyBothTables() throws IOException {
        xml(A).load(upsert("lines/line"));
        Pipeline nothing = Pipeline.from(
                Sources.path(Files.createDirectory(folder.resolve("inbox"))).allowEmpty());

        nothing.load(upsert("lines/line"));
        assertThat(rows("select count(*) from lines")).containsExactly("2");
        nothing.load(db.table("orders")
                .replace()
                .allowEmpty()
                .children(Children.of("lines/line").in("lines").parentId("no")));

        assertThat(rows("select count(*) from orders union all select count(*) from lines"))
                .containsExactly("0", "0");
    }

    private TableSink upsert(String list) {
        return db.table("orders")
                .upsert("no")
                .children(Children.of(list).in("lines").parentId("no").position("line_no"));
    }

    private Pipeline xml(String orders) throws IOException {
        return Pipeline.from(
                Sources.xml(Files.writeString(folder.resolve("orders.xml"), "<orders>" + orders + "</orders>"))
                        .rowsAt("order"));
    }

    private List<String> rows(String query) {
        return Pipeline.from(db.query(query)).toList().stream()
                .map(row -> row.schema().names().stream()
                        .map(name -> String.valueOf(row.get(name)))
                        .collect(Collectors.joining("|")))
                .toList();
    }
}
