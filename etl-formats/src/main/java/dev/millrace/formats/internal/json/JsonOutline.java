package dev.millrace.formats.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.formats.Limits;
import dev.millrace.formats.internal.document.Keywords;
import dev.millrace.formats.internal.document.Part.Listing;
import dev.millrace.formats.internal.json.JsonTable.Form;
import dev.millrace.internal.typing.TextValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the outline of a JSON value. It keeps no more of an array than its size and names, so its heap is bounded. */
final class JsonOutline {
    /** The rows that show the names in a list, and the form of a top-level array. */
    private static final int SAMPLE_ROWS = 100;

    private static final int MOST_MEMBERS = 1000;
    private static final int MOST_LISTS = 50_000;
    private static final int LONGEST_NAME = 1000;

    /** Where a field list is made of objects, the first of these that each has is its name. */
    private static final List<String> NAME_KEYS =
            List.of("name", "label", "title", "text", "field", "id", "key", "code");

    private final JsonParser parser;
    private final int mostColumns;
    private final boolean complete;
    private int lists;

    /** A {@code complete} outline has every row counted and every name, as a user's list of tables should. */
    JsonOutline(JsonParser parser, Limits limits, boolean complete) {
        this.parser = parser;
        this.mostColumns = limits.columns();
        this.complete = complete;
    }

    /** Reads the value at the parser's token. Of a long top-level array it may read only the start. */
    JsonPart read() throws IOException {
        return read("", null);
    }

    /** Reads the top-level values as the elements of one array. */
    JsonPart readAllValues() throws IOException {
        JsonPart all = new JsonPart("", null, JsonToken.START_ARRAY);
        readArray(all);
        all.form = all.form.hasHeader() ? Form.TOP_LEVEL_ARRAYS_UNDER_HEADER : Form.TOP_LEVEL_ARRAYS;
        return all;
    }

    private JsonPart read(String name, @Nullable JsonPart parent) throws IOException {
        JsonPart part = new JsonPart(name, parent, parser.currentToken());
        int listsBefore = lists;
        if (part.token == JsonToken.START_OBJECT) {
            readObject(part);
        } else if (part.token == JsonToken.START_ARRAY) {
            readArray(part);
        } else {
            part.values = 1;
        }
        // The coordinates of a GeoJSON shape are one value.
        if (lists >= MOST_LISTS || name.equals("coordinates")) {
            part.listing = Listing.NONE;
        }
        if (part.listing != Listing.NONE || (lists == listsBefore && parent != null)) {
            part.values = part.size();
            part.children.clear();
            lists = listsBefore + (part.listing == Listing.NONE ? 0 : 1);
        }
        return part;
    }

    private void readObject(JsonPart object) throws IOException {
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            object.counts = object.counts && key.equals(String.valueOf(object.members));
            object.hasFiguresForKeys &= startsWithDigit(key);
            object.keysHash = object.keysHash * 1_000_003 + key.hashCode();
            JsonToken value = parser.nextToken();
            if (object.members == MOST_MEMBERS) {
                ObjectTables.recognise(object, false);
            }
            object.countMember(value);
            if (object.listing != Listing.NONE) {
                object.rows++;
                object.values += skim(complete ? object.columns : null);
            } else {
                addMember(object, key);
            }
        }
        if (object.members <= MOST_MEMBERS) {
            ObjectTables.recognise(object, true);
        }
    }

    private void addMember(JsonPart object, String key) throws IOException {
        int listsBefore = lists;
        JsonPart member = read(key, object);
        if (object.columns.size() < (object.parent == null ? mostColumns : SAMPLE_ROWS)) {
            object.columns.add(key);
        }
        if (object.members > MOST_MEMBERS && lists == listsBefore) {
            object.children.computeIfAbsent("...", rest -> new JsonPart(rest, object, member.token)).values +=
                    member.size();
        } else {
            // The reader follows a key as often as it comes, so the larger value stands for both.
            object.children.merge(key, member, (first, again) -> first.size() >= again.size() ? first : again);
        }
    }

    private void readArray(JsonPart array) throws IOException {
        boolean listsFields = Keywords.namesFieldList(array.name);
        List<@Nullable String> fields = new ArrayList<>();
        InnerArrays inner = new InnerArrays();
        boolean startsWithObject = false;
        long objects = 0;
        long most = array.parent == null && !complete ? SAMPLE_ROWS : Long.MAX_VALUE;
        while (array.members < most) {
            JsonToken element = parser.nextToken();
            if (element == null || element == JsonToken.END_ARRAY) {
                break;
            }
            array.counts = array.counts
                    && element == JsonToken.VALUE_NUMBER_INT
                    && parser.getText().equals(String.valueOf(array.members));
            array.countMember(element);
            objects += element == JsonToken.START_OBJECT ? 1 : 0;
            startsWithObject |= objects == 1 && array.members == 1;
            if (element == JsonToken.START_ARRAY) {
                array.values += inner.read();
            } else if (listsFields && array.members <= mostColumns) {
                fields.add(readField(array));
            } else {
                array.values += skim(complete || array.members <= SAMPLE_ROWS ? array.columns : null);
            }
        }
        array.rows = array.members;
        array.names = fields.contains(null) ? List.of() : distinct(fields);
        if (inner.holdObjects() && (objects == 0 || (startsWithObject && array.members == 2))) {
            // Pages of rows, or one page after an object about it.
            array.listing = objects == 0 ? Listing.POSSIBLE : Listing.RECORDS;
            array.step = objects == 0 ? Pointers.ANY : "1";
            array.rows = inner.objects;
            array.columns.clear();
            array.columns.addAll(inner.keys);
        } else if (objects > 0) {
            array.listing = Listing.RECORDS;
        } else if (inner.areRows(array.members)) {
            array.listing = Listing.POSSIBLE;
            array.width = inner.first.size();
            array.names = inner.startWithHeader() ? distinct(inner.first) : List.of();
            array.form = array.names.isEmpty() ? Form.ARRAYS : Form.ARRAYS_UNDER_HEADER;
            array.headerInDoubt = !array.names.isEmpty() && !inner.hasValuesBelow;
            array.rows -= array.names.isEmpty() ? 0 : 1;
        } else {
            array.listing = Listing.VALUES;
            array.form = array.members == 0 ? Form.OBJECTS : Form.VALUES;
        }
    }

    /** Returns the name that an element of a field list gives, if any. */
    private @Nullable String readField(JsonPart list) throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            list.values++;
            return parser.currentToken().isNumeric() ? parser.getText() : name();
        }
        String best = null;
        int bestRank = NAME_KEYS.size();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            addName(list.columns, key);
            parser.nextToken();
            int rank = NAME_KEYS.indexOf(key.toLowerCase(Locale.ROOT));
            String name = rank >= 0 && rank < bestRank ? name() : null;
            if (name != null && !name.isEmpty()) {
                best = name;
                bestRank = rank;
            }
            list.values += skim(null);
        }
        return best;
    }

    private @Nullable String name() throws IOException {
        return parser.currentToken() == JsonToken.VALUE_STRING && parser.getTextLength() <= LONGEST_NAME
                ? parser.getText()
                : null;
    }

    /** Moves to the end of a value, and returns how many plain values it holds. Adds the keys of an object to a set. */
    private long skim(@Nullable Set<String> keys) throws IOException {
        long values = 0;
        int depth = 0;
        for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
            if (token == JsonToken.FIELD_NAME) {
                if (keys != null && depth == 1) {
                    addName(keys, parser.currentName());
                }
            } else if (token.isStructStart()) {
                depth++;
            } else if (token.isStructEnd()) {
                depth--;
            } else {
                values++;
            }
            if (depth == 0) {
                return values;
            }
        }
    }

    private void addName(Set<String> names, String name) {
        if (names.size() < mostColumns) {
            names.add(name);
        }
    }

    /** Gives a blank name that of its position, and a name that comes again a number. */
    private static List<String> distinct(List<@Nullable String> written) {
        Set<String> names = new LinkedHashSet<>();
        for (String name : written) {
            String base = name == null || name.isBlank() ? "column_" + (names.size() + 1) : name;
            String unused = base;
            for (int number = 2; !names.add(unused); number++) {
                unused = base + "_" + number;
            }
        }
        return List.copyOf(names);
    }

    private static boolean startsWithDigit(@Nullable String text) {
        return text != null && !text.isEmpty() && text.charAt(0) >= '0' && text.charAt(0) <= '9';
    }

    /** The arrays among the elements of an array. */
    private final class InnerArrays {
        /** The strings of the first two, with null for any other value. */
        final List<@Nullable String> first = new ArrayList<>();

        final List<@Nullable String> second = new ArrayList<>();
        final Set<String> keys = new LinkedHashSet<>();
        long count;
        long cells;
        long objects;
        long arrays;

        /** Whether one after the first holds more than nulls and words. */
        boolean hasValuesBelow;

        /** Reads one, and returns how many plain values it holds. */
        long read() throws IOException {
            List<@Nullable String> strings = count == 0 ? first : count == 1 ? second : null;
            long values = 0;
            count++;
            for (JsonToken cell = parser.nextToken(); cell != JsonToken.END_ARRAY; cell = parser.nextToken()) {
                cells++;
                arrays += cell == JsonToken.START_ARRAY ? 1 : 0;
                objects += cell == JsonToken.START_OBJECT ? 1 : 0;
                if (count > 1 && count <= SAMPLE_ROWS && cell != JsonToken.VALUE_NULL && !hasValuesBelow) {
                    hasValuesBelow = cell != JsonToken.VALUE_STRING
                            || TextValues.looksLikeValue(Objects.requireNonNullElse(name(), ""));
                }
                if (strings != null && strings.size() < mostColumns) {
                    strings.add(name());
                }
                values += skim(complete || objects <= SAMPLE_ROWS ? keys : null);
            }
            return values;
        }

        boolean holdObjects() {
            return objects > 0 && objects == cells;
        }

        /** Arrays that hold only further arrays are a shape or a cube, and no rows. */
        boolean areRows(long elements) {
            return count * 2 > elements && arrays < cells;
        }

        /** Names are strings that differ, and no figure stands above another that is a string too. */
        boolean startWithHeader() {
            return !first.contains(null)
                    && new HashSet<>(first).size() == first.size()
                    && IntStream.range(0, Math.min(first.size(), second.size()))
                            .noneMatch(at -> startsWithDigit(first.get(at)) && startsWithDigit(second.get(at)));
        }
    }
}
