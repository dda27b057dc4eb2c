package dev.millrace.formats.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.EtlException;
import dev.millrace.formats.internal.document.Candidate;
import dev.millrace.formats.internal.input.BlockStream;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.json.JsonTable.Form;
import dev.millrace.formats.internal.read.CellReader;
import dev.millrace.formats.internal.read.CellsBuilder;
import dev.millrace.formats.internal.text.CheckedText;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a table that is written column by column. Each column has its own parser, over one temporary copy of the text. */
final class JsonColumnsReader implements CellReader {
    private record ColumnCursor(String name, JsonParser parser, long linesBefore) {}

    private final String file;
    private final JsonTable table;
    private final JsonSyntax syntax;
    private final CellsBuilder cells;
    private final JsonRows rows;
    private final Path copy;
    private final RandomAccessFile text;
    private final List<ColumnCursor> columns = new ArrayList<>();
    private boolean ended;

    JsonColumnsReader(Input input, ReadOptions options, JsonTable table) throws IOException {
        this.file = input.name();
        this.table = table;
        syntax = new JsonSyntax(file, options.limits());
        cells = new CellsBuilder(file, options.limits());
        rows = new JsonRows(file, options.limits(), cells);
        copy = input.newTemporaryFile();
        try (InputStream in = new CheckedText(input, options);
                OutputStream out = Files.newOutputStream(copy)) {
            in.transferTo(out);
        }
        text = new RandomAccessFile(copy.toFile(), "r");
    }

    @Override
    public Workers.@Nullable Task<List<Cells>> next() throws IOException {
        if (columns.isEmpty()) {
            findColumns();
        }
        while (!ended && !cells.isFull()) {
            readRow();
        }
        List<Cells> built = cells.build();
        return built.isEmpty() ? null : () -> built;
    }

    @Override
    public void close() throws IOException {
        text.close();
        Files.deleteIfExists(copy);
    }

    private void findColumns() throws IOException {
        try (JsonParser parser = syntax.parser(textFrom(0))) {
            RowCursor cursor = new RowCursor(parser, table.path(), false);
            cursor.next();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                JsonParser own = syntax.parserOfChangingKeys(
                        textFrom(parser.currentTokenLocation().getByteOffset()));
                own.nextToken();
                columns.add(new ColumnCursor(name, own, JsonSyntax.line(parser) - 1));
                parser.skipChildren();
            }
            if (columns.isEmpty() || cursor.next()) {
                throw uneven();
            }
        }
    }

    private void readRow() throws IOException {
        String key = null;
        for (int index = 0; index < columns.size(); index++) {
            ColumnCursor column = columns.get(index);
            JsonParser parser = column.parser();
            try {
                JsonToken token = parser.nextToken();
                String own = token == JsonToken.FIELD_NAME ? parser.currentName() : null;
                if (own != null) {
                    parser.nextToken();
                }
                if (index == 0) {
                    key = own;
                    ended = token.isStructEnd();
                    startRow(column, key);
                } else if (token.isStructEnd() != ended || !Objects.equals(own, key)) {
                    throw uneven();
                }
                if (!ended) {
                    rows.addValue(parser, column.name());
                }
            } catch (JsonProcessingException e) {
                throw syntax.failure(e, parser);
            }
        }
        if (!ended) {
            rows.end(() -> null);
        }
    }

    private void startRow(ColumnCursor first, @Nullable String key) {
        rows.start(first.linesBefore() + JsonSyntax.line(first.parser()));
        if (key != null && table.form() == Form.KEYED_COLUMNS) {
            rows.addKey(Candidate.KEY_COLUMN, key);
        }
    }

    private EtlException uneven() {
        String path = Pointers.format(table.path());
        return Errors.badInput(file + ": the columns at " + Messages.quote(path)
                + " do not have the same rows. Say rowsAt(" + Messages.quote(path) + ") to read them as one row.");
    }

    private InputStream textFrom(long start) {
        return new BlockStream() {
            private long position = start;

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                text.seek(position);
                int count = text.read(target, offset, length);
                position += Math.max(0, count);
                return count;
            }
        };
    }
}
