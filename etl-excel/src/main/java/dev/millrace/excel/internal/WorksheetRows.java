package dev.millrace.excel.internal;

import dev.millrace.formats.internal.input.HeapShare;
import dev.millrace.formats.internal.sheet.NumberFormat;
import dev.millrace.formats.internal.sheet.SheetCell;
import dev.millrace.formats.internal.sheet.SheetRows;
import dev.millrace.formats.internal.xml.XmlCursor;
import dev.millrace.internal.typing.CellKind;
import java.io.IOException;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** The rows of one worksheet that are not blank, in order. */
final class WorksheetRows extends SheetRows {
    private static final int MAX_COLUMNS = 16_384;

    private final Parts parts;
    private final Book book;
    private final SharedStrings strings;
    private final XmlCursor cursor;
    private final CellText text;
    private final DoubleSupplier share;
    private boolean inData;

    /** Whether the row is data even if it shows nothing. */
    private boolean marked;

    /** Takes over the parts and the strings, unless it fails. */
    WorksheetRows(Parts parts, Book book, Book.Worksheet sheet, SharedStrings strings) throws IOException {
        this.parts = parts;
        this.book = book;
        this.strings = strings;
        cursor = parts.open(sheet.part());
        share = parts.latestShare;
        text = new CellText(cursor, parts);
        while (!inData && cursor.nextChild()) {
            inData = cursor.name().equals("sheetData");
            if (!inData) {
                cursor.skipElement();
            }
        }
    }

    @Override
    public boolean next() throws IOException {
        while (inData && cursor.nextChild()) {
            try {
                readRow();
            } catch (NumberFormatException e) {
                throw parts.damaged("row " + line + " has a broken number");
            }
            if (marked || SheetCell.anyFilled(cells)) {
                return true;
            }
        }
        inData = false;
        while (cursor.next() != XmlCursor.Event.END_OF_FILE) {
            // Damage shows only in the checksum at the part's end.
        }
        return false;
    }

    @Override
    public OptionalDouble share() {
        return OptionalDouble.of(share.getAsDouble());
    }

    @Override
    public void verify() throws IOException {
        strings.verify();
    }

    @Override
    public void close() throws IOException {
        try (parts;
                strings) {
            cursor.close();
        }
    }

    private void readRow() throws IOException {
        String number = cursor.attribute("r");
        line = number == null ? line + 1 : Integer.parseUnsignedInt(number);
        cells.clear();
        marked = false;
        long characters = 0;
        for (int column = -1; cursor.nextChild(); ) {
            if (!cursor.name().equals("c")) {
                cursor.skipElement();
                continue;
            }
            column = column(cursor.attribute("r"), column);
            marked |= column == 0 && format(cursor.attribute("s")).kind() == NumberFormat.Kind.EMPTY_ROW;
            SheetCell cell = readCell(column);
            if (cell != null) {
                cells.add(cell);
                characters += cell.text().length();
                HeapShare.check(characters, parts.limits, parts.file, line);
            }
        }
    }

    private int column(@Nullable String reference, int previous) {
        int number = reference == null ? previous + 2 : 0;
        for (int at = 0;
                reference != null && at < reference.length() && reference.charAt(at) >= 'A' && number <= MAX_COLUMNS;
                at++) {
            number = number * SheetCell.LETTERS + Character.toUpperCase(reference.charAt(at)) - 'A' + 1;
        }
        if (number - 1 <= previous || number > MAX_COLUMNS) {
            throw parts.damaged("the cells of row " + line + " are out of order or out of range");
        }
        return number - 1;
    }

    private @Nullable SheetCell readCell(int column) throws IOException {
        String type = Objects.requireNonNullElse(cursor.attribute("t"), "n");
        String style = cursor.attribute("s");
        String stored = null;
        boolean computed = false;
        while (cursor.nextChild()) {
            switch (cursor.name()) {
                case "v" -> stored = text.plain();
                case "is" -> stored = text.rich();
                default -> {
                    computed |= cursor.name().equals("f");
                    cursor.skipElement();
                }
            }
        }
        if (stored == null || (stored.isEmpty() && !type.equals("inlineStr"))) {
            // A formula's empty text is how spreadsheets say "nothing here".
            return computed && (stored == null || !type.equals("str")) ? SheetCell.uncomputed(column) : null;
        }
        return switch (type) {
            case "n" -> format(style).read(column, stored.strip(), computed, book.dates());
            case "s" -> new SheetCell(column, CellKind.TEXT, strings.get(Integer.parseInt(stored.strip())), null);
            case "b" ->
                new SheetCell(
                        column, CellKind.BOOLEAN, String.valueOf(stored.equals("1") || stored.equals("true")), null);
            case "e" -> SheetCell.error(column, stored);
            case "d" -> format(style).readIso(column, stored.strip());
            default -> new SheetCell(column, CellKind.TEXT, stored, null);
        };
    }

    private NumberFormat format(@Nullable String style) {
        int index = style == null || style.isEmpty() ? 0 : Integer.parseInt(style);
        return index >= 0 && index < book.formats().size() ? book.formats().get(index) : NumberFormat.GENERAL;
    }
}
