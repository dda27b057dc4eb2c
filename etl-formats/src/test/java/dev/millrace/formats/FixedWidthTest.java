package dev.millrace.formats;

import static dev.millrace.formats.Reads.assertFails;
import static dev.millrace.formats.Reads.report;
import static dev.millrace.formats.Reads.table;
import static dev.millrace.formats.Reads.types;
import static dev.millrace.formats.Reads.write;
import static dev.millrace.formats.testing.Reading.lines;
import static dev.millrace.formats.testing.Reading.rejects;
import static dev.millrace.formats.testing.Reading.withoutBadRows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Column;
import dev.millrace.Pipeline;
import dev.millrace.Record;
import dev.millrace.Schema;
import dev.millrace.Type;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FixedWidthTest {
    private static final String ADA = "  1Ada     12.50";
    private static final String BOB = "  2Bob      7.25";

    @TempDir
    Path folder;

    private FixedWidthSource people(String text) throws IOException {
        return people(text, UTF_8);
    }

    private FixedWidthSource people(String text, Charset charset) throws IOException {
        return Sources.fixedWidth(write(folder, "people", text.getBytes(charset)))
                .charset(charset)
                .field("id", 1, 3)
                .field("name", 4, 10)
                .field("due", 11, 16);
    }

    @Test
    void fieldsAreTypedAsCsvCellsAre() throws IOException {
        FixedWidthSource source = Sources.fixedWidth(
                        write(folder, "a.dat", "007 2024-03-01  12true \n010 2024-03-02  NAfalse\n"))
                .field("code", 1, 3)
                .field("day", 5, 14)
                .field("year", 5, 8)
                .field("n", 15, 18)
                .field("ok", 19, 23);
        assertThat(table(source))
                .containsExactly("code|day|year|n|ok", "007|2024-03-01|2024|12|true", "010|2024-03-02|2024|·|false");
        assertThat(types(source)).isEqualTo("TEXT|DATE|INTEGER|INTEGER|BOOLEAN");
        assertThat(table(source.type("code", Type.INTEGER)).get(1)).startsWith("7|");
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8, Zoë😀",
        "UTF-16, Zoë😀",
        "windows-1252, Zoë!",
        "IBM037, Zoë!",
        "IBM1047, Zoë!",
        "Shift_JIS, 山田太郎",
        "x-IBM939, 山田太郎"
    })
    void positionsCountCharactersWithAnyLineEndOrNone(String charsetName, String name) throws IOException {
        Charset charset = Charset.forName(charsetName);
        boolean ebcdic = charsetName.contains("IBM");
        for (String end : List.of("\n", "\r\n", "", ebcdic ? "\u0085" : "\r")) {
            String text = IntStream.rangeClosed(1, 3000)
                    .mapToObj(id -> String.format(Locale.ROOT, "%3d%s     1.25%s", id % 1000, name, end))
                    .collect(Collectors.joining());
            List<Record> records = Pipeline.from(people(text, charset)).toList();
            assertThat(records)
                    .hasSize(3000)
                    .allMatch(row -> name.equals(row.getString("name"))
                            && row.getLong("id") == row.origin().line() % 1000
                            && row.getDecimal("due").doubleValue() == 1.25);
        }
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, 6", "Shift_JIS, 4", "x-IBM939, 6"})
    void positionsMayCountBytes(String charsetName, int bytes) throws IOException {
        Charset charset = Charset.forName(charsetName);
        for (String end : List.of("\n", "")) {
            FixedWidthSource source = people("  1山田" + " ".repeat(7 - bytes) + " 12.50" + end + BOB + end, charset);
            assertFails(source, "countBytes()");
            assertThat(table(source.countBytes())).containsExactly("id|name|due", "1|山田|12.50", "2|Bob|7.25");
        }
    }

    @Test
    void aFieldThatCutsACharacterIsABadRow() throws IOException {
        assertFails(people("  1Ada   ë12.50\n" + BOB).countBytes(), "line 1", "not whole characters");
    }

    @ParameterizedTest
    @ValueSource(strings = {"  3Cy      1.00", "  3Cy        1.00", "  3Cy       1.00 ", "  3Cy", "  3Cy       1.0"})
    void aRecordOfAnotherLengthIsABadRow(String odd) throws IOException {
        for (int at = 0; at < 3; at++) {
            List<String> records = new ArrayList<>(List.of(ADA, BOB));
            records.add(at, odd);
            FixedWidthSource source = people(String.join("\n", records));
            assertFails(source, "line " + (at + 1), "may have shifted");
            assertThat(rejects(source)).hasSize(1);
            assertThat(table(withoutBadRows(source))).containsExactly("id|name|due", "1|Ada|12.50", "2|Bob|7.25");
        }
    }

    @Test
    void aFileMayBeTrimmedOrPaddedThroughout() throws IOException {
        assertThat(table(people(ADA + "\n  2Bob\n  3\n")))
                .containsExactly("id|name|due", "1|Ada|12.50", "2|Bob|·", "3|·|·");
        assertThat(table(people(ADA + "    \n\n" + BOB + "    \n\u001A"))).hasSize(3);
        assertFails(people("  1Ada\n  2Bob\n  3Cy      1.0\n"), "line 3", "allowShortRecords()");
        assertThat(table(people(ADA + "\n" + BOB + "\n  3Cy\n").allowShortRecords()))
                .endsWith("3|Cy|·");
    }

    @Test
    void textPastTheLastFieldNeedsARecordLength() throws IOException {
        for (String end : List.of("\n", "")) {
            FixedWidthSource source = people(ADA + "xyz" + end + BOB + "xyz" + end);
            assertFails(source, "recordLength(");
            assertThat(table(source.recordLength(19))).containsExactly("id|name|due", "1|Ada|12.50", "2|Bob|7.25");
        }
    }

    @Test
    void withNoLineEndsAWrongLengthEndsTheRun() throws IOException {
        assertThat(lines(people(ADA + BOB + "\r\n"))).containsExactly(1L, 2L);
        FixedWidthSource cut = people(ADA + BOB + "  3Cy");
        assertThatThrownBy(() -> rejects(cut)).hasMessageContainingAll("line 3", "cut off");
        assertFails(cut.skipFooter(1), "cut off");
        assertFails(people(ADA + BOB.substring(1) + "\n"), "line 2", "cut off");
        assertFails(people(ADA + "  2Zoë      7.25", ISO_8859_1).charset(UTF_8), "line 2", "charset(");
    }

    @Test
    void binaryDataBetweenTheFieldsIsNoLineEnd() throws IOException {
        FixedWidthSource source =
                people(ADA + "\r\n" + BOB + "\n\0").recordLength(18).noLineEnds();
        assertThat(table(source)).containsExactly("id|name|due", "1|Ada|12.50", "2|Bob|7.25");
    }

    @Test
    void onlyTheFieldsOwnNamesAreTakenForAHeader() throws IOException {
        String rows = ADA + "\n" + BOB + "\n";
        assertThat(lines(people("ID Name   Due\n" + rows))).containsExactly(2L, 3L);
        FixedWidthSource other = people("No Person Amount\n" + rows);
        assertFails(other, "line 1", "headerRows(1)", "headerRows(0)");
        assertThat(lines(other.headerRows(1))).containsExactly(2L, 3L);
        assertThat(lines(other.headerRows(0))).containsExactly(1L, 2L, 3L);
    }

    @Test
    void headersAndTrailersArePassedOverWhenSaid() throws IOException {
        for (String end : List.of("\n", "")) {
            FixedWidthSource source = people(String.join(end, "HDR20240301     ", ADA, BOB, "TRL2            ", ""))
                    .skipRows(1)
                    .skipFooter(1);
            assertThat(lines(source)).containsExactly(2L, 3L);
            assertThat(report(source).notes()).hasSize(2);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "HDR20240301|TRL2",
                "H0120240301|T02",
                "*S*|EOF",
                "000240301|9990000002",
                "BOFMarch|END        19.75"
            })
    void aHeaderOrTrailerAsLongAsTheRecordsIsABadRow(String header, String trailer) throws IOException {
        for (String end : List.of("\n", "")) {
            FixedWidthSource source =
                    people(String.join(end, "%-16s".formatted(header), ADA, BOB, "%-16s".formatted(trailer), ""));
            assertFails(source, "line 1", "headerRows(1)");
            assertThat(lines(source.headerRows(1).skipFooter(1))).containsExactly(2L, 3L);
            assertFails(source.skipRows(1), "line 4", "skipFooter(1)");
            assertThat(lines(source.skipRows(0).skipFooter(0))).hasSize(4);
        }
    }

    @Test
    void aHeaderAndATrailerAloneAreATableWithNoRows() throws IOException {
        assertThat(table(people("HDR20240301\nTRL0\n").skipRows(1).skipFooter(1)))
                .containsExactly("id|name|due");
        assertFails(people("").skipRows(1), "is empty");
    }

    @Test
    void mistakesInTheLayoutAreNamed() throws IOException {
        FixedWidthSource source = people(ADA);
        assertFails(Sources.fixedWidth(folder.resolve("people")), "field(name, first, last)");
        assertFails(source.recordLength(10), "position 16");
        assertFails(source.type("dues", Type.TEXT), "dues", "due");
        assertFails(source.schema(Schema.of(Column.of("town", Type.TEXT))), "town");
        assertFails(people(ADA, UTF_16).countBytes(), "cannot apply");
        assertThatThrownBy(() -> source.field("x", 0, 5)).hasMessageContaining("counted from 1");
        assertThatThrownBy(() -> source.field("id", 1, 5)).hasMessageContaining("repeats");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "00001Ada       20240301X\n00002Bob       20240302Y\n00003Cy        20240303Z\n",
                "00001Ada Byron 1250\n00002Bob       0725\n00003Cy        0100\n",
                "A01ADALONDON\nA02BOBLEEDSX\nB17CYXDOVERX\nTRAILER\n",
                "00001Byron, Ada     X\n00002Li, Bob        Y\n00003Young, Cy      Z\n",
                "Ada         \nBob       12\nCy         7\n",
                "ADAXLONDONGB\nBOBXLEEDSXGB\nCYXXDOVERXGB\n",
                "Ada     London\nBob     Leeds\nCy      Dover\n",
                "00001Ada       00002Bob       00003Cy        "
            })
    void plainPathNeverLosesTheFirstRecord(String text) throws IOException {
        PathSource source = Sources.path(write(folder, "extract.txt", text));
        assertFails(source, "line 1", "Sources.fixedWidth(", "headerRows(1)");
    }

    @Test
    void plainPathStillReadsAlignedColumnsUnderTheirNames() throws IOException {
        assertThat(table(Sources.path(write(folder, "a.txt", "name   n\nAda   12\nBob    7\n"))))
                .containsExactly("name|n", "Ada|12", "Bob|7");
        assertThat(table(Sources.path(write(folder, "b.txt", "name  town\nAda   Ely\nBob   Diss\n"))
                        .headerRows(1)))
                .hasSize(3);
    }
}
