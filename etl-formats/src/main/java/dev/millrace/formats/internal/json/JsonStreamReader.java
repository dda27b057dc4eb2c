package dev.millrace.formats.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.formats.internal.document.Candidate;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.json.JsonTable.Form;
import dev.millrace.formats.internal.read.CellReader;
import dev.millrace.formats.internal.read.CellsBuilder;
import dev.millrace.formats.internal.text.CheckedText;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.Workers;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a table with one parser. After a syntax error nobody knows where a row starts. */
final class JsonStreamReader implements CellReader {
    private final String file;
    private final JsonTable table;
    private final JsonSyntax syntax;
    private final JsonParser parser;
    private final RowCursor cursor;
    private final CellsBuilder cells;
    private final JsonRows rows;

    /** Where a list of the rows' keys stands apart from them, a second parser reads it alongside. */
    private @Nullable JsonParser keyParser;

    private @Nullable RowCursor keyCursor;
    private boolean beforeHeader;

    JsonStreamReader(Input input, ReadOptions options, JsonTable table) throws IOException {
        this.file = input.name();
        this.table = table;
        syntax = new JsonSyntax(file, options.limits());
        cells = new CellsBuilder(file, options.limits());
        rows = new JsonRows(file, options.limits(), cells);
        beforeHeader = table.form().hasHeader();
        parser = syntax.parser(new CheckedText(input, options));
        cursor = new RowCursor(parser, table.path(), table.byPosition());
        if (table.keysAt() != null) {
            keyParser = syntax.parser(new CheckedText(input, options));
            keyCursor = new RowCursor(keyParser, table.keysAt(), false);
        }
    }

    @Override
    public Workers.@Nullable Task<List<Cells>> next() throws IOException {
        try {
            while (!cells.isFull() && toNextRow()) {
                if (beforeHeader && parser.currentToken() == JsonToken.START_ARRAY) {
                    beforeHeader = false;
                    parser.skipChildren();
                } else {
                    readRow();
                }
            }
        } catch (JsonProcessingException e) {
            throw syntax.failure(e, parser);
        }
        List<Cells> built = cells.build();
        return built.isEmpty() ? null : () -> built;
    }

    @Override
    public void close() throws IOException {
        try (parser) {
            if (keyParser != null) {
                keyParser.close();
            }
        }
    }

    private boolean toNextRow() throws IOException {
        boolean found = table.form().isTopLevel() ? parser.nextToken() != null : cursor.next();
        if (!found && cursor.missedKey()) {
            throw cursor.missedKeyError(file);
        }
        return found;
    }

    private void readRow() throws IOException {
        rows.start(JsonSyntax.line(parser));
        addKeys();
        if (table.form() == Form.VALUES) {
            rows.addValue(parser, table.valueColumn());
        } else if (table.form() != Form.OBJECTS) {
            rows.addArray(parser, table);
        } else if (parser.currentToken() != JsonToken.VALUE_NULL || !cursor.standsUnderKey()) {
            rows.addObject(parser);
        }
        rows.end(() -> null);
    }

    private void addKeys() throws IOException {
        int count = 0;
        for (int step = 0; step < table.path().size(); step++) {
            String key = cursor.key(step);
            if (key != null) {
                rows.addKey(++count == 1 ? Candidate.KEY_COLUMN : Candidate.KEY_COLUMN + "_" + count, key);
            }
        }
        if (keyParser != null && keyCursor != null && keyCursor.next()) {
            rows.addValue(keyParser, Candidate.KEY_COLUMN);
        }
    }
}
