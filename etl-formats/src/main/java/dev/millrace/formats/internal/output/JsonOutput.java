package dev.millrace.formats.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.value.JsonWriter;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Vector;
import java.io.OutputStream;
import java.util.Arrays;

/** One object for each row, on a line of its own. Every object has every key, so that no column is lost. */
public enum JsonOutput implements OutputFormat {
    ARRAY,
    LINES;

    private static final byte[] NULL = "null".getBytes(UTF_8);

    @Override
    public Encoder open(Schema schema, OutputStream out, RunContext context) {
        return new JsonEncoder(schema, out, this == ARRAY);
    }

    private static final class JsonEncoder extends TextEncoder {
        private final boolean inArray;
        private final byte[][] keys;
        private boolean started;

        JsonEncoder(Schema schema, OutputStream out, boolean inArray) {
            super(out);
            this.inArray = inArray;
            keys = new byte[schema.size()][];
            Arrays.setAll(
                    keys,
                    column -> ((column == 0 ? "" : ",")
                                    + JsonWriter.write(schema.column(column).name()) + ":")
                            .getBytes(UTF_8));
        }

        @Override
        void appendRow(Vector[] columns, int row) {
            if (inArray) {
                text.appendAscii(started ? ',' : '[').appendAscii('\n');
            }
            started = true;
            text.appendAscii('{');
            for (int column = 0; column < columns.length; column++) {
                text.append(keys[column]);
                appendValue(columns[column], row);
            }
            text.appendAscii('}');
            if (!inArray) {
                text.appendAscii('\n');
            }
        }

        @Override
        void appendEnd() {
            if (inArray) {
                text.append(started ? "\n]\n" : "[]\n");
            }
        }

        private void appendValue(Vector vector, int row) {
            if (vector.isNull(row)) {
                text.append(NULL);
            } else if (isBare(vector, row)) {
                text.appendValue(vector, row);
            } else if (vector.type() == Type.TEXT && needsEscapes(vector, row)) {
                text.appendAscii('"')
                        .appendEscaped(vector, row, JsonWriter::write)
                        .appendAscii('"');
            } else {
                text.appendAscii('"').appendValue(vector, row).appendAscii('"');
            }
        }

        private static boolean isBare(Vector vector, int row) {
            return switch (vector.type()) {
                case BOOLEAN, INTEGER, DECIMAL, JSON -> true;
                case FLOAT -> Double.isFinite(vector.getDouble(row));
                case TEXT, DATE, TIME, TIMESTAMP, INSTANT, BYTES -> false;
            };
        }

        private static boolean needsEscapes(Vector vector, int row) {
            byte[] bytes = vector.bytes();
            for (int at = vector.start(row); at < vector.end(row); at++) {
                if ((bytes[at] & 0xFF) < ' ' || bytes[at] == '"' || bytes[at] == '\\') {
                    return true;
                }
            }
            return false;
        }
    }
}
