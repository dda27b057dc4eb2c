package dev.millrace.parquet.internal;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.millrace.Column;
import dev.millrace.Type;
import dev.millrace.spi.Vector;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Types;

/** One column as an optional Parquet field, and how its values are written. */
final class FieldWriter {
    private static final int INT_DIGITS = 9;
    private static final int LONG_DIGITS = 18;
    private static final int PRESENT = 1;

    private final Column column;
    private final long nanosPerUnit;
    private final int scale;
    private final PrimitiveType field;

    FieldWriter(Column column, boolean nanos) {
        this.column = column;
        this.nanosPerUnit = nanos ? 1 : TimeUnits.NANOS_PER_MICRO;
        this.scale = column.scale().orElse(0);
        TimeUnit unit = nanos ? TimeUnit.NANOS : TimeUnit.MICROS;
        Types.PrimitiveBuilder<PrimitiveType> builder = switch (column.type()) {
            case BOOLEAN -> Types.optional(BOOLEAN);
            case INTEGER -> Types.optional(INT64);
            case FLOAT -> Types.optional(DOUBLE);
            case DECIMAL -> decimal(column.precision().orElse(LONG_DIGITS), scale);
            case TEXT -> Types.optional(BINARY).as(LogicalTypeAnnotation.stringType());
            case JSON -> Types.optional(BINARY).as(LogicalTypeAnnotation.jsonType());
            case BYTES -> Types.optional(BINARY);
            case DATE -> Types.optional(INT32).as(LogicalTypeAnnotation.dateType());
            case TIME -> Types.optional(INT64).as(LogicalTypeAnnotation.timeType(false, unit));
            case TIMESTAMP, INSTANT ->
                Types.optional(INT64).as(LogicalTypeAnnotation.timestampType(column.type() == Type.INSTANT, unit));
        };
        this.field = builder.named(column.name());
    }

    PrimitiveType field() {
        return field;
    }

    void write(Vector vector, int row, ColumnWriter out) {
        if (vector.isNull(row)) {
            out.writeNull(0, 0);
            return;
        }
        switch (column.type()) {
            case BOOLEAN -> out.write(vector.getLong(row) != 0, 0, PRESENT);
            case INTEGER -> out.write(vector.getLong(row), 0, PRESENT);
            case FLOAT -> out.write(vector.getDouble(row), 0, PRESENT);
            case DECIMAL -> writeDecimal(vector, row, out);
            case DATE -> out.write((int) vector.getLong(row), 0, PRESENT);
            case TIME -> out.write(vector.getLong(row) / nanosPerUnit, 0, PRESENT);
            case TIMESTAMP, INSTANT ->
                out.write(
                        vector.getLong(row) * (LeafConverter.NANOS_PER_SECOND / nanosPerUnit)
                                + vector.nano(row) / nanosPerUnit,
                        0,
                        PRESENT);
            // As "reused", the dictionary copies a value instead of holding on to the whole batch.
            case TEXT, JSON, BYTES ->
                out.write(
                        Binary.fromReusedByteArray(
                                vector.bytes(), vector.start(row), vector.end(row) - vector.start(row)),
                        0,
                        PRESENT);
        }
    }

    private void writeDecimal(Vector vector, int row, ColumnWriter out) {
        if (field.getPrimitiveTypeName() == FIXED_LEN_BYTE_ARRAY) {
            byte[] shortest = unscaled(vector, row).toByteArray();
            byte[] padded = new byte[field.getTypeLength()];
            Arrays.fill(padded, (byte) (shortest[0] < 0 ? -1 : 0));
            System.arraycopy(shortest, 0, padded, padded.length - shortest.length, shortest.length);
            out.write(Binary.fromConstantByteArray(padded), 0, PRESENT);
            return;
        }
        long value = vector.isCompact(row) && vector.scale(row) == scale
                ? vector.getLong(row)
                : unscaled(vector, row).longValueExact();
        if (field.getPrimitiveTypeName() == INT32) {
            out.write(Math.toIntExact(value), 0, PRESENT);
        } else {
            out.write(value, 0, PRESENT);
        }
    }

    private BigInteger unscaled(Vector vector, int row) {
        return vector.getDecimal(row).setScale(scale, RoundingMode.UNNECESSARY).unscaledValue();
    }

    private static Types.PrimitiveBuilder<PrimitiveType> decimal(int precision, int scale) {
        Types.PrimitiveBuilder<PrimitiveType> storage = precision <= LONG_DIGITS
                ? Types.optional(precision <= INT_DIGITS ? INT32 : INT64)
                : Types.optional(FIXED_LEN_BYTE_ARRAY)
                        .length(BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1);
        return storage.as(LogicalTypeAnnotation.decimalType(scale, precision));
    }
}
