package dev.millrace.jdbc.internal.postgres;

import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Vector;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** COPY's binary format. The server checks no types in it, so each encoding is chosen by what the catalog says. */
final class BinaryCopyEncoder {
    static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);

    static final short NO_MORE_ROWS = -1;
    static final int DAYS_TO_2000 = 10_957;
    static final long SECONDS_TO_2000 = DAYS_TO_2000 * 86_400L;
    private static final byte JSONB_VERSION = 1;

    private enum Encoding {
        BOOL,
        INT2,
        INT4,
        /** Also a double, which a vector holds as its bits. */
        INT8,
        FLOAT4,
        NUMERIC,
        BYTES,
        JSONB,
        UUID,
        DATE,
        TIME,
        TIMESTAMP
    }

    private final Encoding[] encodings;
    private final NumericEncoder numerics = new NumericEncoder();

    BinaryCopyEncoder(List<TableColumn> columns) {
        this.encodings = columns.stream().map(BinaryCopyEncoder::encodingOf).toArray(Encoding[]::new);
    }

    static boolean supports(List<TableColumn> columns) {
        return columns.stream().allMatch(column -> encodingOf(column) != null);
    }

    void encode(Batch batch, CopyBuffer out) {
        Vector[] vectors = new Vector[encodings.length];
        Arrays.setAll(vectors, batch::column);

        for (int row = 0; row < batch.size(); row++) {
            out.room(2).putShort((short) vectors.length);
            for (int column = 0; column < vectors.length; column++) {
                if (vectors[column].isNull(row)) {
                    out.room(4).putInt(-1);
                } else {
                    cell(encodings[column], vectors[column], row, out);
                }
            }
        }
    }

    /** Each cell starts with its length. */
    private void cell(Encoding encoding, Vector values, int row, CopyBuffer out) {
        switch (encoding) {
            case BOOL -> sized(1, out).put((byte) values.getLong(row));
            case INT2 -> sized(2, out).putShort((short) values.getLong(row));
            case INT4 -> sized(4, out).putInt((int) values.getLong(row));
            case INT8 -> sized(8, out).putLong(values.getLong(row));
            case FLOAT4 -> sized(4, out).putFloat((float) values.getDouble(row));
            case NUMERIC -> numerics.encode(values, row, out);
            case BYTES -> {
                out.room(4).putInt(values.end(row) - values.start(row));
                out.put(values.bytes(), values.start(row), values.end(row));
            }
            case JSONB -> {
                out.room(5).putInt(1 + values.end(row) - values.start(row)).put(JSONB_VERSION);
                out.put(values.bytes(), values.start(row), values.end(row));
            }
            case UUID -> uuid(values, row, sized(16, out));
            case DATE -> sized(4, out).putInt((int) values.getLong(row) - DAYS_TO_2000);
            case TIME -> sized(8, out).putLong(values.getLong(row) / 1000);
            case TIMESTAMP ->
                sized(8, out).putLong((values.getLong(row) - SECONDS_TO_2000) * 1_000_000 + values.nano(row) / 1000);
        }
    }

    private static ByteBuffer sized(int bytes, CopyBuffer out) {
        return out.room(Integer.BYTES + bytes).putInt(bytes);
    }

    private static void uuid(Vector values, int row, ByteBuffer out) {
        byte[] text = values.bytes();
        int at = values.start(row);
        while (at < values.end(row)) {
            at += text[at] == '-' ? 1 : 0;
            out.put((byte) (HexFormat.fromHexDigit(text[at]) << 4 | HexFormat.fromHexDigit(text[at + 1])));
            at += 2;
        }
    }

    private static @Nullable Encoding encodingOf(TableColumn column) {
        return switch (column.type().name()) {
            case "boolean" -> Encoding.BOOL;
            case "smallint" -> Encoding.INT2;
            case "integer" -> Encoding.INT4;
            case "bigint", "double precision" -> Encoding.INT8;
            case "real" -> Encoding.FLOAT4;
            case "numeric" -> Encoding.NUMERIC;
            case "text", "character varying", "character", "enum", "json", "bytea" -> Encoding.BYTES;
            case "jsonb" -> Encoding.JSONB;
            case "uuid" -> Encoding.UUID;
            case "date" -> Encoding.DATE;
            case "time without time zone" -> Encoding.TIME;
            case "timestamp without time zone", "timestamp with time zone" -> Encoding.TIMESTAMP;
            default -> null;
        };
    }
}
