package dev.millrace.formats.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.formats.internal.xml.XmlEscapes;
import dev.millrace.internal.text.Messages;
import dev.millrace.spi.Batch;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Vector;
import java.io.OutputStream;
import java.util.HexFormat;

/** One element for each row, with a child for each column. A null is {@code xsi:nil}; empty text is an empty element. */
public record XmlOutput(String rootName, String rowName) implements OutputFormat {
    public static final XmlOutput DEFAULT = new XmlOutput("rows", "row");

    private static final byte[] NIL = " xsi:nil=\"true\"/>".getBytes(UTF_8);
    private static final byte[] PRESERVE = " xml:space=\"preserve\"".getBytes(UTF_8);
    private static final byte[] AMPERSAND = "&amp;".getBytes(UTF_8);
    private static final byte[] LESS = "&lt;".getBytes(UTF_8);
    private static final byte[] GREATER = "&gt;".getBytes(UTF_8);
    private static final byte[] RETURN = "&#13;".getBytes(UTF_8);

    @Override
    public Encoder open(Schema schema, OutputStream out, RunContext context) {
        return new XmlEncoder(schema, out, context);
    }

    private final class XmlEncoder extends TextEncoder {
        private final Schema schema;
        private final RunContext context;
        private final byte[] rowStart = tag("  <", rowName, ">");
        private final byte[] rowEnd = tag("</", rowName, ">\n");
        private final byte[][] starts;
        private final byte[][] ends;

        XmlEncoder(Schema schema, OutputStream out, RunContext context) {
            super(out);
            this.schema = schema;
            this.context = context;
            starts = schema.names().stream().map(name -> tag("<", name, "")).toArray(byte[][]::new);
            ends = schema.names().stream().map(name -> tag("</", name, ">")).toArray(byte[][]::new);
            text.append("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
            text.append(tag("<", rootName, " xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">\n"));
        }

        /** Rejects have nowhere else to go, so there a forbidden character is spelt out. */
        @Override
        public int write(Batch batch) {
            boolean holdsRejects = context.purpose() == RunContext.Purpose.REJECTS
                    || context.purpose() == RunContext.Purpose.REJECTS_AFTER_FAILURE;
            return super.write(holdsRejects ? batch : withoutForbidden(batch));
        }

        @Override
        void appendRow(Vector[] columns, int row) {
            text.append(rowStart);
            for (int column = 0; column < columns.length; column++) {
                Vector vector = columns[column];
                text.append(starts[column]);
                if (vector.isNull(row)) {
                    text.append(NIL);
                } else if (isText(vector)) {
                    appendContent(vector.bytes(), vector.start(row), vector.end(row));
                    text.append(ends[column]);
                } else {
                    text.appendAscii('>').appendValue(vector, row).append(ends[column]);
                }
            }
            text.append(rowEnd);
        }

        @Override
        void appendEnd() {
            text.append(tag("</", rootName, ">\n"));
        }

        private void appendContent(byte[] bytes, int start, int end) {
            if (start < end && ((bytes[start] & 0xFF) <= ' ' || (bytes[end - 1] & 0xFF) <= ' ')) {
                text.append(PRESERVE);
            }
            text.appendAscii('>');
            int copied = start;
            for (int at = start; at < end; at++) {
                int forbidden = forbiddenAt(bytes, at);
                byte[] replacement = switch (bytes[at]) {
                    case '&' -> AMPERSAND;
                    case '<' -> LESS;
                    case '>' -> GREATER;
                    case '\r' -> RETURN;
                    default -> forbidden < 0 ? null : ("\\u" + hex(forbidden)).getBytes(UTF_8);
                };
                if (replacement != null) {
                    text.append(bytes, copied, at).append(replacement);
                    copied = at + (forbidden > ' ' ? 3 : 1);
                }
            }
            text.append(bytes, copied, end);
        }

        private Batch withoutForbidden(Batch batch) {
            RowFaults faults = new RowFaults();
            for (int column = 0; column < schema.size(); column++) {
                Vector vector = batch.column(column);
                for (int row = 0; isText(vector) && row < batch.size(); row++) {
                    int forbidden = firstForbidden(vector, row);
                    if (forbidden >= 0) {
                        faults.add(
                                row,
                                schema.column(column).name(),
                                Messages.quote(vector.getString(row))
                                        + " has the character U+" + hex(forbidden)
                                        + ", which XML cannot hold. Remove it with derive(...), or write another format");
                    }
                }
            }
            return faults.reject(context, schema, batch, batch);
        }
    }

    private static boolean isText(Vector vector) {
        return vector.type() == Type.TEXT || vector.type() == Type.JSON;
    }

    private static int firstForbidden(Vector vector, int row) {
        int forbidden = -1;
        for (int at = vector.start(row); forbidden < 0 && at < vector.end(row); at++) {
            forbidden = forbiddenAt(vector.bytes(), at);
        }
        return forbidden;
    }

    /** Returns the character that starts here if XML 1.0 forbids it (most controls, U+FFFE, U+FFFF), or else -1. */
    private static int forbiddenAt(byte[] utf8, int at) {
        int first = utf8[at] & 0xFF;
        if (first < ' ') {
            return first == '\t' || first == '\n' || first == '\r' ? -1 : first;
        }
        return first == 0xEF && utf8[at + 1] == (byte) 0xBF && (utf8[at + 2] & 0xFE) == 0xBE
                ? 0xFFFE + (utf8[at + 2] & 1)
                : -1;
    }

    private static String hex(int character) {
        return HexFormat.of().withUpperCase().toHexDigits((char) character);
    }

    private static byte[] tag(String before, String name, String after) {
        return (before + XmlEscapes.encodeName(name) + after).getBytes(UTF_8);
    }
}
