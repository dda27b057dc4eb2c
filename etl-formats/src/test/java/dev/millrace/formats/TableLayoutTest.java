package dev.millrace.formats;

import static dev.millrace.formats.Reads.assertFails;
import static dev.millrace.formats.Reads.csv;
import static dev.millrace.formats.Reads.report;
import static dev.millrace.formats.Reads.table;
import static dev.millrace.formats.Reads.types;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.millrace.Column;
import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.Record;
import dev.millrace.Schema;
import dev.millrace.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Titles, headers, units and footers. */
class TableLayoutTest {
    private static final String HEADER = "item,kg,price\n";
    private static final String DATA = "rye,1,10\noat,2,25\npea,4,30\n";
    private static final String[] CLEAN = {"item|kg|price", "rye|1|10", "oat|2|25", "pea|4|30"};

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Stock\n",
                "Stock,,\n,,\n",
                ",Stock,\n",
                "Stock, by item, in May, as counted\n\n",
                "Exported by,Al\nDate,2024-05-06\n\n",
                "Exported by,Al,\nRows,3,\n,,\n",
                "Exported by,Al\n",
                "# made nightly\n# do not edit\n",
                "\"Stock\nin May\"\n"
            })
    void whatStandsAboveTheHeaderIsPassedOverAndReported(String title) {
        assertThat(table(csv(title + HEADER + DATA))).containsExactly(CLEAN);
        assertThat(report(csv(title + HEADER + DATA)).notes()).anyMatch(note -> note.contains("above the header"));
    }

    @Test
    void titlesAreFoundAboveTextAndYears() {
        assertThat(table(csv("our staff\nfirst;last\nAl;Lee\n"))).containsExactly("first|last", "Al|Lee");
        assertThat(table(csv("Staff list\nfirst,last\nAl,Lee\n"))).containsExactly("first|last", "Al|Lee");
        assertThat(table(csv("Output\nland,2020,2021\nPeru,5,6\n"))).containsExactly("land|2020|2021", "Peru|5|6");
    }

    @Test
    void aShortHeaderIsNoTitle() {
        assertFails(csv("a,b\nx,y,z\np,q,r\n"), "line 2", "3 fields");
        assertFails(csv("a,b\n\nx,1,2\ny,3,4\n"), "line 3");
    }

    @Test
    void skipRowsPassesOverLinesWhateverTheyHold() {
        CsvSource source =
                csv("\"open\r\n" + "x\r".repeat(30_000) + HEADER + DATA).skipRows(30_001);

        assertThat(table(source)).containsExactly(CLEAN);
        assertThat(Pipeline.from(source).toList().get(0).origin().line()).isEqualTo(30_003);
    }

    @Test
    void blankAndRepeatedNamesAreMadeDistinct() {
        assertThat(table(csv(",a,a,a_2,A,,column_1\n0,p,q,r,s,t,u\n")).get(0))
                .isEqualTo("column_1_2|a|a_3|a_2|A|column_6|column_1");
    }

    @Test
    void aFileWithoutAHeaderDoesNotLoseItsFirstRow() {
        assertFails(csv(DATA), "line 1", "noHeader()");
        assertThat(table(csv(DATA).noHeader())).hasSize(4).startsWith("column_1|column_2|column_3", "rye|1|10");
        assertThat(table(csv(DATA).skipRows(0))).startsWith("rye|1|10", "oat|2|25");
        assertThat(table(csv("land,2020,2021\nPeru,1999,6\n"))).startsWith("land|2020|2021");
        assertFails(csv("Al,1990\nDi,1985\n"), "noHeader()");
        assertThat(table(csv("0,1,2\n7,8,9\n"))).containsExactly("0|1|2", "7|8|9");
    }

    @Test
    void aFirstRowWithAnOddValueIsData() {
        assertThat(table(csv("name,town,,\nAl,Leeds,-,-\nDi,York,,\n"))).hasSize(3);
        assertThat(table(csv(HEADER + "fig,12.5O,soon\n" + DATA))).hasSize(5);
        assertThat(table(csv(HEADER + "fig,unknown,TBD\n" + DATA))).hasSize(5);
        assertThat(table(csv(HEADER + "fig,NA,n/a\n" + DATA))).contains("fig|·|·");
    }

    @Test
    void lastRowsThatOnlyResembleTotalsAreData() {
        assertThat(table(csv(HEADER + DATA + "Total Recall,1,3\n"))).hasSize(5);
        assertThat(table(csv(HEADER + DATA + ",1,3\n"))).hasSize(5);
        assertThat(table(csv("k,n\na,1\n,2\nb,3\n,6\n"))).hasSize(5);
        assertThat(table(csv("sex,n\nf,1\nTotal,1\nf,2\nTotal,2\n"))).hasSize(5);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "firm,sales\nShell,10\nBP,25\nTotal,17\n",
                "firm,land,sales\nShell,NL,10\nBP,UK,25\nTotal,FR,17\n"
            })
    void aCompanyCalledTotalIsDataAndIsReported(String text) {
        assertThat(table(csv(text))).hasSize(4);
        assertThat(report(csv(text)).notes()).singleElement().asString().contains("line 4", "skipFooter(1)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "film,n\nHeat,1\nBig,2\nTotal Recall,3\n",
                "n\n1\n2\n3\n",
                "firm,n\nBP,1\nTotal,9\nEni,2\n",
                "firm,n\nBP,1\nTotal,9\nEni,2\nBP,1\nTotal,3\nEni,1\nBP,1\nTotal,2\n",
                "test,mg\nLead,0.002\nTin,0.001\nZinc,0.004\nTotal mercury,0.001\nIron,0.003\n",
                "item,n\nx,9\nTotal Care,1\nx,9\nTotal War,1\nx,9\nZero Sum,1\nx,1\ny,1\nz,1\nTotal Gym,3\nx,9\n",
                "item,size\nshirt,L\nshoe,42\nhat,7\n",
                "key,value\ncurrency,EUR\nmost,5\n",
                "id,code\n1,abc\n2,5\n",
                "who,tea,jam\nAl,Tea,Jam\nDi,Tea,no\nBo,no,Jam\n",
                "java,sql\nString,varchar\nchar,nchar\n"
            })
    void cleanTablesAreNotRefused(String text) {
        assertThat(table(csv(text))).isEqualTo(text.replace(',', '|').lines().toList());
    }

    @Test
    void aRepeatedHeaderIsFoundAmongRowsThatStartWithFigures() {
        assertThat(table(csv("id,town\n1,York\nid,town\n2,Hull\n"))).containsExactly("id|town", "1|York", "2|Hull");
        assertThat(table(csv("2024,town\n1,York\n2024,town\n2,Hull\n").skipRows(0)))
                .containsExactly("2024|town", "1|York", "2|Hull");
    }

    @Test
    void theNameOfOneColumnIsNoTitle() {
        assertFails(csv("Full name\nLee, Al\nWu, Di\nFox, Jo\n"), "line 2", "2 fields");
        assertFails(csv("Address\nHigh St, Leeds, UK\nLow St, York, UK\n"), "line 2", "3 fields");
        assertThat(table(csv("tags\na;b;c\nd;e;f\n"))).containsExactly("tags", "a;b;c", "d;e;f");
    }

    @Test
    void aWordAboveEvenRowsOfTextIsAmbiguous() {
        String text = "Staff\nname;city\nAl;Leeds\nDi;York\n";
        assertFails(csv(text), "line 1", "skipRows(1)", "delimiter(',')");
        assertThat(table(csv(text).skipRows(1))).containsExactly("name|city", "Al|Leeds", "Di|York");
        assertThat(table(csv(text).delimiter(','))).hasSize(4).startsWith("Staff");
    }

    @Test
    void aLongFooterDoesNotShapeTheTypes() {
        CsvSource source = csv(HEADER + DATA.repeat(5_000) + "see,the,notes\nand so on\n".repeat(6_000))
                .skipFooter(12_000);

        assertThat(types(source)).isEqualTo("TEXT|INTEGER|INTEGER");
        assertThat(table(source)).hasSize(15_001);
        assertThat(report(source).notes()).anyMatch(note -> note.contains("from line 15002"));
        assertThat(table(csv(HEADER + DATA).skipFooter(9))).hasSize(1);
    }

    @TestFactory
    Stream<DynamicTest> filesAsPeopleLayThemOut() throws IOException {
        return Arrays.stream(Files.readString(Path.of("src/test/resources/layouts.txt"))
                        .split("(?m)^== "))
                .skip(1)
                .map(text -> text.lines().toList())
                .map(lines -> DynamicTest.dynamicTest(
                        lines.get(0),
                        () -> check(List.of(lines.get(0).split(" => ", -1)), lines.subList(1, lines.size()))));
    }

    private static void check(List<String> expected, List<String> lines) {
        CsvSource source = csv(String.join("\n", lines).replaceAll("(?m)^\\+", "") + "\n");
        if (expected.contains("refused")) {
            EtlException refusal = catchThrowableOfType(EtlException.class, Pipeline.from(source)::toList);
            assertThat(refusal).extracting(EtlException::kind).isEqualTo(EtlException.Kind.BAD_INPUT);
            source = Advice.follow(source, refusal);
        }
        assertThat(table(source).get(0)).isEqualTo(expected.get(expected.size() - 1));
        assertThat(Pipeline.from(source).toList())
                .map(record -> (int) record.origin().line())
                .isEqualTo(IntStream.rangeClosed(1, lines.size())
                        .filter(line -> lines.get(line - 1).startsWith("+"))
                        .boxed()
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Total,7,65\n", "Total for May,7,65\n", "\nGrand total:,,65\n,,\n", "\nSource: our own count,,\n"
            })
    void totalsAndNotesAreReportedAndCanBeKept(String row) {
        CsvSource source = csv(HEADER + DATA + row);

        assertThat(table(source)).containsExactly(CLEAN);
        assertThat(report(source).notes()).anyMatch(note -> note.contains("passed over 1 row"));
        assertThat(table(source.skipFooter(1))).containsExactly(CLEAN);
        assertThat(table(source.skipFooter(0))).hasSize(5);
        assertThat(table(source.schema(Schema.of(Column.of("item", Type.TEXT)))))
                .hasSize(4);
    }

    @Test
    void theRowsOfAHeaderCanBeGiven() {
        CsvSource source = csv("Stock\n\n" + HEADER + "Artikel,Gewicht,Preis\n" + DATA);

        assertThat(table(source.headerRows(2))).hasSize(4).startsWith("item Artikel|kg Gewicht|price Preis");
        assertThat(table(source.skipRows(3))).hasSize(4).startsWith("Artikel|Gewicht|Preis");
        assertThat(table(source.skipRowsAfterHeader(0))).hasSize(5);
        assertThat(table(csv("Stock\n\nGrain,,\n" + HEADER + DATA).headerRows(2)))
                .hasSize(4)
                .startsWith("Grain item|Grain kg|Grain price");
        assertThat(table(csv(HEADER + ",kg,EUR\n" + DATA).skipRowsAfterHeader(1)))
                .containsExactly(CLEAN);
    }

    @Test
    void aRowInDoubtIsABadRow() {
        List<Record> rejects = new ArrayList<>();
        CsvSource source = csv(HEADER + DATA + "\nPulses,,\n" + DATA);

        assertFails(source, "line 6", "Pulses", "rejects(...)");
        assertThat(Pipeline.from(source).rejects(Reads.into(rejects), 1).toList())
                .hasSize(6);
        assertThat(rejects).map(record -> record.getLong("line")).containsExactly(6L);
        assertThat(table(source.skipFooter(0))).hasSize(8);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Subtotal,35000,325000\n" + DATA,
                "2024 Total,35000,325000\n" + DATA,
                "Итого,35000,325000\n" + DATA,
                "Yhteensä,35000,325000\n\nNet weights.\n",
                "# paused\n" + DATA,
                HEADER + DATA
            })
    void whatIsNoDataIsFoundFarDown(String rest) {
        CsvSource source = csv(HEADER + DATA.repeat(5_000) + rest);
        long rows = rest.endsWith(DATA) ? 15_003 : 15_000;

        assertThat(report(source).rowsWritten()).isEqualTo(rows);
        assertThat(report(source.schema(Schema.of(Column.of("kg", Type.INTEGER))))
                        .rowsWritten())
                .isEqualTo(rows);
        assertThat(report(source).notes()).anyMatch(note -> note.contains("line 15002"));
    }

    @Test
    void subtotalsFarDownAreFoundByTheTotalThatEndsThem() {
        String group = DATA.repeat(5_000) + "Välisumma,35000,325000\n";

        assertThat(report(csv(HEADER + group + group)).rowsWritten()).isEqualTo(30_000);
    }

    @Test
    void aSubtotalThatIsNoSumIsABadRow() {
        assertFails(csv(HEADER + DATA + "Subtotal,19,140\n" + DATA), "line 5", "Subtotal", "rejects(...)");
    }

    @Test
    void aMeanBelowManyRowsIsABadRow() {
        assertFails(csv(HEADER + DATA.repeat(30) + "Moyenne,2.33,21.67\n"), "line 92", "skipFooter(1)");
    }

    @Test
    void detailsBetweenTheNamesAndTheRowsAreRefusedTogether() {
        CsvSource source = csv("Title,Prices\nCode,D7\nScale,\nUnit,%\nPublished,2024-04-17\nNotes,\n"
                + "1989,5.2\n1990,7.0\n".repeat(30));
        EtlException refusal = catchThrowableOfType(EtlException.class, Pipeline.from(source)::toList);

        assertThat(Pipeline.from(Advice.follow(source, refusal)).toList()).hasSize(60);
    }

    @Test
    @Tag("slow")
    void aSecondTableIsFoundAMillionRowsDown() {
        assertFails(
                csv(HEADER + DATA.repeat(350_000) + "\nday,bags\n2024-03-01,5\n2024-03-02,6\n"),
                "2 tables",
                "1050000 rows");
    }

    @Test
    void aTotalAboveManyRowsIsFound() {
        assertThat(report(csv(HEADER + "Alle,35000,325000\n" + DATA.repeat(5_000)))
                        .rowsWritten())
                .isEqualTo(15_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\nday,bags,cost\n", "\nBags\nday,bags,cost\n", "day,kg,price\n"})
    void aSecondTableIsFoundFarDown(String header) {
        CsvSource source = csv(HEADER + DATA.repeat(10_000) + header + "2024-03-01,5,7\n2024-03-02,6,8\n");

        assertFails(source, "2 tables", "30000 rows", "table(\"table 1\")");
        assertFails(source.schema(Schema.of(Column.of("kg", Type.INTEGER))), "2 tables");
        assertThat(report(source.table("table 1")).rowsWritten()).isEqualTo(30_000);
        assertThat(table(source.table("table 2"))).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"item,kg\nfig,3\nnut,4\n", "item,kg,price,bin\nfig,3,20,A\nnut,4,15,\n"})
    void theRowsBelowAHeaderThatChangedAreBad(String rest) {
        for (int times : List.of(1, 5_000)) {
            CsvSource source = csv(HEADER + DATA.repeat(times) + rest);
            List<Record> rejects = new ArrayList<>();

            assertFails(source, "columns change on line " + (3 * times + 2), "2 tables", "table(\"table 1\")");
            assertThat(Pipeline.from(source).rejects(Reads.into(rejects), 3).toList())
                    .hasSize(3 * times);
            assertThat(rejects).hasSize(3);
            assertThat(table(source.table("table 2"))).hasSize(3);
        }
    }

    @Test
    void aMedianBelowManyRowsIsABadRow() {
        assertFails(csv(HEADER + DATA.repeat(1_000) + "Median,2,25\n"), "line 3002", "skipFooter(1)");
    }

    @Test
    void aCountryIsFoundAboveManyRegionsAndTheirTowns() {
        StringBuilder regions = new StringBuilder();
        int country = 0;
        for (int region = 1; region <= 20; region++) {
            int first = 311 + 37 * region, second = 502 + 13 * region * region;
            regions.append("\nregion %s,%s\nEly,%s\nRye,%s\n".formatted(region, first + second, first, second));
            country += first + second;
        }

        assertThat(table(csv("area,people\nLand," + country + "\n" + regions)))
                .hasSize(41)
                .noneMatch(row -> row.startsWith("Land") || row.startsWith("region"));
    }

    @Test
    void aTotalIsFoundDirectlyBelowTheRowsThatWereSkipped() {
        assertThat(table(csv("area,n\ntext,count\nLand,21358\nEly,4150\nRye,9071\nDeal,8137\n")
                        .skipRowsAfterHeader(1)))
                .containsExactly("area|n", "Ely|4150", "Rye|9071", "Deal|8137");
    }

    @Test
    void aTotalAtTheTopOfAReportCanBeKept() {
        CsvSource source = csv("Stock\n\n" + HEADER + "Total,7,65\n" + DATA);

        assertThat(table(source)).containsExactly(CLEAN);
        assertThat(table(source.skipFooter(0))).contains("Total|7|65");
    }

    @Test
    void aFlagAmongMixedValuesDoesNotMakeTheRowAboveItTheHeader() {
        CsvSource source = csv("value,meaning\n,nothing\nrye,a word\ntrue,a flag\n1.5,a fraction\n812,a count\n");

        assertThat(table(source.skipRowsAfterHeader(0))).hasSize(6).startsWith("value|meaning");
    }

    @Test
    void emptyRowsThatAreKeptSetNothingOff() {
        assertThat(table(csv("name,age\nAl,1\nDi,2\n,\nAlexander,\n").keepEmptyRows()))
                .containsExactly("name|age", "Al|1", "Di|2", "·|·", "Alexander|·");
    }

    @Test
    void theRowsOfRHaveNamesOfTheirOwn() {
        assertThat(table(csv("\"kg\";\"n\"\n\"rye\";5;1\n\"oat\";7;2\n")))
                .containsExactly("column_1|kg|n", "rye|5|1", "oat|7|2");
    }

    @Test
    void blankFieldsPastTheLastColumnAreIgnored() {
        assertThat(table(csv("a,b\nx,1,\"\n\"\ny,2,\"\"\n"))).containsExactly("a|b", "x|1", "y|2");
        assertFails(csv("a,b\nx,1\ny,2,\",\"\n"), "line 3", "3 fields");
    }
}
