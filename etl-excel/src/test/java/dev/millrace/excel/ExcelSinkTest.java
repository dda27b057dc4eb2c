package dev.millrace.excel;

import static dev.millrace.formats.testing.Reading.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Column;
import dev.millrace.Pipeline;
import dev.millrace.Record;
import dev.millrace.RecordIterator;
import dev.millrace.RunReport;
import dev.millrace.Schema;
import dev.millrace.Source;
import dev.millrace.Type;
import dev.millrace.formats.Sinks;
import dev.millrace.formats.Sources;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExcelSinkTest {
    @TempDir
    Path folder;

    record Sale(String note, long id, BigDecimal price, LocalDate day) {}

    @Test
    void formulasAndValuesThatExcelWouldChangeAreText() throws IOException {
        Path file = folder.resolve("out.xlsx");
        RunReport report = Pipeline.from(Source.of(List.of(
                        new Sale("=1+1", 123_456_789_012_345L, new BigDecimal("19.99"), LocalDate.of(2024, 2, 29)),
                        new Sale(
                                "x",
                                1_234_567_890_123_456L,
                                new BigDecimal("12345678901234.56"),
                                LocalDate.of(1899, 1, 1)))))
                .load(Sinks.path(file));
        assertThat(new String(Workbooks.unzip(file).get("xl/worksheets/sheet1.xml"), UTF_8))
                .contains("<t>=1+1</t>", "<v>123456789012345</v>", "<v>19.99</v>", "<v>45351</v>")
                .contains("<t>1234567890123456</t>", "<t>12345678901234.56</t>", "<t>1899-01-01</t>")
                .contains("<dimension ref=\"A1:D3\"/>")
                .doesNotContain("<f>");
        assertThat(report.count("cellsWrittenAsText")).isEqualTo(3);
        assertThat(rows(Sources.path(file)))
                .containsExactly(
                        "{'note':'=1+1','id':123456789012345,'price':19.99,'day':'2024-02-29'}",
                        "{'note':'x','id':1234567890123456,'price':12345678901234.56,'day':'1899-01-01'}");
    }

    record Note(String text, LocalTime time) {}

    @Test
    void rowsThatShowNothingAreReadBack() {
        Note nothing = new Note(null, null);
        List<Note> notes =
                List.of(nothing, new Note("a", LocalTime.NOON), new Note("", null), new Note(" ", null), nothing);
        Path file = folder.resolve("out.xlsx");

        Pipeline.from(Source.of(notes)).load(Sinks.path(file));
        assertThat(Pipeline.from(Sources.path(file)).toList(Note.class)).isEqualTo(notes);

        Pipeline.from(Source.of(List.of(nothing, nothing))).load(Sinks.path(file));
        assertThat(Pipeline.from(Sources.path(file)).toList(Note.class)).containsExactly(nothing, nothing);
    }

    @Test
    void aFractionOfASecondIsShown() throws IOException {
        Path file = folder.resolve("out.xlsx");

        Pipeline.from(Source.of(List.of(new Note("a", LocalTime.parse("23:59:59.999")))))
                .load(Sinks.path(file));

        assertThat(new String(Workbooks.unzip(file).get("xl/styles.xml"), UTF_8))
                .contains("hh:mm:ss.000");
    }

    @Test
    void textPastACellsLimitIsABadRow() {
        Pipeline texts = Pipeline.from(
                Source.of(List.of(Map.of("text", "x".repeat(32_767)), Map.of("text", "x".repeat(32_768)))));
        assertThatThrownBy(() -> texts.load(Sinks.path(folder.resolve("out.xlsx"))))
                .hasMessageContainingAll("line 2", "32768 characters");
        assertThatThrownBy(() -> Pipeline.from(Source.of(List.of(Map.of("text", "x".repeat(2 << 20)))))
                        .load(Sinks.path(folder.resolve("out.xlsx"))))
                .hasMessageContainingAll("line 1", "over a million bytes");
    }

    @Test
    @Tag("slow")
    void rowsPastASheetsLimitAreAnError() {
        Schema schema = Schema.of(Column.of("flag", Type.BOOLEAN));
        Pipeline flags = Pipeline.from(() -> RecordIterator.of(
                schema, Stream.generate(() -> Record.of(schema, true)).limit(1_048_576)));
        assertThatThrownBy(() -> flags.load(Sinks.path(folder.resolve("out.xlsx"))))
                .hasMessageContaining("1048575 rows");
        assertThat(folder).isEmptyDirectory();
    }
}
