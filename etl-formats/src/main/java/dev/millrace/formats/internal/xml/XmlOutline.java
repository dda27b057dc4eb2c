package dev.millrace.formats.internal.xml;

import dev.millrace.formats.Limits;
import dev.millrace.formats.internal.input.Limit;
import java.io.IOException;
import java.util.Objects;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Builds the outline of a document as its elements go by: one part for each path of names. */
final class XmlOutline {
    private final XmlCursor cursor;
    private final String file;
    private final Limits limits;
    private @Nullable XmlPart root;
    private @Nullable XmlPart current;
    private int parts;
    private boolean ended;

    XmlOutline(XmlCursor cursor, String file, Limits limits) {
        this.cursor = cursor;
        this.file = file;
        this.limits = limits;
    }

    XmlPart root() {
        return Objects.requireNonNull(root);
    }

    boolean hasEnded() {
        return ended;
    }

    /** Reads so many more elements, or to the end. */
    void read(long elements) throws IOException {
        for (long seen = 0; seen < elements && !ended; ) {
            switch (cursor.next()) {
                case START -> {
                    seen++;
                    if (isFull() && isInsideRows()) {
                        cursor.skipElement();
                    } else {
                        addAttributes(enter());
                    }
                }
                case END -> leave();
                case TEXT, CDATA -> addText();
                case END_OF_FILE -> ended = true;
            }
        }
    }

    /** Counts the element at which the cursor stands. */
    XmlPart enter() {
        XmlPart parent = current;
        XmlPart part = parent == null ? newPart(null, null) : child(parent);
        root = parent == null ? part : root;
        long parentNumber = parent == null ? 0 : parent.count;
        part.count++;
        part.repeats |= part.latestParent == parentNumber;
        part.parents += part.latestParent == parentNumber ? 0 : 1;
        part.latestParent = parentNumber;
        current = part;
        return part;
    }

    /** Notes the attributes of the element that was just entered, and the columns that it gives its parent. */
    void addAttributes(XmlPart part) {
        XMLStreamReader element = cursor.current();
        String field = XmlRows.fieldName(element);
        part.isNamedByAttribute |= field != null;
        EnclosingElements.Value value = GenericSdmx.holds(part) ? GenericSdmx.value(cursor) : null;
        if (value != null && part.parent != null && GenericSdmx.isKey(part)) {
            XmlPart owner = part.parent.parent;
            if (owner != null && addColumn(owner, value.name())) {
                owner.attributes.add(value.name());
            }
        } else if (!GenericSdmx.holdsKeys(part)) {
            addColumn(part.parent, field == null ? part.name : field);
            if (part.parent != null && field == null) {
                part.parent.addName(XmlNames.Name.ofElement(element, part.parent.namespace));
            }
        }
        for (int index = 0; index < element.getAttributeCount(); index++) {
            if (XmlRows.isData(element, index) && !KnownDocuments.hasBareRows(part)) {
                String name = element.getAttributeLocalName(index);
                part.values++;
                if (addColumn(part, name)) {
                    part.attributes.add(name);
                }
                part.addName(XmlNames.Name.ofAttribute(element, index));
                if (field != null && !XmlRows.namesField(name) && !XmlRows.holdsFieldValue(name)) {
                    addColumn(part.parent, field + "_" + name);
                }
            }
        }
    }

    void addText() {
        XmlPart part = current;
        if (part != null
                && part.latestWithText < part.count
                && !cursor.current().isWhiteSpace()) {
            part.latestWithText = part.count;
            part.hasText = true;
            part.values++;
        }
    }

    void leave() {
        current = Objects.requireNonNull(current).parent;
    }

    private XmlPart child(XmlPart parent) {
        String label = KnownDocuments.label(root(), cursor);
        String key = label == null ? cursor.name() : cursor.name() + " " + label;
        XmlPart child = parent.children.get(key);
        if (child == null) {
            child = newPart(parent, KnownDocuments.dumpedTable(parent, cursor.name(), label));
            parent.children.put(key, child);
        }
        return child;
    }

    private XmlPart newPart(@Nullable XmlPart parent, @Nullable String dumpedTable) {
        Limit.COLUMNS.check((long) ++parts - limits.nestingDepth(), limits, file, cursor.line());
        String namespace = Objects.requireNonNullElse(cursor.current().getNamespaceURI(), "");
        return new XmlPart(cursor.name(), namespace, parent, dumpedTable);
    }

    private boolean addColumn(@Nullable XmlPart part, String name) {
        return part != null && part.columns.size() < limits.columns() && part.columns.add(name);
    }

    /** Rows may have any number of paths in them. Half of the parts are kept for what lies between the rows. */
    private boolean isFull() {
        return parts > limits.nestingDepth() + limits.columns() / 2
                && current != null
                && !current.children.containsKey(cursor.name());
    }

    private boolean isInsideRows() {
        XmlPart part = current;
        while (part != null && !part.repeats) {
            part = part.parent;
        }
        return part != null;
    }
}
