package dev.millrace.formats;

import static dev.millrace.formats.Reads.assertFails;
import static dev.millrace.formats.Reads.csv;
import static dev.millrace.formats.Reads.report;
import static dev.millrace.formats.Reads.table;
import static dev.millrace.formats.Reads.types;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Column;
import dev.millrace.Pipeline;
import dev.millrace.Schema;
import dev.millrace.Type;
import java.util.List;
import org.junit.jupiter.api.Test;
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
        assertFails(csv("a,b\n\nx,1,2\ny,3,4\n"), "line 3", "3 fields");
    }

    @Test
    void detailsAsWideAsTheTableAreNamed() {
        String text = "Report,Stock\nMade,2024-05-06\n\nitem,kg\nrye,1\noat,2\n";

        assertFails(csv(text), "line 4", "skipRows(3)");
        assertThat(table(csv(text).skipRows(3))).containsExactly("item|kg", "rye|1", "oat|2");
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

    @ParameterizedTest
    @ValueSource(strings = {",kg,EUR\n", ",(kg),\n", "text,integer,money\n", "Artikel,Gewicht,Preis\n"})
    void unitsAndSecondHeadersAreNamed(String row) {
        assertFails(csv(HEADER + row + DATA), "line 2", "skipRowsAfterHeader(1)");
        assertThat(table(csv(HEADER + row + DATA).skipRowsAfterHeader(1))).containsExactly(CLEAN);
        assertThat(table(csv(HEADER + row + DATA).skipRowsAfterHeader(0))).hasSize(5);
    }

    @Test
    void groupNamesAboveTheHeaderAreNamed() {
        assertFails(csv("What,,How much\n" + HEADER + DATA), "line 2", "skipRows(1)");
        assertThat(table(csv("What,,How much\n" + HEADER + DATA).skipRows(1))).containsExactly(CLEAN);
    }

    @Test
    void aFirstRowWithAnOddValueIsData() {
        assertThat(table(csv("name,town,,\nAl,Leeds,-,-\nDi,York,,\n"))).hasSize(3);
        assertThat(table(csv(HEADER + "fig,12.5O,soon\n" + DATA))).hasSize(5);
        assertThat(table(csv(HEADER + "fig,unknown,TBD\n" + DATA))).hasSize(5);
        assertThat(table(csv(HEADER + "fig,NA,n/a\n" + DATA))).contains("fig|·|·");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Total,7,65\n",
                "\nGrand total:,,99\n,,\n",
                ",7,65\n",
                "Total for May,7,65\n",
                "Source: our own count,,\n"
            })
    void totalsAndNotesAreNamed(String row) {
        assertFails(csv(HEADER + DATA + row), "the last row", "skipFooter(1)");
        assertThat(table(csv(HEADER + DATA + row).skipFooter(1))).containsExactly(CLEAN);
        assertThat(table(csv(HEADER + DATA + row).skipFooter(0))).hasSize(5);
    }

    @Test
    void totalsAboveOtherFooterRowsAreNamedToo() {
        String text = HEADER + DATA + "Total,7,65\nEnd of report\n";

        assertFails(csv(text), "line 5", "skipFooter(2)");
        assertFails(csv(text).skipFooter(1), "line 5", "skipFooter(2)");
        assertThat(table(csv(text).skipFooter(2))).containsExactly(CLEAN);
    }

    @Test
    void oneWordAboveNumbersIsAHeaderIfItNamesThemAndIsOtherwiseReported() {
        assertFails(csv("Details,Values\nitem,net amount\nrye,1\noat,2\n"), "line 2", "skipRows(1)");
        assertThat(report(csv("item,kg\nfig,no value\nrye,1\noat,2\npea,3\n")).notes())
                .anyMatch(note -> note.contains("line 2") && note.contains("skipRowsAfterHeader(1)"));
    }

    @Test
    void totalsAreNamedUnderADeclaredSchemaToo() {
        assertFails(
                csv(HEADER + DATA + "Total,7,65\n").schema(Schema.of(Column.of("item", Type.TEXT))),
                "line 5",
                "skipFooter(1)");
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "k,v\nx,$1.00\ny,$2.00\nTotal,$3.00\n",
                "k,v\nx,0.1\ny,0.2\nTotal,0.3\n",
                "k,v\nx,5.5\ny,-5.5\nTotal,0\n",
                "k,n,share\nx,1,33\ny,2,66\nTotal,9,100\n",
                "k,note,rate\nx,a,1\ny,b,2\nTotal,,1.5\n",
                "k,n\nx,1\ny,2\nGrand total,9\n"
            })
    void totalsOfMoneyOrOfRoundedFiguresAreNamed(String text) {
        assertFails(csv(text), "line 4", "skipFooter(1)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Subtotal,7,65\n", "Total,7,65\n", "Grain Total,7,65\n", "Total for grain,7,65\n"})
    void subtotalsBetweenTheRowsAreNamed(String row) {
        String text = HEADER + DATA + row + DATA;
        assertFails(csv(text), "line 5", "skipFooter(0)", "filter(...)");
        assertFails(csv(text + row), "line 5", "skipFooter(0)");
        assertThat(table(csv(text).skipFooter(0))).hasSize(8);
    }

    @Test
    void theSubtotalOfTwoRowsShowsByItsEmptyCells() {
        assertFails(csv("area,shop,n\nN,x,1\nN,y,2\nN Total,,3\nS,z,3\n"), "line 4", "skipFooter(0)");
    }

    @Test
    void aSubtotalIsFoundAnywhere() {
        String group = DATA.repeat(5_000);
        for (String label :
                List.of("Subtotal", "  TOTAL:", "2024 Total", "Sum of grain", "SUM", "Oat sum", "Итого", "合计")) {
            assertFails(csv(HEADER + group + '"' + label + "\",35000,325000\n" + DATA), "line 15002", "skipFooter(0)");
        }
        String text = HEADER + "Total Recall,1,1\n" + group + "Subtotal,35001,325001\n" + DATA;
        assertFails(csv(text), "line 15003", "skipFooter(0)");
        assertFails(csv(text).schema(Schema.of(Column.of("item", Type.TEXT))), "line 15003");
        assertFails(csv(text + "Total,35008,325066\n").skipFooter(1), "line 15003");
    }

    @Test
    void aRepeatedHeaderIsFoundAmongRowsThatStartWithFigures() {
        assertThat(table(csv("id,town\n1,York\nid,town\n2,Hull\n"))).containsExactly("id|town", "1|York", "2|Hull");
        assertThat(table(csv("2024,town\n1,York\n2024,town\n2,Hull\n").skipRows(0)))
                .containsExactly("2024|town", "1|York", "2|Hull");
    }

    @Test
    void aLoneSubtotalFarDownIsFound() {
        String text = "k,n\n" + "x,1\n".repeat(110_000) + "North Total,110000\n" + "y,2\ny,2\ny,2\n";

        assertFails(csv("k,label,n\n" + "7,x,1\n".repeat(110_000) + ",Subtotal,110000\n8,y,2\n"), "line 110002");
        assertFails(csv(text), "line 110002", "skipFooter(0)");
        assertFails(csv(text + "Grand Total,110006\n").skipFooter(1), "line 110002", "skipFooter(0)");
    }

    @Test
    void aRowThatOnlySpeaksOfATotalCountsTowardsTheRealOne() {
        String films = "film,n\nHeat,10\nTotal Recall,50\nBig,20\nUp,30\n";

        assertThat(table(csv(films))).hasSize(5);
        assertFails(csv(films + "Total,110\n"), "line 6", "skipFooter(1)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"First name,Town,Postal address\n", "string,text,VARCHAR(80)\n", "(required),,(optional)\n"})
    void aSecondHeaderAboveTextIsNamed(String row) {
        String text = "first_name,town,addr\n" + row + "Al,Leeds,High St\nDi,York,Low St\n";

        assertFails(csv(text), "line 2", "skipRowsAfterHeader(1)");
        assertThat(table(csv(text).skipRowsAfterHeader(1))).hasSize(3).contains("Al|Leeds|High St");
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
}
