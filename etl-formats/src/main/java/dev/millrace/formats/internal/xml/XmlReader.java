package dev.millrace.formats.internal.xml;

import dev.millrace.formats.Limits;
import dev.millrace.formats.internal.document.Candidate;
import dev.millrace.formats.internal.document.TableChoice;
import dev.millrace.formats.internal.input.HeapShare;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.read.CellReader;
import dev.millrace.formats.internal.read.CellsBuilder;
import dev.millrace.formats.internal.xml.XmlFile.Choice;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.Workers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass over the rows of a document. It outlines all that lies between them, so that no other table goes unseen. */
final class XmlReader implements CellReader {
    private final XmlFile layout;
    private final XmlTable table;
    private final String file;
    private final XmlCursor cursor;
    private final CellsBuilder cells;
    private final XmlRows rows;
    private final XmlOutline outline;
    private final EnclosingElements around;
    private final Set<XmlPart> rowParts = new LinkedHashSet<>();
    private @Nullable XmlPart latest;
    private boolean isBare;
    private boolean isGenericSdmx;
    private long count;

    XmlReader(XmlFile layout, Input input) throws IOException {
        this.layout = layout;
        Limits limits = layout.options.limits();
        table = layout.table;
        file = input.name();
        cursor = XmlCursor.of(input, layout.options);
        cells = new CellsBuilder(file, limits);
        rows = new XmlRows(cursor, new XmlNames(table.sharedNames()), cells, file, limits);
        outline = new XmlOutline(cursor, file, limits);
        around = new EnclosingElements(table);
    }

    @Override
    public Workers.@Nullable Task<List<Cells>> next() throws IOException {
        boolean more = true;
        while (more && !cells.isFull()) {
            switch (cursor.next()) {
                case START -> start();
                case END -> end();
                case TEXT, CDATA -> outline.addText();
                case END_OF_FILE -> more = false;
            }
        }
        if (!more) {
            checkWhatWasPassedOver();
        }
        List<Cells> built = cells.build();
        return built.isEmpty() ? null : () -> built;
    }

    @Override
    public void close() throws IOException {
        cursor.close();
    }

    private void start() throws IOException {
        XmlPart part = outline.enter();
        if (part != latest) {
            if (!table.matches(part)) {
                enterOther(part);
                return;
            }
            latest = part;
            isGenericSdmx = GenericSdmx.holds(part) && part.name.equals("Obs");
            isBare = KnownDocuments.hasBareRows(part);
            if (rowParts.add(part) && part.parent != null) {
                part.parent.columns.add(part.name);
            }
        }
        rows.start(cursor.line(), isBare ? List.of() : around.values());
        if (table.isKeyed()) {
            rows.add(Candidate.KEY_COLUMN, XmlEscapes.decodeName(part.name));
        }
        if (isGenericSdmx) {
            readObservation();
        } else {
            part.values += rows.read(!isBare);
        }
        rows.end();
        count++;
        outline.leave();
    }

    private void enterOther(XmlPart part) {
        outline.addAttributes(part);
        EnclosingElements.Value key = GenericSdmx.isKey(part) ? GenericSdmx.value(cursor) : null;
        if (key != null) {
            around.addToOuter(key);
        }
        around.enter(part, cursor, count);
    }

    /** Each value at any depth of a generic observation is a column. */
    private void readObservation() throws IOException {
        String element = cursor.name();
        StringBuilder text = new StringBuilder();
        for (XmlCursor.Event event = cursor.next(); event != XmlCursor.Event.END; event = cursor.next()) {
            if (event == XmlCursor.Event.START) {
                EnclosingElements.Value value = GenericSdmx.value(cursor);
                if (value != null) {
                    rows.add(value.name(), value.text());
                }
                readObservation();
            } else if (!cursor.current().isWhiteSpace()) {
                cursor.appendText(text);
                HeapShare.check(text.length(), layout.options.limits(), file, cursor.line());
            }
        }
        if (!text.isEmpty()) {
            rows.add(element, text.toString().trim());
        }
    }

    /** A group with no rows is a row itself, or its attributes would be lost. */
    private void end() {
        EnclosingElements.Element element = around.innermost();
        if (element.rowsBefore() == count && !element.attributes().isEmpty() && table.isGroup(element.part())) {
            rows.start(element.line(), around.values());
            rows.end();
            count++;
        }
        around.leave();
        outline.leave();
    }

    private void checkWhatWasPassedOver() {
        if (layout.choice == Choice.SAMPLED) {
            refuseRivals();
        }
        if (layout.choice != Choice.GIVEN) {
            Stream<String> attributes = outline.root().attributes.isEmpty() || rowParts.contains(outline.root())
                    ? Stream.of()
                    : Stream.of(outline.root() + "/@*");
            Stream<String> elements = TableChoice.passedOver(rowParts).stream()
                    .filter(part -> !GenericSdmx.holdsKeys(part))
                    .map(XmlPart::toString);
            layout.notes = Candidate.notes(
                    file,
                    layout.name,
                    Stream.concat(elements, attributes).distinct().toList());
        }
    }

    private void refuseRivals() {
        List<String> names = rows.names();
        rowParts.forEach(part -> part.columns.addAll(names));
        List<Candidate<XmlTable>> candidates = new ArrayList<>(new XmlTables(outline.root()).candidates());
        if (candidates.stream().noneMatch(candidate -> candidate.name().equals(layout.name))) {
            candidates.add(new Candidate<>(layout.name, count, names, table));
        }
        if (candidates.size() > 1) {
            throw Candidate.ambiguous(file, candidates);
        }
    }
}
