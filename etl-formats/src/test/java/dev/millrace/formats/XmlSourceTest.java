package dev.millrace.formats;

import static dev.millrace.formats.testing.Reading.assertRefused;
import static dev.millrace.formats.testing.Reading.lines;
import static dev.millrace.formats.testing.Reading.report;
import static dev.millrace.formats.testing.Reading.rows;
import static dev.millrace.formats.testing.Reading.types;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.formats.internal.input.HeapShare;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XmlSourceTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<a><b><n>1</n></b><b><n>2</n></b></a>",
                "<a><b n='1'/><b n=' 2 '/></a>",
                "<a><n>1</n><n>2</n></a>",
                "<a><b><n>\n  1\n</n></b><!-- x --><?pi?><b><n><![CDATA[2]]></n></b></a>",
                "<s:a xmlns:s='urn:s' xmlns='urn:d'><s:b><n>1</n></s:b><s:b><d:n xmlns:d='urn:d'>2</d:n></s:b></s:a>",
                "<rss v='2'><channel><title>t</title><image><url/></image><item n='1'/><item n='2'/></channel></rss>",
                "<response><row><row n='1'/><row n='2'/></row></response>",
                "<!DOCTYPE a [<!ENTITY two '2'>]><a><b n='1'/><b><n>&two;</n></b></a>"
            })
    void everyLayoutGivesTheSameRows(String text) throws IOException {
        assertThat(rows(xml(text))).containsExactly("{'n':1}", "{'n':2}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"%s", "<a>%s</a>", "<a><b>%s</b></a>", "<export><made>today</made><cars>%s</cars></export>"})
    void aSingleRowIsFound(String around) throws IOException {
        assertThat(rows(xml(around.formatted("<car><n>1</n><tag>x</tag><tag>y</tag></car>"))))
                .containsExactly("{'n':1,'tag':['x','y']}");
    }

    @Test
    void whatRepeatsInsideASingleRowIsNotTakenForTheRows() throws IOException {
        String order = "<order><id>7</id><line n='1'/><line n='2'/></order>";
        assertThat(rows(xml("<orders>" + order + "</orders>")))
                .containsExactly("{'id':7,'line':[{'n':'1'},{'n':'2'}]}");
        assertRefused(xml(order), "\"/order/line\" (2 rows of n), \"/order\"", "rowsAt");
    }

    @Test
    void twoKindsOfRowAreNotGuessedHoweverLateTheSecondComes() throws IOException {
        XmlSource source = xml("<db>" + "<car n='1'/>".repeat(30_000) + "<vans><van n='2'/><van n='3'/></vans></db>");
        assertRefused(source, "in.xml", "/db/car", "/db/vans/van", "rowsAt");
        for (String path : List.of("/db/vans/van", "van", "//vans/van", "/db/*/x:van")) {
            assertThat(rows(source.rowsAt(path))).containsExactly("{'n':2}", "{'n':3}");
        }
        assertRefused(source.rowsAt("/db/cars"), "finds no rows", "/db/car");
    }

    @Test
    void whatSurroundsTheRowsIsReported() throws IOException {
        assertThat(report(xml("<a day='1'><b n='1'/><b n='2'/><total>2</total></a>"))
                        .notes())
                .singleElement()
                .asString()
                .contains("/a/total", "/a/@*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "<cars count='0'/>", "<export><cars>\n</cars></export>"})
    void noRowsAreAnErrorUnlessAllowed(String text) throws IOException {
        assertRefused(xml(text), "allowEmpty");
        assertThat(rows(xml(text).allowEmpty())).isEmpty();
    }

    @Test
    void nothingInARowIsLost() throws IOException {
        assertThat(rows(xml("""
                <rows><row id='1'>
                  <price currency='EUR'>5</price>
                  <size><w>2</w><h>3</h><h>4</h></size>
                  <note>very <b>good</b> car</note>
                  <id>A</id><Unit_x0020_cost>9</Unit_x0020_cost>
                </row></rows>""")))
                .containsExactly(
                        "{'id':['1','A'],'price':{'currency':'EUR','value':'5'},'size':{'w':'2','h':['3','4']},"
                                + "'note':{'b':'good','value':'very good car'},'Unit cost':9}");
        assertThat(rows(xml("<a><b k='x'>1</b><b k='y'>2</b></a>")))
                .containsExactly("{'k':'x','b':1}", "{'k':'y','b':2}");
    }

    @Test
    void nilIsNullAndEmptyIsEmptyTextAndMarkedSpaceIsKept() throws IOException {
        XmlSource source = xml("""
                <a xmlns:i='http://www.w3.org/2001/XMLSchema-instance'>
                <b><s i:nil='true'/><n/></b>
                <b><s/><n i:type='int'>2</n></b>
                <b><s xml:space='preserve'> x </s></b>
                <b><s> <![CDATA[ <y> ]]>&amp; </s></b></a>""");
        assertThat(rows(source))
                .containsExactly(
                        "{'s':null,'n':null}", "{'s':'','n':2}", "{'s':' x ','n':null}", "{'s':' <y> &','n':null}");
        assertThat(types(source)).containsExactly("s TEXT", "n INTEGER");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void aRowsLineIsThatOfItsStartTag(String end) throws IOException {
        assertThat(lines(xml("<a>" + (end + "<b" + end + "k='é'><n>1</n></b>").repeat(20_000) + "</a>")))
                .isEqualTo(LongStream.rangeClosed(1, 20_000)
                        .map(n -> 2 * n)
                        .boxed()
                        .toList());
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.CsvSource({
        "ISO-8859-1,ISO-8859-1",
        "windows-1252,windows-1252",
        "UTF-16,UTF-16",
        "UTF-8,UTF-16",
        "utf-16,UTF-8"
    })
    void theMarkOrElseTheDeclarationGivesTheEncoding(String declared, String actual) throws IOException {
        Path file = Files.writeString(
                folder.resolve("in.xml"),
                "<?xml version='1.0' encoding='" + declared + "'?><a><b n='Größe'/></a>",
                Charset.forName(actual));
        assertThat(rows(Sources.path(file))).containsExactly("{'n':'Größe'}");
    }

    @Test
    void aLongCommentMayComeFirst() throws IOException {
        assertThat(rows(xml("<!--" + "licence ".repeat(2000) + "--><a><b n='x'/></a>")))
                .containsExactly("{'n':'x'}");
    }

    @Test
    void anUndeclaredEncodingMustBeNamed() throws IOException {
        Path file = Files.writeString(folder.resolve("in.xml"), "<a>\n<b n='Größe'/></a>", StandardCharsets.ISO_8859_1);
        assertRefused(Sources.path(file), "in.xml, line 2", "charset(");
        assertThat(rows(Sources.path(file).charset(StandardCharsets.ISO_8859_1)))
                .containsExactly("{'n':'Größe'}");
    }

    @Test
    void brokenDocumentsNameTheLine() throws IOException {
        assertRefused(xml("<a><b n='1'/>\n<b><n>2"), "in.xml, line 2", "cut off");
        assertRefused(xml("<a><b n='1'/>\n\n<b><n>A & B</n></b></a>"), "in.xml, line 3", "not well-formed");
        assertRefused(xml("<a><b n='1'/></a>\n<a/>"), "in.xml, line 2", "roots");
    }

    @Test
    void nothingOutsideTheDocumentIsRead() throws IOException {
        String text = Files.writeString(folder.resolve("outside.txt"), "outside")
                .toUri()
                .toString();
        String dtd = Files.writeString(folder.resolve("outside.dtd"), "<!ATTLIST b leaked CDATA 'outside'>")
                .toUri()
                .toString();
        assertRefused(
                xml("<!DOCTYPE a [<!ENTITY e SYSTEM '" + text + "'>]><a><b><n>&e;</n></b></a>"), "external entity");
        assertRefused(xml("<!DOCTYPE a [<!ENTITY % e SYSTEM '" + dtd + "'>%e;]><a><b n='1'/></a>"), "external entity");
        assertThat(rows(xml("<!DOCTYPE a SYSTEM '" + dtd + "'><a><b n='1'/></a>")))
                .containsExactly("{'n':1}");
    }

    @Test
    void entityExpansionIsLimitedButEscapesAreNot() throws IOException {
        String nested = IntStream.range(1, 10)
                .mapToObj(n -> "<!ENTITY e" + n + " '" + ("&e" + (n - 1) + ";").repeat(10) + "'>")
                .collect(Collectors.joining());
        assertRefused(xml("<!DOCTYPE a [<!ENTITY e0 'x'>" + nested + "]><a><b>&e9;</b></a>"), "withEntityExpansions");
        assertRefused(
                xml("<!DOCTYPE a [<!ENTITY e '" + "x".repeat(100_000) + "'>]><a>" + "<b>&e;</b>".repeat(100) + "</a>")
                        .limits(Limits.defaults().withExpansionRatio(2)),
                "withExpansionRatio");
        assertThat(rows(xml("<a>" + "<b>&amp;&#65;</b>".repeat(50) + "</a>")
                        .limits(Limits.defaults().withEntityExpansions(10))))
                .hasSize(50);
    }

    @Test
    void limitsAreEnforced() throws IOException {
        Limits limits = Limits.defaults();
        assertRefused(
                xml("<!DOCTYPE a [<!ENTITY e '" + "x".repeat(HeapShare.CHARACTERS / 7) + "'>]><a/>"), "DTD", "-Xmx");
        assertRefused(xml("<rows><row><c><x/><y/><z/></c></row></rows>").limits(limits.withColumns(2)), "withColumns");
        assertRefused(xml("<a>".repeat(100_000)), "withNestingDepth");
        assertRefused(
                xml("<a><b>" + "x".repeat(9000) + "</b></a>").limits(limits.withFieldBytes(100)), "withFieldBytes");
        assertRefused(
                xml("<a><b n='" + "x".repeat(90_000) + "'/></a>").limits(limits.withFieldBytes(100)), "withFieldBytes");
        assertRefused(xml("<a><b>" + "x".repeat(9000) + "</b></a>").limits(limits.withRowBytes(100)), "withRowBytes");
        assertRefused(xml("<a><b x='1' y='2' z='3'/></a>").limits(limits.withColumns(2)), "withColumns");
    }

    private XmlSource xml(String text) throws IOException {
        return Sources.xml(Files.writeString(folder.resolve("in.xml"), text));
    }
}
