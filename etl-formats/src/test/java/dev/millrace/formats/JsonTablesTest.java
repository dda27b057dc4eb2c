package dev.millrace.formats;

import static dev.millrace.formats.testing.Reading.assertRefused;
import static dev.millrace.formats.testing.Reading.lines;
import static dev.millrace.formats.testing.Reading.rejects;
import static dev.millrace.formats.testing.Reading.report;
import static dev.millrace.formats.testing.Reading.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Column;
import dev.millrace.EtlException;
import dev.millrace.EtlException.Kind;
import dev.millrace.Pipeline;
import dev.millrace.Schema;
import dev.millrace.Source;
import dev.millrace.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which values of a JSON document are its rows. */
class JsonTablesTest {
    private static final String ANN = "{'name':'Ann','age':25}";
    private static final String BO = "{'name':'Bo','age':31}";
    private static final String BOTH = "[" + ANN + "," + BO + "]";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'title':'Staff','people':" + BOTH + "}",
                "{'links':[{'rel':'self','href':'a'},{'rel':'next','href':'b'}],'people':" + BOTH + "}",
                "{'fields':[{'name':'name'},{'name':'age'}],'meta':{'notes':[{'n':1}]},'people':" + BOTH + "}",
                "{'pagination':{'next':{'page':3},'prev':{'page':1}},'bbox':[1,2,3,4],'data':" + BOTH + "}",
                "[{'page':1,'total':2}," + BOTH + "]",
                "[[" + ANN + "],[" + BO + "]]",
                "[['name','age'],['Ann',25],['Bo',31]]",
                "['name','age']\n['Ann',25]\n['Bo',31]\n",
                "{'range':'A1:B3','majorDimension':'ROWS','values':[['name','age'],['Ann',25],['Bo',31]]}",
                "{'data':[['Ann',25],['Bo',31]],'index':[0,1],'columns':['name','age']}",
                "{'meta':{'view':{'id':'x','columns':[{'id':7,'name':'name'},{'id':8,'name':'age'}]}},'data':[['Ann',25],['Bo',31]]}",
                "{'meta':[{'name':'name','type':'s'},{'name':'age','type':'i'}],'data':[['Ann',25],['Bo',31]],'rows':2,'took':1}",
                "{'content':" + BOTH + ",'sort':[{'property':'name','direction':'ASC'}],'first':true,'number':0}",
                "{'name':['Ann','Bo'],'age':[25,31]}",
                "{'name':{'0':'Ann','1':'Bo'},'age':{'0':25,'1':31}}",
                "{'status':'ok','staff':{'name':['Ann','Bo'],'age':[25,31]}}"
            })
    void everyWayToWriteATableGivesItsRows(String text) throws IOException {
        JsonSource source = json(text);
        assertThat(rows(source)).containsExactly(ANN, BO);
        FileTable table = source.tables().get(0);
        assertThat(source.tables()).containsExactly(new FileTable(table.name(), List.of("name", "age")));
        assertThat(rows(source.table(table.name()))).containsExactly(ANN, BO);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'a':" + ANN + ",'b':" + BO + "}",
                "{'count':2,'people':{'a':" + ANN + ",'b':" + BO + "}}",
                "{'name':{'a':'Ann','b':'Bo'},'age':{'a':25,'b':31}}",
                "{'columns':['name','age'],'index':['a','b'],'data':[['Ann',25],['Bo',31]]}"
            })
    void theKeyOfARowIsAColumn(String text) throws IOException {
        assertThat(rows(json(text)))
                .containsExactly("{'_key':'a','name':'Ann','age':25}", "{'_key':'b','name':'Bo','age':31}");
        assertThat(json(text).tables().get(0).columns()).containsExactly("_key", "name", "age");
    }

    @Test
    void listsAndValuesMayBeKeyedToo() throws IOException {
        assertThat(rows(json("{'2023':[{'n':1},{'n':2}],'2024':[{'n':3}]}")))
                .containsExactly("{'_key':'2023','n':1}", "{'_key':'2023','n':2}", "{'_key':'2024','n':3}");
        assertThat(rows(json("{'base':'EUR','rates':{" + repeat(12, "'%03d':1.5") + "}}")))
                .hasSize(12)
                .startsWith("{'_key':'000','value':1.5}");
    }

    @Test
    void aLateMemberOfAnotherShapeIsNotLost() throws IOException {
        JsonSource source = json("{" + repeat(1500, "'k%d':{'n':1}") + ",'none':null,'odd':7}");
        assertThat(rejects(source)).singleElement().asString().contains("must be a JSON object");
        assertThat(Pipeline.from(source).rejects(schema -> row -> {}, 1).toList())
                .hasSize(1501);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'name':'Ann','tags':['a','b','c','d','e','f']}",
                "{'sensor':'a','values':[1,2,3,4,5,6]}",
                "{'id':1,'addresses':{'home':{'town':'a','zip':'b'},'work':{'town':'c','zip':'d'}}}",
                "{'name':'Ann','links':[{'rel':'self','href':'a'},{'rel':'boss','href':'b'},{'rel':'x','href':'c'}]}",
                "{'type':'LineString','coordinates':[[1,2],[3,4],[5,6]]}",
                "{'server':{'host':'a','port':1},'log':{'level':'b'}}"
            })
    void aRecordWithListsInItIsOneRow(String text) throws IOException {
        assertThat(rows(json(text))).containsExactly(text);
        assertThat(json(text).tables()).extracting(FileTable::name).containsExactly("/");
    }

    @Test
    void arraysThatNothingNamesKeepTheirFirstRow() throws IOException {
        assertThat(rows(json("[['Ann',25],['Bo',31,true]]")))
                .containsExactly(
                        "{'column_1':'Ann','column_2':25,'column_3':null}",
                        "{'column_1':'Bo','column_2':31,'column_3':true}");
        assertThat(rows(json("[['Ann','25'],['Bo','31']]"))).hasSize(2);
        assertThat(rows(json("{'version':1,'towns':['a','b','c','d','e']}")))
                .hasSize(5)
                .startsWith("{'towns':'a'}");
    }

    @Test
    void anArrayLongerThanItsHeaderIsABadRow() throws IOException {
        JsonSource source = json("[['a','b'],\n[1],\n[1,2,3]]");
        assertRefused(source, "line 3", "more values than its 2 names");
        assertThat(rejects(source)).hasSize(1);
    }

    @Test
    void aTableByColumnHasTheLinesOfItsFirstColumn() throws IOException {
        assertThat(lines(json("{\n'a':[\n1,\n2],\n'b':[3,4]}"))).containsExactly(3L, 4L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'vans':[{'n':1}],'people':" + BOTH + "}",
                "{'links':[{'source':1,'target':2}],'people':" + BOTH + "}",
                "{'data':[{'n':1}],'people':[['name','age'],['Ann',25],['Bo',31]]}",
                "{'id':7,'people':" + BOTH + "}",
                "{'firm':'x','town':'y','people':" + BOTH + "}"
            })
    void theFirstAdviceOfADoubtIsTheLargestTable(String text) throws IOException {
        JsonSource source = json(text);
        assertThatThrownBy(() -> rows(source))
                .isInstanceOfSatisfying(
                        EtlException.class, error -> assertThat(error.kind()).isEqualTo(Kind.BAD_INPUT))
                .hasMessageContainingAll("any of \"/people\" (2 rows of name, age), ", "table(\"/people\")");
        assertThat(source.tables()).hasSize(2).first().isEqualTo(new FileTable("/people", List.of("name", "age")));
        assertThat(rows(source.table("/people"))).containsExactly(ANN, BO);
        assertThat(rows(source.rowsAt("/people"))).containsExactly(ANN, BO);
    }

    @ParameterizedTest
    @CsvSource({"order_no, parts", "orderId, items", "number, items", "customer, lines", "customer, line_items"})
    void aSingleOrderIsNotReadAsItsLines(String key, String list) throws IOException {
        String order = "{'" + key + "':'a','" + list + "':[" + repeat(20, "{'n':%d}") + "]}";
        assertRefused(json(order), "could be any of", "\"/\" (1 row");
        assertThat(rows(json(order).table("/"))).containsExactly(order);
        assertThat(rows(json(order.replace(list, "data")))).hasSize(20);
    }

    @ParameterizedTest
    @CsvSource({"last_id, items", "sessionId, items", "batch_no, users", "account, positions"})
    void theIdsOfAnAnswerDoNotMakeItARecord(String key, String list) throws IOException {
        assertThat(rows(json("{'" + key + "':'a','" + list + "':[" + repeat(20, "{'n':%d}") + "]}")))
                .hasSize(20);
    }

    @Test
    void aRecordThatOutweighsItsListComesFirst() throws IOException {
        String text = "{'name':'Ann','age':25,'pets':[{'n':1}]}";
        assertRefused(json(text), "table(\"/\")");
        assertThat(rows(json(text).table("/"))).containsExactly(text);
    }

    @Test
    void anEmptyPageHasNoRowsWhateverDescribesIt() throws IOException {
        assertThat(rows(json("{'links':[{'href':'a'},{'href':'b'}],'errors':[],'items':[]}")
                        .allowEmpty()))
                .isEmpty();
    }

    @Test
    void rowsAtTakesStarsAndPositions() throws IOException {
        JsonSource source =
                json("{'years':[{'0':[{'n':1}],'x':{'n':2}},{'x':{'n':3}}],'to':{'a':[{'n':4}],'b':{'n':5}}}");
        assertThat(rows(source.rowsAt("/years/1/x"))).containsExactly("{'n':3}");
        assertThat(rows(source.rowsAt("/years/*/x"))).containsExactly("{'n':2}", "{'n':3}");
        assertThat(rows(source.rowsAt("/years/0")))
                .as("a key before a position")
                .containsExactly("{'n':1}");
        assertThat(rows(source.rowsAt("/to/*"))).containsExactly("{'_key':'a','n':4}", "{'_key':'b','n':5}");
        assertRefused(source.rowsAt("/years/2/x"), "finds no key \"2\"");
        assertThat(rows(json("{'a':" + ANN + ",'b':" + BO + "}").rowsAt("/"))).hasSize(1);
    }

    @Test
    void aWrongNameIsAMistakeThatListsTheTables() throws IOException {
        JsonSource source = json("{'people':" + BOTH + "}");
        assertThatThrownBy(() -> rows(source.table("/staff")))
                .isInstanceOfSatisfying(
                        EtlException.class, error -> assertThat(error.kind()).isEqualTo(Kind.MISTAKE))
                .hasMessageContainingAll("table(\"/staff\")", "\"/people\"");
        assertRefused(source.table("/people").rowsAt("/people"), "Leave one of them out");
    }

    @Test
    void linesAreOneTableWithTheNamesOfAllRows() throws IOException {
        assertThat(json("{'a':1}\n".repeat(300) + "{'b':2}").tables())
                .containsExactly(new FileTable("/", List.of("a", "b")));
    }

    @Test
    void geoJsonIsKnownByItsExtension() throws IOException {
        String feature = "{'type':'Feature','properties':{'n':1},'geometry':{'type':'Point','coordinates':[1,2]}}";
        Source source = Sources.path(
                file("in.geojson", "{'type':'FeatureCollection','name':'x','features':[" + feature + "]}"));
        assertThat(rows(source)).containsExactly(feature);
        assertThat(report(source).notes()).singleElement().asString().contains("/features", "/name");
    }

    private static String repeat(int times, String pattern) {
        return IntStream.range(0, times).mapToObj(pattern::formatted).collect(Collectors.joining(","));
    }

    private JsonSource json(String text) throws IOException {
        return Sources.json(file("in.json", text));
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text.replace('\'', '"'));
    }

    @Test
    void aFirstArrayOfTextsAboveOthersIsADoubt() throws IOException {
        for (String text : List.of("[['FR','France'],['IT','Italy']]", "['FR','France']\n['IT','Italy']\n")) {
            assertRefused(json(text), "\"FR\"", "headerRows(1)", "headerRows(0)");
            assertThat(rows(json(text).headerRows(1))).containsExactly("{'FR':'IT','France':'Italy'}");
            assertThat(rows(json(text).headerRows(0)))
                    .containsExactly("{'column_1':'FR','column_2':'France'}", "{'column_1':'IT','column_2':'Italy'}");
            assertThat(json(text).headerRows(0).tables().get(0).columns()).containsExactly("column_1", "column_2");
            Schema named = Schema.of(Column.of("code", Type.TEXT), Column.of("land", Type.TEXT));
            assertThat(rows(json(text).headerRows(0).schema(named))).startsWith("{'code':'FR','land':'France'}");
        }
        assertThat(rows(json("[['land','code'],['Peru',null],['Chad','01']]"))).hasSize(2);
        assertRefused(json(BOTH).headerRows(1), "cannot apply", "not arrays");
        assertRefused(json(BOTH).headerRows(0), "cannot apply", "not arrays");
    }

    @Test
    void aNullIsTheSameAsAMissingKey() throws IOException {
        assertThat(rows(json("[{'n':1,'s':'null','o':{'k':null}},{'n':null,'s':'','o':null},{}]")))
                .containsExactly(
                        "{'n':1,'s':'null','o':{'k':null}}",
                        "{'n':null,'s':'','o':null}",
                        "{'n':null,'s':null,'o':null}");
    }
}
