package dev.millrace.formats;

import static dev.millrace.formats.testing.Reading.assertRefused;
import static dev.millrace.formats.testing.Reading.report;
import static dev.millrace.formats.testing.Reading.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which elements of an XML document are its rows. */
class XmlTablesTest {
    private static final String ATOM = "xmlns='http://www.w3.org/2005/Atom'";
    private static final String ANN = "<name>Ann</name><age>25</age>";
    private static final String ANN_AS_ROW = "{'name':'Ann','age':25}";

    @TempDir
    Path folder;

    /** Each has a document, and the row that stands in it at {@code %s}. */
    static List<List<String>> documents() {
        return List.of(
                List.of(
                        "<feed " + ATOM
                                + "><id>1</id><link href='a'/><link href='b'/><category term='x'/><category term='y'/>%s</feed>",
                        "<entry>" + ANN + "</entry>"),
                List.of(
                        "<rss><channel><title>t</title><category domain='a'>x</category><category domain='b'>y</category>%s</channel></rss>",
                        "<item>" + ANN + "</item>"),
                List.of(
                        "<r:RDF xmlns:r='urn:r'><channel><items><Seq><li resource='a'/><li resource='b'/></Seq></items></channel>%s</r:RDF>",
                        "<item>" + ANN + "</item>"),
                List.of(
                        "<kml><Document><Style id='a'/><Style id='b'/><Folder><name>x</name>%s</Folder></Document></kml>",
                        "<Placemark>" + ANN + "</Placemark>"),
                List.of("<gpx><trk><name>x</name>%s</trk></gpx>", "<trkseg><trkpt>" + ANN + "</trkpt></trkseg>"),
                List.of(
                        "<feed " + ATOM
                                + " xmlns:m='http://schemas.microsoft.com/ado/2007/08/dataservices/metadata'><id>1</id>%s</feed>",
                        "<entry><id>2</id><content type='xml'><m:properties><name>Ann</name><age m:type='Edm.Int32'>25</age></m:properties></content></entry>"),
                List.of(
                        "<Staff xmlns:d='urn:schemas-microsoft-com:xml-diffgram-v1'><xs:schema xmlns:xs='http://www.w3.org/2001/XMLSchema'>"
                                + "<xs:element name='name' type='a'/><xs:element name='age' type='b'/></xs:schema>%s</Staff>",
                        "<Person d:id='Person1'>" + ANN + "</Person>"),
                List.of(
                        "<packet><metadata><fields><field attr='name'/><field attr='age'/></fields></metadata><rows>%s</rows></packet>",
                        "<row name='Ann' age='25'/>"),
                List.of(
                        "<mysqldump><database name='d'><table_structure name='t'><field Field='name'/><field Field='age'/>"
                                + "</table_structure><table_data name='t'>%s</table_data></database></mysqldump>",
                        "<row><field name='name'>Ann</field><field name='age'>25</field></row>"),
                List.of(
                        "<pma_xml_export><database name='d'>%s</database></pma_xml_export>",
                        "<table name='t'><column name='name'>Ann</column><column name='age'>25</column></table>"),
                List.of(
                        "<Envelope><Header><token>x</token></Header><Body><staff>%s</staff></Body></Envelope>",
                        "<member><person>" + ANN + "</person></member>"));
    }

    @ParameterizedTest
    @MethodSource("documents")
    void aDocumentReadsAlikeWithManyRowsOrOneOrNone(List<String> document) throws IOException {
        for (int count : new int[] {8000, 2, 1}) {
            XmlSource source = xml(document.get(0).formatted(document.get(1).repeat(count)));
            assertThat(rows(source)).hasSize(count).containsOnly(ANN_AS_ROW);
            if (count < 3) {
                String name = source.tables().get(0).name();
                assertThat(source.tables()).containsExactly(new FileTable(name, List.of("name", "age")));
                assertThat(rows(source.table(name))).hasSize(count);
            }
        }
        if (!document.get(0).startsWith("<Envelope")) {
            assertThat(rows(xml(document.get(0).formatted("")).allowEmpty())).isEmpty();
        }
    }

    @Test
    void attributesAroundTheRowsAreColumns() throws IOException {
        XmlSource source = xml("""
                <data made='today'><set unit='EUR'>
                  <series land='LU' id='a'><obs id='1'/><obs id='2'/></series>
                  <series land='FR'><obs id='3'/></series>
                  <series land='DE'/>
                </set></data>""");
        List<String> observed = List.of(
                "{'unit':'EUR','land':'LU','series_id':'a','id':1}",
                "{'unit':'EUR','land':'LU','series_id':'a','id':2}",
                "{'unit':'EUR','land':'FR','series_id':null,'id':3}");
        assertThat(rows(source))
                .hasSize(4)
                .containsSequence(observed)
                .endsWith("{'unit':'EUR','land':'DE','series_id':null,'id':null}");
        assertThat(rows(source.rowsAt("obs"))).isEqualTo(observed);
        assertThat(source.tables())
                .containsExactly(new FileTable("/data/set/series/obs", List.of("unit", "land", "series_id", "id")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<order><line n='1'/><line n='2'/></order>",
                "<order><day>x</day><line n='1'/><line n='2'/></order>",
                "<row n='1'><cell n='1'/><cell n='2'/></row>",
                "<object n='1'><field name='a'>1</field><field name='b'>2</field></object>"
            })
    void anElementThatIsMoreThanAGroupStaysARow(String row) throws IOException {
        assertThat(rows(xml("<all>" + row.repeat(3) + "</all>"))).hasSize(3);
    }

    @Test
    void anObservationOfGenericSdmxHasTheKeyOfItsSeries() throws IOException {
        String series = """
                <g:Series><g:SeriesKey><g:Value id='FREQ' value='A'/><g:Value id='AREA' value='%s'/></g:SeriesKey>
                  <g:Obs><g:ObsDimension value='2012'/><g:ObsValue value='1.5'/>
                    <g:Attributes><g:Value id='STATUS' value='e'/></g:Attributes></g:Obs></g:Series>""";
        XmlSource source =
                xml("<GenericData xmlns='http://www.sdmx.org/message' xmlns:g='http://www.sdmx.org/data/generic'>"
                        + "<Header><ID>1</ID></Header><DataSet>" + series.formatted("LU") + series.formatted("FR")
                        + "</DataSet></GenericData>");
        assertThat(rows(source))
                .containsExactly(
                        "{'FREQ':'A','AREA':'LU','ObsDimension':2012,'ObsValue':1.5,'STATUS':'e'}",
                        "{'FREQ':'A','AREA':'FR','ObsDimension':2012,'ObsValue':1.5,'STATUS':'e'}");
        assertThat(source.tables())
                .containsExactly(new FileTable("Obs", List.of("FREQ", "AREA", "ObsDimension", "ObsValue", "STATUS")));
    }

    @Test
    void aNamedFieldsOtherAttributesAreColumnsToo() throws IOException {
        assertThat(
                        rows(
                                xml(
                                        "<data><record><field name='Land' key='LU'>Luxembourg</field><field name='N'/></record></data>")))
                .containsExactly("{'Land_key':'LU','Land':'Luxembourg','N':''}");
    }

    @Test
    void elementsNamedForTheirKeysAreRows() throws IOException {
        assertThat(rows(xml("<all><a1 n='1'/><a2 n='2'/><a3 n='3'/></all>")))
                .containsExactly("{'_key':'a1','n':1}", "{'_key':'a2','n':2}", "{'_key':'a3','n':3}");
    }

    @Test
    void eachTableOfADumpHasItsOwnName() throws IOException {
        String row = "<row><field name='name'>Ann</field><field name='age'>25</field></row>";
        XmlSource source =
                xml("<mysqldump><database name='a'><table_data name='towns'><row><field name='n'>1</field></row>"
                        + "</table_data><table_data name='people'>" + row.repeat(3) + "</table_data></database>"
                        + "<database name='b'><table_data name='people'>" + row.repeat(2)
                        + "</table_data></database></mysqldump>");
        assertRefused(source, "any of \"people\" (3 rows", "table(\"people\")");
        assertThat(source.tables()).extracting(FileTable::name).containsExactly("people", "b.people", "towns");
        assertThat(rows(source.table("people"))).hasSize(3).containsOnly(ANN_AS_ROW);
        assertRefused(source.table("cars"), "table(\"cars\") finds no rows", "\"towns\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<db><van n='1'/><van n='2'/>%s</db>",
                "<db>%s<guest><name>Bo</name><age>31</age></guest></db>",
                "<db>%s<vans><van n='1'/></vans></db>",
                "<db>%s<id>7</id></db>"
            })
    void theFirstAdviceOfADoubtIsTheLargestTable(String document) throws IOException {
        for (int count : new int[] {3, 8000}) {
            XmlSource source = xml(document.formatted(("<person>" + ANN + "</person>").repeat(count)));
            assertRefused(source, "any of \"/db/person\"", "table(\"/db/person\")");
            assertThat(rows(source.table("/db/person"))).hasSize(count).containsOnly(ANN_AS_ROW);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"<order id='7'>%s</order>", "<order><OrderNo>7</OrderNo><items>%s</items></order>"})
    void aSingleOrderIsNotReadAsItsLines(String order) throws IOException {
        XmlSource source = xml(order.formatted("<item sku='a' n='1'/>".repeat(20)));
        assertRefused(source, "could be any of", "\"/order\" (1 row");
        assertThat(rows(source.table("/order"))).singleElement().asString().contains(":7,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<catalog id='7'>%s</catalog>", "<export><batchId>7</batchId>%s</export>"})
    void theIdOfAFileDoesNotMakeItARecord(String file) throws IOException {
        assertThat(rows(xml(file.formatted("<item sku='a' n='1'/>".repeat(20)))))
                .hasSize(20);
    }

    @Test
    void oneNamespaceGivesOneColumnWhateverItsPrefix() throws IOException {
        assertThat(rows(xml("<all xmlns:a='urn:n' xmlns:b='urn:n'><a:row><a:id>1</a:id></a:row>"
                        + "<row xmlns='urn:n'><id>2</id></row><b:row><b:id>3</b:id></b:row></all>")))
                .containsExactly("{'id':1}", "{'id':2}", "{'id':3}");
    }

    @Test
    void aLateNamesakeDoesNotTakeOverAColumn() throws IOException {
        String late =
                "<row><id>1</id></row>".repeat(11_000) + "<row><by><a:n>x</a:n></by><a:id>2</a:id><id>3</id></row>";
        assertThat(rows(xml("<all xmlns:a='urn:a'>" + late + "</all>"))).endsWith("{'id':3,'by':{'n':'x'},'a:id':2}");
    }

    @Test
    void aNameThatTwoNamespacesShareKeepsItsPrefix() throws IOException {
        String document = "<all xmlns='urn:own' xmlns:a='urn:a' xmlns:b='urn:b'>%s</all>";
        XmlSource source = xml(document.formatted("<row><a:id>1</a:id><b:title>x</b:title><a:n>5</a:n></row>"
                + "<row b:id='2'><title>y</title><a:n>6</a:n><by><a:who>p</a:who><b:who>q</b:who></by></row>"));
        assertThat(rows(source))
                .containsExactly(
                        "{'a:id':1,'b:title':'x','n':5,'b:id':null,'title':null,'by':null}",
                        "{'a:id':null,'b:title':null,'n':6,'b:id':2,'title':'y','by':{'a:who':'p','b:who':'q'}}");
        assertThat(source.tables().get(0).columns())
                .containsExactlyInAnyOrder("a:id", "b:id", "b:title", "title", "n", "by");

        String late = "<row><a:id>1</a:id></row>".repeat(11_000) + "<row><id>2</id><a:id>3</a:id><b:id>4</b:id></row>";
        assertThat(rows(xml(document.formatted(late)))).endsWith("{'id':3,'id_2':2,'b:id':4}");
        late = "<row><id>1</id></row>".repeat(11_000) + "<row><a:id>2</a:id></row>";
        assertThat(rows(xml(document.formatted(late)))).endsWith("{'id':null,'a:id':2}");
    }

    @Test
    void aRecordThatOutweighsItsListComesFirst() throws IOException {
        XmlSource source = xml("<person>" + ANN + "<town>Ely</town><phone n='1'/><phone n='2'/></person>");
        assertRefused(source, "table(\"/person\")");
        assertThat(rows(source.table("/person")))
                .containsExactly("{'name':'Ann','age':25,'town':'Ely','phone':[{'n':'1'},{'n':'2'}]}");
    }

    @Test
    void rowsAreFoundAfterALongDescription() throws IOException {
        XmlSource source = xml(
                "<map>" + "<style n='1'/>".repeat(21_000) + ("<person>" + ANN + "</person>").repeat(11_000) + "</map>");
        assertThat(report(source).rowsWritten()).isEqualTo(11_000);
    }

    @Test
    void pointsOfTwoKindsCompete() throws IOException {
        Path file = Files.writeString(
                folder.resolve("in.gpx"),
                "<gpx><wpt lat='1'/><trk><trkseg><trkpt lat='2'/></trkseg><trkseg><trkpt lat='3'/></trkseg></trk></gpx>");
        assertRefused(Sources.path(file), "table(\"trkpt\")", "\"wpt\"");
        assertThat(rows(Sources.path(file).table("trkpt"))).containsExactly("{'lat':2}", "{'lat':3}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"in.rss", "in.atom", "in.kml"})
    void theseExtensionsAreXml(String name) throws IOException {
        assertThat(rows(Sources.path(Files.writeString(folder.resolve(name), "<a><b>" + ANN + "</b></a>"))))
                .containsExactly(ANN_AS_ROW);
    }

    private XmlSource xml(String text) throws IOException {
        return Sources.xml(Files.writeString(folder.resolve("in.xml"), text));
    }

    @Test
    void aNamedFieldMayHaveItsValueInAnAttribute() throws IOException {
        XmlSource source = xml(
                "<all><row><field name='a' value='1'/><field name='b' value='x'/></row><row><field name='a' value='2'/></row></all>");
        assertThat(rows(source)).containsExactly("{'a':1,'b':'x'}", "{'a':2,'b':null}");
        assertThat(source.tables().get(0).columns()).containsExactly("a", "b");
        assertThat(rows(xml("<all><row><field name='a' value='FR'>France</field></row></all>")))
                .containsExactly("{'a_value':'FR','a':'France'}");
    }
}
