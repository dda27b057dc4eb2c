package dev.millrace.formats.internal.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.Schema;
import dev.millrace.formats.FileTable;
import dev.millrace.formats.internal.document.Candidate;
import dev.millrace.formats.internal.document.Part;
import dev.millrace.formats.internal.input.FileNames;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.Limit;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.json.JsonTable.Form;
import dev.millrace.formats.internal.read.CellReader;
import dev.millrace.formats.internal.text.CheckedText;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.Workers;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** Finds how a JSON file is to be read: as one value after another, or as the table that its only value holds. */
final class JsonInspector {
    private static final int SAMPLE_ROWS = 100;
    private static final Set<String> LINES = Set.of("jsonl", "ndjson");

    /**
     * What the top level of a file is.
     *
     * @param lines whether it is one object on each line
     * @param tables those of its first value, unless that is just one of the rows
     */
    private record TopLevel(boolean lines, @Nullable JsonTables tables) {}

    private final Input input;
    private final ReadOptions options;
    private final boolean namedAsLines;
    private String charset = "";

    JsonInspector(Input input, ReadOptions options) {
        this.input = input;
        this.options = options;
        this.namedAsLines = LINES.contains(FileNames.formatExtension(input.name()));
    }

    /** Finds the one table, or the one that the options name. */
    JsonFile inspect() throws IOException {
        TopLevel top = topLevel(!namedAsLines, false);
        String name = options.table().name();
        JsonTables tables = top.tables();
        if (name != null) {
            return named(name, top);
        } else if (tables == null) {
            return file(top.lines(), JsonTable.TOP_LEVEL, List.of());
        }
        List<Candidate<JsonTable>> candidates = tables.candidates();
        if (candidates.size() > 1) {
            throw Candidate.ambiguous(input.name(), candidates);
        }
        Candidate<JsonTable> only = candidates.get(0);
        return file(false, only.table(), Candidate.notes(input.name(), only.name(), tables.beside(only.table())));
    }

    /** Finds how the rows at a path are written. A path that leads nowhere is the reader's to refuse. */
    JsonFile inspect(List<String> path) throws IOException {
        if (path.isEmpty()) {
            TopLevel top = topLevel(false, false);
            Optional<JsonTable> array =
                    top.tables() == null ? Optional.empty() : top.tables().named("/");
            return file(top.lines(), array.orElse(JsonTable.TOP_LEVEL), List.of());
        }
        return file(false, tableAt(path).orElse(new JsonTable(path, true, Form.OBJECTS)), List.of());
    }

    List<FileTable> tables() throws IOException {
        JsonTables tables = topLevel(!namedAsLines, true).tables();
        if (tables != null) {
            return tables.candidates().stream().map(this::listed).toList();
        }
        JsonFile file = inspect();
        Set<String> names = new LinkedHashSet<>();
        try (CellReader reader = file.open(input)) {
            for (Workers.Task<List<Cells>> task = reader.next(); task != null; task = reader.next()) {
                task.run().forEach(cells -> names.addAll(cells.names()));
                Limit.COLUMNS.check(names.size(), options.limits(), input.name(), 0);
            }
        }
        return List.of(new FileTable("/", List.copyOf(names)));
    }

    private FileTable listed(Candidate<JsonTable> candidate) {
        JsonTable table = candidate.table();
        return options.table().hasHeader() || !table.form().hasHeader()
                ? candidate.toFileTable()
                : new FileTable(
                        candidate.name(),
                        IntStream.range(0, table.names().size())
                                .mapToObj(table.withoutHeader(List.of())::column)
                                .toList());
    }

    /** A table that is no list today, because it has one row or none, is still read by its path. */
    private JsonFile named(String name, TopLevel top) throws IOException {
        JsonTables tables = top.tables();
        Optional<JsonTable> table = tables == null ? Optional.empty() : tables.named(name);
        if (table.isEmpty() && name.equals("/")) {
            return file(top.lines(), JsonTable.TOP_LEVEL, List.of());
        } else if (table.isEmpty() && name.startsWith("/")) {
            table = tableAt(Pointers.parse(name));
        }
        return file(
                false,
                table.orElseThrow(() -> tables == null
                        ? options.table().needlessName(input.name())
                        : Candidate.unknown(input.name(), "table(" + Messages.quote(name) + ")", tables.candidates())),
                List.of());
    }

    /** A number in a path is a key if the file has that key, and else a position. */
    private Optional<JsonTable> tableAt(List<String> path) throws IOException {
        Optional<JsonTable> table = tableAt(path, false);
        if (table.isEmpty() && path.stream().anyMatch(Pointers::isPosition)) {
            table = tableAt(path, true);
        }
        if (table.isEmpty() || table.get().form() == Form.OBJECTS) {
            return table;
        }
        JsonTables tables = topLevel(true, false).tables();
        Optional<JsonTable> listed = tables == null ? Optional.empty() : tables.named(Pointers.format(path));
        return listed.isPresent() ? listed : table;
    }

    private Optional<JsonTable> tableAt(List<String> path, boolean byPosition) throws IOException {
        return look(parser -> {
            RowCursor cursor = new RowCursor(parser, path, byPosition);
            while (cursor.next()) {
                JsonToken first = parser.currentToken();
                if (first != JsonToken.VALUE_NULL) {
                    Form form = first == JsonToken.START_OBJECT
                            ? Form.OBJECTS
                            : first == JsonToken.START_ARRAY ? Form.ARRAYS : Form.VALUES;
                    return Optional.of(new JsonTable(path, byPosition, form));
                }
            }
            return cursor.missedKey() ? Optional.empty() : Optional.of(new JsonTable(path, byPosition, Form.OBJECTS));
        });
    }

    private TopLevel topLevel(boolean mayWrapRows, boolean complete) throws IOException {
        return look(parser -> {
            if (!startsWithArray(parser)) {
                return objects(parser, mayWrapRows, complete);
            }
            JsonPart array = new JsonOutline(parser, options.limits(), complete).read();
            if (array.form == Form.VALUES && isFollowed(parser)) {
                array = look(again -> new JsonOutline(again, options.limits(), complete).readAllValues());
            }
            return new TopLevel(false, new JsonTables(array));
        });
    }

    /** The first line of JSON Lines may be broken, like any other. */
    private boolean startsWithArray(JsonParser parser) throws IOException {
        try {
            return parser.nextToken() == JsonToken.START_ARRAY;
        } catch (JsonParseException e) {
            if (!namedAsLines) {
                throw e;
            }
            parser.clearCurrentToken();
            return false;
        }
    }

    /** Tells whether another array follows the top-level one that the parser is in, or has just ended. */
    private static boolean isFollowed(JsonParser parser) throws IOException {
        while (!parser.getParsingContext().inRoot()) {
            parser.nextToken();
        }
        return parser.nextToken() == JsonToken.START_ARRAY;
    }

    /** Starts at the first token. Once the file looks like lines, a broken one is only a bad row. */
    private TopLevel objects(JsonParser parser, boolean mayWrapRows, boolean complete) throws IOException {
        JsonPart first = null;
        int rows = 0;
        boolean lines = true;
        try {
            long lastLine = 0;
            for (JsonToken token = parser.currentToken(); token == JsonToken.START_OBJECT; token = parser.nextToken()) {
                if (!lines || rows == SAMPLE_ROWS) {
                    return new TopLevel(lines, null);
                }
                JsonLocation start = parser.currentTokenLocation();
                if (rows == 0 && mayWrapRows) {
                    first = new JsonOutline(parser, options.limits(), complete).read();
                } else {
                    parser.skipChildren();
                }
                lines = start.getColumnNr() == 1
                        && start.getLineNr() > lastLine
                        && JsonSyntax.line(parser) == start.getLineNr();
                lastLine = start.getLineNr();
                rows++;
            }
            if (rows == 1 && first != null && parser.currentToken() == null) {
                return new TopLevel(false, new JsonTables(first));
            }
        } catch (JsonParseException e) {
            boolean followsWrapper = rows == 1
                    && first != null
                    && first.lists().anyMatch(list -> list.listing != Part.Listing.VALUES)
                    && !parser.getParsingContext().inObject();
            if (!lines || (rows == 0 && !namedAsLines) || followsWrapper) {
                throw e;
            }
        }
        return new TopLevel(lines && (rows > 0 || namedAsLines), null);
    }

    private <T> T look(IOFunction<JsonParser, T> look) throws IOException {
        JsonSyntax syntax = new JsonSyntax(input.name(), options.limits());
        try (CheckedText text = new CheckedText(input, options);
                JsonParser parser = syntax.parser(text)) {
            charset = text.charset().name();
            try {
                return look.apply(parser);
            } catch (JsonProcessingException e) {
                throw syntax.failure(e, parser);
            }
        }
    }

    private JsonFile file(boolean lines, JsonTable table, List<String> notes) {
        Integer headerRows = options.table().headerRows();
        Schema schema = options.typing().schema();
        List<String> declared = schema == null ? List.of() : schema.names();
        if (headerRows != null
                && !(headerRows == 0 ? table.form().isArrays() : table.form().hasHeader())) {
            throw Errors.mistake(
                    "headerRows(" + headerRows + ") cannot apply to " + input.name() + ", whose rows are not arrays"
                            + (headerRows == 0 ? "" : " under one of names") + ". Leave it out.");
        } else if (headerRows == null
                && table.headerInDoubt()
                && (schema == null || !table.names().containsAll(declared))) {
            throw Errors.badInput(
                    input.name() + ": the first array, " + Messages.quoteAll(table.names())
                            + ", has only text, like any below it. Say headerRows(1) if it names the columns, or headerRows(0) if it is a row.");
        }
        return new JsonFile(
                lines, options.table().hasHeader() ? table : table.withoutHeader(declared), charset, notes, options);
    }
}
