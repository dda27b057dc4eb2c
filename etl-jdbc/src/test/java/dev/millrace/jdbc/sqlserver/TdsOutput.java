package dev.millrace.jdbc.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** The tokens of a server's reply in TDS. Numbers are little-endian. */
final class TdsOutput {
    private static final int MORE = 0x01;
    private static final int ERROR = 0x02;
    private static final int COUNTED = 0x10;
    private static final int SELECT = 0xC1;
    private static final int INSERT = 0xC3;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    /** Returns a result whose columns are numbers or text, as its first row has them. */
    static TdsOutput rows(List<? extends List<?>> rows) {
        List<?> first = rows.isEmpty() ? List.of(0) : rows.get(0);
        return rows(
                first.stream()
                        .map(value -> TdsColumn.of("c", value instanceof Number ? "bigint" : "nvarchar(4000)"))
                        .toList(),
                rows);
    }

    static TdsOutput rows(List<TdsColumn> columns, List<? extends List<?>> rows) {
        TdsOutput reply = new TdsOutput().hex("81").number(columns.size(), 2);
        for (TdsColumn column : columns) {
            // No user type; nullable and updatable.
            column.writeType(reply.hex("00000000" + "0900"));
            reply.number(column.name().length(), 1).text(column.name());
        }
        for (List<?> row : rows) {
            reply.hex("d1");
            for (int column = 0; column < columns.size(); column++) {
                columns.get(column).writeValue(reply, row.get(column));
            }
        }
        return reply.done(COUNTED, SELECT, rows.size());
    }

    static TdsOutput row(Object... values) {
        return rows(List.of(Arrays.asList(values)));
    }

    /** Adds the count of a statement in a trigger, which more will follow. */
    TdsOutput triggerCount(long rows) {
        return hex("ff").number(COUNTED | MORE, 2).number(INSERT, 2).number(rows, 8);
    }

    TdsOutput count(long rows) {
        return done(COUNTED, INSERT, rows);
    }

    TdsOutput error(int number, String message) {
        return errorBeforeAnother(number, message).done(ERROR, INSERT, 0);
    }

    TdsOutput errorBeforeAnother(int number, String message) {
        // State 1 and severity 16; then no server, no procedure, and line 1.
        byte[] body = new TdsOutput()
                .number(number, 4)
                .hex("0110")
                .number(message.length(), 2)
                .text(message)
                .hex("000001000000")
                .toBytes();
        return hex("aa").number(body.length, 2).bytes(body);
    }

    TdsOutput done(int status, int command, long rows) {
        return hex("fd").number(status, 2).number(command, 2).number(rows, 8);
    }

    TdsOutput number(long value, int bytes) {
        for (int index = 0; index < bytes; index++) {
            out.write((int) (value >>> (8 * index)));
        }
        return this;
    }

    TdsOutput text(String text) {
        return bytes(text.getBytes(UTF_16LE));
    }

    TdsOutput hex(String digits) {
        return bytes(HexFormat.of().parseHex(digits));
    }

    TdsOutput bytes(byte[] bytes) {
        out.writeBytes(bytes);
        return this;
    }

    byte[] toBytes() {
        return out.toByteArray();
    }
}
