package dev.millrace.formats.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.formats.internal.text.Bytes;
import dev.millrace.formats.internal.text.Formulas;
import dev.millrace.internal.value.PlainText;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Vector;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Objects;

/** Spells the header or one batch as CSV. Each method that writes returns the number of cells that got an apostrophe. */
final class CsvRows {
    /** A reader that detects the delimiter may weigh any of these, so text that has one is always quoted. */
    private static final String ALWAYS_QUOTED = ",;\t|\"\r\n";

    /** Where no comma shows the delimiter, a reader weighs these too. */
    private static final String QUOTED_IN_ONE_COLUMN = " ~^\1";

    /** Without quotes, these may start a comment, a web page or the mark for null. */
    private static final String QUOTED_FIRST = "#<\\";

    private final CsvOutput format;
    private final Schema schema;
    private final TextBuffer text;
    private final boolean[] needsQuotes = new boolean[256];
    /** The first column in which {@code ""} is no value, or -1. */
    private final int firstTyped;

    private long escaped;

    CsvRows(CsvOutput format, Schema schema, OutputStream out) {
        this.format = format;
        this.schema = schema;
        this.text = new TextBuffer(out);
        this.firstTyped = schema.columns().stream()
                .map(column -> Vector.Layout.of(column.type()) == Vector.Layout.BYTES)
                .toList()
                .indexOf(false);
        for (char special :
                (ALWAYS_QUOTED + format.delimiter() + (schema.size() == 1 ? QUOTED_IN_ONE_COLUMN : "")).toCharArray()) {
            needsQuotes[special] = true;
        }
    }

    long writeStart() {
        text.append(format.byteOrderMark() ? "\uFEFF" : "");
        for (int column = 0; format.header() && column < schema.size(); column++) {
            appendText(schema.column(column).name());
            text.appendAscii(column == schema.size() - 1 ? '\n' : format.delimiter());
        }
        text.drain();
        return escaped;
    }

    long write(Batch batch) {
        Vector[] columns = new Vector[batch.width()];
        Arrays.setAll(columns, batch::column);
        for (int row = 0; row < batch.size(); row++) {
            appendRow(columns, row);
        }
        text.drain();
        return escaped;
    }

    private void appendRow(Vector[] columns, int row) {
        for (int column = 0; column < columns.length; column++) {
            if (!columns[column].isNull(row)) {
                appendCell(columns[column], row);
            } else if (column == firstTyped && isAllNull(columns, row)) {
                // Readers pass over an empty row, and outside text this is null too.
                text.append("\"\"");
            }
            text.appendAscii(column == columns.length - 1 ? '\n' : format.delimiter());
        }
    }

    private static boolean isAllNull(Vector[] columns, int row) {
        for (Vector column : columns) {
            if (!column.isNull(row)) {
                return false;
            }
        }
        return true;
    }

    private void appendCell(Vector vector, int row) {
        Type type = vector.type();
        if (type == Type.TEXT || type == Type.JSON) {
            appendText(vector.bytes(), vector.start(row), vector.end(row));
        } else if (type == Type.BYTES) {
            appendText(PlainText.of(Objects.requireNonNull(vector.get(row))));
        } else {
            text.appendValue(vector, row);
            // Semicolons go with decimal commas, so 1.125 could be 1125 to a reader, and 1.1250 cannot.
            if (format.delimiter() == ';' && isLikeThousands(vector, row)) {
                text.appendAscii('0');
            }
        }
    }

    private static boolean isLikeThousands(Vector vector, int row) {
        boolean mayBe = vector.type() == Type.FLOAT
                || (vector.type() == Type.DECIMAL && (!vector.isCompact(row) || vector.scale(row) == 3));
        return mayBe
                && PlainText.LIKE_THOUSANDS
                        .matcher(PlainText.of(Objects.requireNonNull(vector.get(row))))
                        .matches();
    }

    private void appendText(String value) {
        byte[] bytes = value.getBytes(UTF_8);
        appendText(bytes, 0, bytes.length);
    }

    private void appendText(byte[] bytes, int start, int end) {
        if (start < end && bytes[start] >= 'A' && bytes[start] != '\\' && bytes[end - 1] > ' ') {
            appendText(bytes, start, end, false, hasSpecial(bytes, start, end));
            return;
        }
        boolean escapes = format.escapesFormulas() && Formulas.needsEscape(bytes, start, end);
        escaped += escapes ? 1 : 0;
        appendText(
                bytes,
                start,
                end,
                escapes,
                start == end || hasSpecial(bytes, start, end) || hasOddEdge(bytes, start, end, escapes));
    }

    private void appendText(byte[] bytes, int start, int end, boolean escapes, boolean quoted) {
        if (quoted) {
            text.appendAscii('"');
        }
        if (escapes) {
            text.appendAscii('\'');
        }
        // Each quote ends one run and starts the next, which doubles it.
        int from = start;
        for (int quote = quoted ? Bytes.indexOf(bytes, (byte) '"', start, end) : end;
                quote < end;
                quote = Bytes.indexOf(bytes, (byte) '"', quote + 1, end)) {
            text.append(bytes, from, quote + 1);
            from = quote;
        }
        text.append(bytes, from, end);
        if (quoted) {
            text.appendAscii('"');
        }
    }

    /** Tells whether a reader might trim an end of the text, or take it for a mark. */
    private static boolean hasOddEdge(byte[] bytes, int start, int end, boolean escapes) {
        int last = end - 1;
        while ((bytes[last] & 0xC0) == 0x80) {
            last--;
        }
        int first = escapes ? '\'' : characterAt(bytes, start, end);
        return Formulas.isBlank(first)
                || Formulas.isBlank(characterAt(bytes, last, end))
                || QUOTED_FIRST.indexOf(first) >= 0
                || (first == '\'' && bytes[last] == '\'');
    }

    private static int characterAt(byte[] bytes, int at, int end) {
        return bytes[at] >= 0 ? bytes[at] : new String(bytes, at, Math.min(4, end - at), UTF_8).codePointAt(0);
    }

    private boolean hasSpecial(byte[] bytes, int start, int end) {
        boolean found = false;
        for (int at = start; at < end; at++) {
            found |= needsQuotes[bytes[at] & 0xFF];
        }
        return found;
    }
}
