package dev.millrace.formats.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.formats.Limits;
import dev.millrace.formats.internal.input.HeapShare;
import dev.millrace.formats.internal.read.CellsBuilder;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.typing.CellKind;
import dev.millrace.internal.value.JsonWriter;
import java.io.IOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the rows that a parser meets into cells. Numbers keep their spelling, and so every digit. */
final class JsonRows {
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);

    /** About what it costs to remember a key of a nested object. */
    private static final int KEY_WEIGHT = 16;

    private static final int REMEMBERED_KEYS = 128;

    private final String file;
    private final Limits limits;
    private final CellsBuilder cells;
    private final @Nullable String[] latestKeys = new String[REMEMBERED_KEYS];
    private final int[] latestPositions = new int[REMEMBERED_KEYS];
    private long line;
    private long size;
    private @Nullable String column;
    private @Nullable String fault;
    private String faultyPart = "";

    JsonRows(String file, Limits limits, CellsBuilder cells) {
        this.file = file;
        this.limits = limits;
        this.cells = cells;
    }

    void start(long startLine) {
        line = startLine;
        size = 0;
        fault = null;
        cells.startRow(line);
    }

    /** Adds the members of the object at the parser's token. */
    void addObject(JsonParser parser) throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            refuse(parser, "a row must be a JSON object, but this is ");
            return;
        }
        int place = 0;
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            int position = position(key, place++ % REMEMBERED_KEYS);
            addOnce(parser, parser.nextToken(), key, position);
        }
    }

    /** Adds the elements of the array at the parser's token. Those that it lacks at its end are null. */
    void addArray(JsonParser parser, JsonTable table) throws IOException {
        if (parser.currentToken() != JsonToken.START_ARRAY) {
            refuse(parser, "a row must be a JSON array, as the others are, but this is ");
            return;
        }
        int names = table.names().size();
        int place = 0;
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            if (names > 0 && place >= names) {
                refuse(parser, "the row has more values than its " + names + " names, and the last is ");
            } else {
                String name = table.column(place);
                addOnce(parser, token, name, position(name, place++ % REMEMBERED_KEYS));
            }
        }
        for (; place < names; place++) {
            cells.addNull(cells.column(table.column(place)));
        }
    }

    /** Adds the value at the parser's token. */
    void addValue(JsonParser parser, String name) throws IOException {
        addOnce(parser, parser.currentToken(), name, cells.column(name));
    }

    void addKey(String name, String key) {
        cells.add(cells.column(name), CellKind.STRING, key);
    }

    /** Ends a row, or rejects it: with its text if that is at hand, and otherwise with the part at fault. */
    void end(Supplier<@Nullable String> text) {
        if (fault == null) {
            cells.endRow();
        } else {
            cells.rejectRow(column, fault, Objects.requireNonNullElse(text.get(), faultyPart));
        }
    }

    /** Most rows have the keys of the row before, in the same order, and Jackson gives the same string for each. */
    private int position(String key, int place) {
        if (!key.equals(latestKeys[place])) {
            latestPositions[place] = cells.column(key);
            latestKeys[place] = key;
        }
        return latestPositions[place];
    }

    private void refuse(JsonParser parser, String reason) throws IOException {
        column = null;
        faultyPart = compact(parser);
        fault = reason + Messages.quote(faultyPart);
    }

    private void addOnce(JsonParser parser, JsonToken token, String key, int position) throws IOException {
        if (cells.has(position)) {
            String value = compact(parser);
            fault = repeated(key);
            blame(key, value);
        } else {
            add(parser, token, key, position);
        }
    }

    private void add(JsonParser parser, JsonToken token, String key, int position) throws IOException {
        if (token == JsonToken.VALUE_STRING) {
            addText(parser, position, CellKind.STRING);
        } else if (token == JsonToken.VALUE_NUMBER_INT
                || (token == JsonToken.VALUE_NUMBER_FLOAT && !isNamedNumber(parser))) {
            addText(parser, position, CellKind.NUMBER);
        } else if (token.isBoolean()) {
            byte[] word = token == JsonToken.VALUE_TRUE ? TRUE : FALSE;
            cells.add(position, CellKind.BOOLEAN, word, 0, word.length);
        } else if (token.isStructStart()) {
            boolean wasSound = fault == null;
            String value = compact(parser);
            cells.add(position, CellKind.NESTED, value);
            if (wasSound && fault != null) {
                blame(key, value);
            }
        } else if (isMissing(parser)) {
            cells.addNull(position);
        } else {
            addText(parser, position, CellKind.STRING);
        }
    }

    private void addText(JsonParser parser, int position, CellKind kind) throws IOException {
        cells.add(position, kind, parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
    }

    private void blame(String key, String value) {
        column = key;
        faultyPart = "{" + JsonWriter.write(key) + ":" + value + "}";
    }

    private String compact(JsonParser parser) throws IOException {
        StringBuilder json = new StringBuilder();
        append(parser, json);
        size += json.length();
        return json.toString();
    }

    private void append(JsonParser parser, StringBuilder json) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            appendObject(parser, json);
        } else if (token == JsonToken.START_ARRAY) {
            json.append('[');
            for (String separator = ""; parser.nextToken() != JsonToken.END_ARRAY; separator = ",") {
                append(parser, json.append(separator));
            }
            json.append(']');
        } else if (isMissing(parser)) {
            json.append("null");
        } else if (token == JsonToken.VALUE_STRING
                || (token == JsonToken.VALUE_NUMBER_FLOAT && isNamedNumber(parser))) {
            json.append(JsonWriter.write(parser.getText()));
        } else {
            json.append(parser.getText());
        }
        HeapShare.check(size + json.length(), limits, file, line);
    }

    private void appendObject(JsonParser parser, StringBuilder json) throws IOException {
        Set<String> keys = new HashSet<>();
        json.append('{');
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            json.append(keys.isEmpty() ? "" : ",").append(JsonWriter.write(key)).append(':');
            if (!keys.add(key) && fault == null) {
                fault = repeated(key);
            }
            if ((long) keys.size() * KEY_WEIGHT > HeapShare.CHARACTERS) {
                throw HeapShare.exceeded(file, line);
            }
            parser.nextToken();
            append(parser, json);
        }
        json.append('}');
    }

    private static boolean isMissing(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        return token == JsonToken.VALUE_NULL
                || (token == JsonToken.VALUE_NUMBER_FLOAT && parser.getText().equals("NaN"));
    }

    /** NaN and the infinities. Asking Jackson would make it parse the number. */
    private static boolean isNamedNumber(JsonParser parser) throws IOException {
        return parser.getTextCharacters()[parser.getTextOffset() + parser.getTextLength() - 1] > '9';
    }

    private static String repeated(String key) {
        return "the key " + Messages.quote(key) + " appears twice in one object, so one of its values would be lost";
    }
}
