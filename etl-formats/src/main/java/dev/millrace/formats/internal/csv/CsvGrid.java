package dev.millrace.formats.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.Origin;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.layout.Row;
import dev.millrace.formats.internal.layout.Table;
import dev.millrace.formats.internal.read.CellFile;
import dev.millrace.formats.internal.read.GridFile;
import dev.millrace.formats.internal.text.TextChunk;
import dev.millrace.formats.internal.text.TextChunks;
import dev.millrace.spi.TextFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of a CSV file whose dialect is known.
 *
 * @param firstLine the first line that may hold a row
 * @param doubleSpaced whether an empty line follows each row
 * @param fixedWidthFile the name of the file, if its first line looks like one more record of fixed width
 * @param chunkBytes see {@link CsvFormat#chunkBytes()}
 */
record CsvGrid(
        Dialect dialect,
        FieldValues values,
        String charset,
        long firstLine,
        boolean doubleSpaced,
        @Nullable String fixedWidthFile,
        ReadOptions options,
        int chunkBytes)
        implements GridFile {
    /** The first rows are enough for most files, and rows as text take some twenty times their bytes. */
    private static final int FIRST_BYTES = 1 << 10, MOST_BYTES = 32 << 10;

    @Override
    public CellFile file(Table table) {
        if (fixedWidthFile != null
                && (table.header().line() > 0 || table.header().dataLine() > firstLine)) {
            throw FixedRecords.refusal(new Origin(fixedWidthFile, firstLine));
        }
        return new CsvFile(this, table);
    }

    @Override
    public Reader rows(Input input, long from) throws IOException {
        TextChunks chunks = new TextChunks(input, options, FIRST_BYTES);
        TextChunks.RecordEnds ends = new CsvRecordEnds(dialect);
        return new Reader(
                () -> {
                    chunks.skipTo(Math.max(from, firstLine));
                    TextChunk chunk = chunks.next(ends);
                    chunks.grow(MOST_BYTES);
                    return chunk == null ? null : () -> rowsOf(chunk);
                },
                chunks);
    }

    private List<Row> rowsOf(TextChunk chunk) {
        chunk.checkEncoding();
        FieldSplitter splitter = new FieldSplitter(chunk, dialect, values);
        int room = Math.min(chunk.length() + 1, options.limits().columns());
        splitter.allocate(room);
        TextFormat.DecimalMark mark =
                options.typing().format(dialect.decimalMark()).decimalMark();
        boolean comma = mark == TextFormat.DecimalMark.COMMA || mark == TextFormat.DecimalMark.LIKELY_COMMA;
        List<Row> rows = new ArrayList<>();
        while (splitter.hasMore()) {
            long line = splitter.line;
            boolean quoted = chunk.bytes()[splitter.position] == '"';
            int fields = splitter.split(0, room);
            boolean keepsEmpty = options.table().keepsEmptyRows()
                    && fields > 1
                    && line > options.table().firstLine();
            if (splitter.reach > 0 || keepsEmpty) {
                splitter.unescape(0, Math.min(fields, room));
                List<String> texts = texts(chunk.bytes(), splitter, Math.min(fields, room));
                rows.add(new Row(line, splitter.line, texts, fields, quoted, comma ? ',' : '.'));
            }
        }
        return rows;
    }

    private static List<String> texts(byte[] bytes, FieldSplitter splitter, int fields) {
        List<String> texts = new ArrayList<>(fields);
        for (int field = 0; field < fields; field++) {
            int start = splitter.starts[field];
            int length = splitter.kinds[field] == 0 ? 0 : Math.min(splitter.ends[field] - start, Row.LONGEST_CELL);
            int space = field > 0 && length > 0 && bytes[start - 1] == ' ' ? 1 : 0;
            texts.add(length == 0 ? "" : new String(bytes, start - space, length + space, UTF_8));
        }
        return texts;
    }
}
