package dev.millrace.formats.internal.xml;

import dev.millrace.formats.Limits;
import dev.millrace.formats.internal.input.HeapShare;
import dev.millrace.formats.internal.input.Limit;
import dev.millrace.formats.internal.read.CellsBuilder;
import dev.millrace.internal.typing.CellKind;
import dev.millrace.internal.value.JsonWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * Turns an element into a row. Its attributes and children are the columns; a child with attributes or children of its
 * own is a JSON object, and a name that occurs again is a list.
 */
final class XmlRows {
    /** The key of an element's own text, beside its attributes and children. */
    private static final String TEXT_KEY = "value";

    /** About the heap that one part of a nested value takes, in the unit of {@link HeapShare}. */
    private static final int PART_WEIGHT = 32;

    /** Stands for the text from {@link #textStart} to {@link #textEnd}, so that a plain value needs no object. */
    private static final Object IN_BUFFER = new Object();

    /** What one column holds in the current row. */
    private static final class Field {
        final int column;
        long row = -1;
        int start;
        int end;

        @Nullable
        Object value;

        Field(int column) {
            this.column = column;
        }
    }

    /** The values of a name that occurs more than once. */
    private static final class Repeated extends ArrayList<@Nullable Object> {}

    private final XmlCursor cursor;
    private final XMLStreamReader event;
    private final XmlNames names;
    private final CellsBuilder cells;
    private final String file;
    private final Limits limits;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private final Map<Integer, Field> fieldsByColumn = new HashMap<>();
    private final Map<String, String> nestedKeys = new HashMap<>();
    private final List<Field> filled = new ArrayList<>();
    private char[] text = new char[256];
    private int used;
    private int textStart;
    private int textEnd;
    private long nestedWeight;
    private long values;
    private boolean readsRowAttributes;
    private long row;
    private long line;

    XmlRows(XmlCursor cursor, XmlNames names, CellsBuilder cells, String file, Limits limits) {
        this.names = names;
        this.cursor = cursor;
        this.event = cursor.current();
        this.cells = cells;
        this.file = file;
        this.limits = limits;
    }

    /** Tells an attribute that holds a value from one that instructs the parser, or serves .NET's DataSet or OData. */
    static boolean isData(XMLStreamReader element, int attribute) {
        String namespace = element.getAttributeNamespace(attribute);
        if (namespace == null || namespace.isEmpty()) {
            return true;
        }
        String name = element.getAttributeLocalName(attribute);
        return switch (namespace) {
            case XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI -> false;
            case XMLConstants.XML_NS_URI -> !name.equals("space");
            case "urn:schemas-microsoft-com:xml-diffgram-v1" -> !name.equals("id");
            case "urn:schemas-microsoft-com:xml-msdata" -> !name.equals("rowOrder");
            default -> !KnownDocuments.isOData(namespace) || !(name.equals("type") || name.equals("null"));
        };
    }

    /** Returns the column that an element such as {@code <field name="id">} stands for, if it is one. */
    static @Nullable String fieldName(XMLStreamReader element) {
        int attributes = element.getAttributeCount();
        if (attributes == 0
                || !(element.getLocalName().equalsIgnoreCase("field")
                        || element.getLocalName().equalsIgnoreCase("column"))) {
            return null;
        }
        for (int index = 0; index < attributes; index++) {
            if (namesField(element.getAttributeLocalName(index))) {
                return element.getAttributeValue(index);
            }
        }
        return null;
    }

    static boolean namesField(String attribute) {
        return attribute.equalsIgnoreCase("name");
    }

    static boolean holdsFieldValue(String attribute) {
        return attribute.equalsIgnoreCase(TEXT_KEY);
    }

    /** Returns the names that the rows so far have had. */
    List<String> names() {
        return List.copyOf(fields.keySet());
    }

    /** Starts a row with the cells that it takes from the elements around it. */
    void start(long startLine, List<EnclosingElements.Value> inherited) {
        line = startLine;
        row++;
        used = 0;
        nestedWeight = 0;
        filled.clear();
        cells.startRow(line);
        for (int index = 0; index < inherited.size(); index++) {
            add(inherited.get(index).name(), inherited.get(index).text());
        }
    }

    void add(String name, String value) {
        putField(field(name), value);
    }

    /** Reads from an element's start to its end, and returns about how many values it held. */
    long read(boolean withAttributes) throws IOException {
        values = 0;
        readsRowAttributes = withAttributes;
        readElement(true, false, null);
        return values;
    }

    void end() {
        for (Field field : filled) {
            if (field.value == IN_BUFFER) {
                cells.add(field.column, CellKind.TEXT, text, field.start, field.end - field.start);
            } else if (field.value == null) {
                cells.addNull(field.column);
            } else if (field.value instanceof String attribute) {
                cells.add(field.column, CellKind.TEXT, attribute);
            } else {
                cells.add(field.column, CellKind.NESTED, JsonWriter.write(field.value));
            }
            field.value = null;
        }
        cells.endRow();
    }

    /** Returns {@link #IN_BUFFER}, a string, a map, or null for {@code xsi:nil}. The parts of the row itself go to its fields. */
    private @Nullable Object readElement(boolean isRow, boolean insidePreserved, @Nullable String fieldName)
            throws IOException {
        Map<String, @Nullable Object> parts = null;
        // Rows share their columns, even if each is named for its key.
        String element = isRow ? "" : event.getLocalName();
        String namespace = event.getNamespaceURI();
        boolean preserved = insidePreserved;
        boolean nil = false;
        String given = null;
        for (int index = 0; index < event.getAttributeCount(); index++) {
            String name = event.getAttributeLocalName(index);
            String value = event.getAttributeValue(index);
            if (isData(event, index)) {
                if (fieldName == null && (readsRowAttributes || !isRow)) {
                    parts = put(
                            isRow,
                            parts,
                            names.of(element, XmlNames.Name.ofAttribute(event, index), isRow ? fields : parts),
                            value.trim());
                } else if (fieldName != null && holdsFieldValue(name)) {
                    given = value.trim();
                } else if (fieldName != null && !namesField(name)) {
                    add(fieldName + "_" + name, value.trim());
                }
            } else if (name.equals("space")) {
                preserved = value.equals("preserve");
            } else if (name.equals("nil") || name.equals("null")) {
                nil = value.equals("true") || value.equals("1");
            }
        }
        int start = used;
        int first = -1;
        int last = -1;
        boolean hasChildren = false;
        for (XmlCursor.Event next = cursor.next(); next != XmlCursor.Event.END; next = cursor.next()) {
            if (next == XmlCursor.Event.START) {
                String field = isRow ? fieldName(event) : null;
                String name = field == null
                        ? names.of(element, XmlNames.Name.ofElement(event, namespace), isRow ? fields : parts)
                        : field;
                parts = put(isRow, parts, name, readElement(false, preserved, field));
                hasChildren = true;
                continue;
            }
            int from = used;
            append(event.getTextCharacters(), event.getTextStart(), event.getTextLength());
            int to = used;
            if (next == XmlCursor.Event.TEXT) {
                from = skipPadding(from, to, 1);
                to = skipPadding(to - 1, from - 1, -1) + 1;
            }
            if (from < to) {
                first = first < 0 ? from : first;
                last = to;
            }
        }
        boolean hasText = first >= 0;
        if (hasChildren) {
            // Mixed content keeps the words of its children in their places.
            textStart = hasText ? skipPadding(start, used, 1) : used;
            textEnd = skipPadding(used - 1, textStart - 1, -1) + 1;
        } else {
            textStart = preserved ? start : hasText ? first : used;
            textEnd = preserved || !hasText ? used : last;
        }
        if (given != null && parts == null && !hasText) {
            return given;
        } else if (given != null) {
            add(fieldName + "_" + TEXT_KEY, given);
        }
        if (parts == null && !isRow) {
            return nil && !hasText ? null : IN_BUFFER;
        }
        return hasText ? put(isRow, parts, isRow ? event.getLocalName() : TEXT_KEY, IN_BUFFER) : parts;
    }

    private @Nullable Map<String, @Nullable Object> put(
            boolean isRow, @Nullable Map<String, @Nullable Object> parts, String name, @Nullable Object value) {
        values++;
        if (isRow) {
            putField(field(name), value);
            return null;
        }
        Map<String, @Nullable Object> map = parts == null ? new LinkedHashMap<>() : parts;
        String key = nestedKeys.computeIfAbsent(name, XmlEscapes::decodeName);
        // The parser keeps every name that it has met, so their number is limited.
        Limit.COLUMNS.check(nestedKeys.size(), limits, file, line);
        Object part = detach(value, textStart, textEnd);
        nestedWeight += key.length();
        map.put(key, map.containsKey(key) ? repeat(map.get(key), part) : part);
        return map;
    }

    private void putField(Field field, @Nullable Object value) {
        if (field.row == row) {
            field.value = repeat(detach(field.value, field.start, field.end), detach(value, textStart, textEnd));
            return;
        }
        field.row = row;
        field.value = value;
        field.start = textStart;
        field.end = textEnd;
        filled.add(field);
    }

    private Field field(String name) {
        Field field = fields.get(name);
        if (field == null) {
            field = fieldsByColumn.computeIfAbsent(cells.column(XmlEscapes.decodeName(name)), Field::new);
            fields.put(name, field);
        }
        return field;
    }

    private static Repeated repeat(@Nullable Object before, @Nullable Object value) {
        Repeated list = before instanceof Repeated known ? known : new Repeated();
        if (list.isEmpty()) {
            list.add(before);
        }
        list.add(value);
        return list;
    }

    private @Nullable Object detach(@Nullable Object value, int start, int end) {
        Object part = value == IN_BUFFER ? new String(text, start, end - start) : value;
        nestedWeight +=
                part instanceof Repeated ? 0 : PART_WEIGHT + (part instanceof String string ? string.length() : 0);
        if (nestedWeight > HeapShare.CHARACTERS) {
            throw HeapShare.exceeded(file, line);
        }
        return part;
    }

    private void append(char[] source, int offset, int length) {
        int needed = used + length;
        if (needed > text.length) {
            HeapShare.check(needed, limits, file, line);
            text = Arrays.copyOf(text, needed + needed / 2);
        }
        System.arraycopy(source, offset, text, used, length);
        used = needed;
    }

    private int skipPadding(int from, int stop, int step) {
        int at = from;
        while (at != stop && text[at] <= ' ') {
            at += step;
        }
        return at;
    }
}
