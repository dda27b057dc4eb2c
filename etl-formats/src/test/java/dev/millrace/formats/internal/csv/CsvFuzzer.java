package dev.millrace.formats.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.EtlException;
import dev.millrace.formats.CommonsCsv;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.layout.Header;
import dev.millrace.formats.internal.layout.Table;
import dev.millrace.formats.internal.read.CellReader;
import dev.millrace.internal.typing.Cells;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A Jazzer target: rows are the same in chunks of any size, and are those of Commons CSV wherever it reads the text. */
public final class CsvFuzzer {
    private static final Header HEADER =
            new Header(List.of("p", "q"), List.of("p", "q"), List.of("p", "q"), 1, 2, 2, 0);

    private CsvFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) throws IOException {
        if (data.length < 2) {
            return;
        }
        char delimiter = data[0] < 0 ? '\t' : ',';
        String text = ("p,q\n" + new String(data, 1, data.length - 1, UTF_8)).replace(',', delimiter);
        Map<Long, Object> whole = ours(text, delimiter, 0);
        assertEquals(whole, ours(text, delimiter, 1 + (data[0] & 63)));
        Map<Long, Object> expected = byCommonsCsv(text, delimiter);
        // No-break spaces are padding, a backslash may escape, and Ctrl-Z ends a file, only to us.
        if (expected != null
                && !text.contains("\\\"")
                && !text.endsWith("\32")
                && text.chars().noneMatch(c -> Character.isSpaceChar(c) && !Character.isWhitespace(c))) {
            assertEquals(expected, whole);
        }
    }

    /** Returns the fields of the row on each line, or that it is bad; null if the file is refused. */
    private static Map<Long, Object> ours(String text, char delimiter, int chunkBytes) throws IOException {
        Dialect dialect = new Dialect((byte) delimiter, (byte) '"', Dialect.Escape.DOUBLED).withFirstRows(2, false);
        CsvGrid grid =
                new CsvGrid(dialect, FieldValues.AS_WRITTEN, "UTF-8", 1, false, null, ReadOptions.DEFAULT, chunkBytes);
        CsvFile file = new CsvFile(grid, Table.of(grid, HEADER));
        Map<Long, Object> rows = new TreeMap<>();
        try (CellReader reader = file.open(new Text("in", text.getBytes(UTF_8).length, text))) {
            for (var task = reader.next(); task != null; task = reader.next()) {
                for (Cells cells : task.run()) {
                    cells.badRows().forEach(row -> rows.put(row.origin().line(), "bad"));
                    for (int row = 0; row < cells.size(); row++) {
                        rows.put(
                                cells.origins().line(row),
                                Arrays.asList(
                                        cells.columns().get(0).text(row),
                                        cells.columns().get(1).text(row)));
                    }
                }
            }
            return rows;
        } catch (EtlException e) {
            return null;
        }
    }

    private static Map<Long, Object> byCommonsCsv(String text, char delimiter) throws IOException {
        try {
            return CommonsCsv.rows(text, delimiter, 2);
        } catch (UncheckedIOException e) {
            return null;
        }
    }

    private record Text(String name, long size, String text) implements Input {
        @Override
        public InputStream open() {
            return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        @Override
        public Path file() {
            throw new UnsupportedOperationException("CSV does not seek");
        }
    }
}
