package dev.millrace.jdbc.sqlserver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.millrace.jdbc.internal.catalog.DeclaredType;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HexFormat;

/** A column in SQL Server's wire protocol, TDS: its type's code, its size in bytes or {@link #MAX}, and its digits. */
record TdsColumn(String name, int code, int size, int precision, int scale) {
    static final int MAX = 0xFFFF;

    private static final int GUID = 0x24;
    private static final int INTEGER = 0x26;
    private static final int DATE = 0x28;
    private static final int TIME = 0x29;
    private static final int DATETIME2 = 0x2A;
    private static final int DATETIMEOFFSET = 0x2B;
    private static final int BIT = 0x68;
    private static final int DECIMAL = 0x6A;
    private static final int FLOAT = 0x6D;
    private static final int MONEY = 0x6E;
    private static final int DATETIME = 0x6F;
    private static final int VARBINARY = 0xA5;
    private static final int VARCHAR = 0xA7;
    private static final int CHAR = 0xAF;
    private static final int NVARCHAR = 0xE7;

    /** SQL_Latin1_General_CP1_CI_AS. */
    static final String COLLATION = "0904d00034";

    /** Returns the column for a type as T-SQL declares it. */
    static TdsColumn of(String name, String sql) {
        DeclaredType type = DeclaredType.parse(sql);
        int first = type.number(0, 0);
        return switch (type.name()) {
            case "bit" -> sized(name, BIT, 1);
            case "tinyint" -> sized(name, INTEGER, 1);
            case "smallint" -> sized(name, INTEGER, 2);
            case "int", "timestamp" -> sized(name, INTEGER, 4);
            case "bigint" -> sized(name, INTEGER, 8);
            case "real" -> sized(name, FLOAT, 4);
            case "float" -> sized(name, FLOAT, 8);
            case "smallmoney" -> sized(name, MONEY, 4);
            case "money" -> sized(name, MONEY, 8);
            case "decimal" -> new TdsColumn(name, DECIMAL, 17, first, type.number(1, 0));
            case "date" -> sized(name, DATE, 0);
            case "time" -> new TdsColumn(name, TIME, 0, 0, first);
            case "datetime2" -> new TdsColumn(name, DATETIME2, 0, 0, first);
            case "datetimeoffset" -> new TdsColumn(name, DATETIMEOFFSET, 0, 0, first);
            case "smalldatetime" -> sized(name, DATETIME, 4);
            case "datetime" -> sized(name, DATETIME, 8);
            case "uniqueidentifier" -> sized(name, GUID, 16);
            case "varbinary", "binary" -> sized(name, VARBINARY, first == 0 ? MAX : first);
            case "varchar" -> sized(name, VARCHAR, first == 0 ? MAX : first);
            case "nvarchar", "xml" -> sized(name, NVARCHAR, first == 0 ? MAX : 2 * first);
            default -> throw new IllegalArgumentException(sql);
        };
    }

    static TdsColumn readType(ByteBuffer in) {
        int code = in.get() & 0xFF;
        if (code >= VARBINARY) {
            int size = in.getShort() & MAX;
            take(in, code == VARBINARY ? 0 : COLLATION.length() / 2);
            return sized("", code, size);
        }
        return switch (code) {
            case DATE -> sized("", code, 0);
            case TIME, DATETIME2, DATETIMEOFFSET -> new TdsColumn("", code, 0, 0, in.get());
            case DECIMAL -> new TdsColumn("", code, in.get(), in.get(), in.get());
            default -> sized("", code, in.get());
        };
    }

    void writeType(TdsOutput out) {
        out.number(code, 1);
        if (code >= VARBINARY) {
            out.number(size, 2).hex(code == VARBINARY ? "" : COLLATION);
        } else if (code == DECIMAL) {
            out.number(size, 1).number(precision, 1).number(scale, 1);
        } else if (code != DATE) {
            out.number(size == 0 ? scale : size, 1);
        }
    }

    /** Returns a value as T-SQL would spell it. */
    String readValue(ByteBuffer in) {
        byte[] bytes = readBytes(in);
        if (bytes == null) {
            return "null";
        }
        return switch (code) {
            case BIT, INTEGER -> "" + (bytes.length == 1 ? bytes[0] & 0xFF : signed(bytes, 0, bytes.length));
            case FLOAT ->
                bytes.length == 4
                        ? "" + Float.intBitsToFloat((int) signed(bytes, 0, 4))
                        : "" + Double.longBitsToDouble(signed(bytes, 0, 8));
            case MONEY ->
                "$"
                        + BigDecimal.valueOf(
                                bytes.length == 4
                                        ? signed(bytes, 0, 4)
                                        : (signed(bytes, 0, 4) << 32) | (signed(bytes, 4, 8) & 0xFFFF_FFFFL),
                                4);
            case DECIMAL ->
                (bytes[0] == 0 ? "-" : "")
                        + new BigDecimal(new BigInteger(1, reversed(bytes, 1, bytes.length)), scale).toPlainString();
            case DATE -> "date '" + day(bytes, 0) + "'";
            case DATETIME2 ->
                "datetime2 '" + day(bytes, 5).atTime(LocalTime.ofNanoOfDay(100 * unsigned(bytes, 0, 5))) + "'";
            case NVARCHAR -> "N'" + new String(bytes, UTF_16LE) + "'";
            case VARCHAR, CHAR -> "'" + new String(bytes, ISO_8859_1) + "'";
            default -> "0x" + HexFormat.of().formatHex(bytes);
        };
    }

    /** Writes a number, a short text, or the bytes of any other value of a fixed size. */
    void writeValue(TdsOutput out, Object value) {
        if (value == null) {
            out.hex(code == NVARCHAR ? "ffff" : "00");
        } else if (value instanceof String text) {
            out.number(2L * text.length(), 2).text(text);
        } else if (value instanceof Number number) {
            out.number(size, 1).number(number.longValue(), size);
        } else {
            out.number(((byte[]) value).length, 1).bytes((byte[]) value);
        }
    }

    static byte[] take(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    private byte[] readBytes(ByteBuffer in) {
        if (code < VARBINARY) {
            int length = in.get();
            return length == 0 ? null : take(in, length);
        } else if (size != MAX) {
            int length = in.getShort();
            return length < 0 ? null : take(in, length);
        } else if (in.getLong() == -1) {
            return null;
        }
        ByteArrayOutputStream chunks = new ByteArrayOutputStream();
        for (int length = in.getInt(); length > 0; length = in.getInt()) {
            chunks.writeBytes(take(in, length));
        }
        return chunks.toByteArray();
    }

    private static TdsColumn sized(String name, int code, int size) {
        return new TdsColumn(name, code, size, 0, 0);
    }

    private static LocalDate day(byte[] bytes, int from) {
        return LocalDate.of(1, 1, 1).plusDays(unsigned(bytes, from, from + 3));
    }

    private static long signed(byte[] bytes, int from, int to) {
        return new BigInteger(reversed(bytes, from, to)).longValue();
    }

    private static long unsigned(byte[] bytes, int from, int to) {
        return new BigInteger(1, reversed(bytes, from, to)).longValue();
    }

    private static byte[] reversed(byte[] bytes, int from, int to) {
        byte[] reversed = new byte[to - from];
        for (int index = 0; index < reversed.length; index++) {
            reversed[index] = bytes[to - 1 - index];
        }
        return reversed;
    }
}
