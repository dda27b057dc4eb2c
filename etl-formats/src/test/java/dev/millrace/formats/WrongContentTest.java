package dev.millrace.formats;

import static dev.millrace.formats.Reads.assertFails;
import static dev.millrace.formats.Reads.csv;
import static dev.millrace.formats.Reads.gzip;
import static dev.millrace.formats.Reads.table;
import static dev.millrace.formats.Reads.write;
import static dev.millrace.formats.Reads.zip;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are not what their names say. */
class WrongContentTest {
    private static final String PAGE =
            "\n<!-- sign in -->\n<!DOCTYPE html>\n<html><body><p>a, b</p><p>c, d</p></body></html>\n";
    private static final String CSV = "id,name\n1,Ann\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"a.csv", "a.tsv", "a.json", "a.jsonl", "a.xml", "a.zip", "a.csv.gz"})
    void aWebPageIsNamedAsOne(String name) throws IOException {
        assertFails(Sources.path(write(folder, name, PAGE)), name, "it is HTML");
        assertFails(Sources.path(write(folder, name, PAGE.getBytes(UTF_16))), name, "it is HTML");
    }

    @Test
    void theErrorSaysWhatAFileIs() throws IOException {
        assertFails(csv(PAGE).delimiter(';'), "HTML");
        assertFails(csv("<table border=1><tr><td>1</td></tr></table>"), "HTML");
        assertFails(Sources.path(write(folder, "a.zip", zip("in.csv", PAGE))), "a.zip!in.csv", "HTML");
        assertFails(csv(zip("[Content_Types].xml", "")), "Excel workbook");
        assertFails(csv("%PDF-1.7\n"), "PDF");
        assertFails(csv(new byte[] {9, 4, 6, 0, 0, 0, 16, 0}), "Excel 4");
        assertFails(csv("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"), "Git LFS");
    }

    @Test
    void theAdvisedNameReadsIt() throws IOException {
        assertAdvises("a.json", CSV.getBytes(UTF_8), ".csv");
        assertAdvises("a.xml", CSV.getBytes(UTF_8), ".csv");
        assertAdvises("a.csv.gz", CSV.getBytes(UTF_8), ".csv");
        assertAdvises("a.csv", gzip(CSV.getBytes(UTF_8)), ".gz");
        assertAdvises("a.csv", zip("a.csv", CSV), ".zip");
        assertAdvises("a.csv", "[\n {\"id\": 1, \"name\": \"Ann\"}]".getBytes(UTF_8), ".json");
        assertAdvises("a.txt", "<rows>\n<row id='1' name='Ann'/></rows>".getBytes(UTF_8), ".xml");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<DATE>\t<TIME>", "<TABLE>,<KEY>", "[id],[name]", "{a},{b}", "PAR1,PAR2", "PK,FK"})
    void namesThatLookLikeMarkupAreNames(String header) {
        assertThat(table(csv(header + "\n" + (header.contains("\t") ? "1\t2\n" : "1,2\n"))))
                .endsWith("1|2");
    }

    @Test
    void whoSaysWhereTheRowsAreMayReadThemAmongMarkup() throws IOException {
        assertThat(table(csv("<html><pre>\n" + CSV).skipRows(1))).containsExactly("id|name", "1|Ann");
        assertThat(table(Sources.xml(write(folder, "a.xml", "<html><p id='1'/><p id='2'/></html>"))
                        .rowsAt("p")))
                .containsExactly("id", "1", "2");
    }

    private void assertAdvises(String name, byte[] content, String extension) throws IOException {
        assertFails(Sources.path(write(folder, name, content)), name, "its name in " + extension);
        assertThat(table(Sources.path(write(folder, name + extension, content))))
                .containsExactly("id|name", "1|Ann");
    }
}
