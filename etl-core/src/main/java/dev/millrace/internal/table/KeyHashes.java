package dev.millrace.internal.table;

import dev.millrace.Type;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Hashes keys a column at a time. Keys that are equal by {@link ValueOrder} get the same hash. */
public final class KeyHashes {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long NULL_WORD = 0x6A09E667F3BCC909L;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    /** Five times this is 1, in the arithmetic of longs. */
    private static final long INVERSE_OF_FIVE = 0xCCCCCCCCCCCCCCCDL;

    private KeyHashes() {}

    /** Hashes the first {@code keyCount} columns. Another seed gives unrelated hashes. */
    public static long[] of(Batch batch, int keyCount, int seed) {
        long[] hashes = new long[batch.size()];
        Arrays.fill(hashes, mix(seed, NULL_WORD));
        for (int key = 0; key < keyCount; key++) {
            addColumn(hashes, batch.column(key));
        }
        return hashes;
    }

    private static void addColumn(long[] hashes, Vector values) {
        Vector.Layout layout = Vector.Layout.of(values.type());
        if (layout == Vector.Layout.LONG && values.type() != Type.FLOAT && !values.mayHaveNulls()) {
            for (int row = 0; row < hashes.length; row++) {
                hashes[row] = mix(hashes[row], values.getLong(row));
            }
            return;
        }
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = values.isNull(row) ? mix(hashes[row], NULL_WORD) : addValue(hashes[row], values, row);
        }
    }

    private static long addValue(long hash, Vector values, int row) {
        return switch (values.type()) {
            case BOOLEAN, INTEGER, DATE, TIME -> mix(hash, values.getLong(row));
            case FLOAT -> mix(hash, ValueOrder.ofFloat(values.getLong(row)));
            case TIMESTAMP, INSTANT -> mix(mix(hash, values.getLong(row)), values.nano(row));
            case DECIMAL ->
                values.isCompact(row)
                        ? addDecimal(hash, values.getLong(row), values.scale(row))
                        : addWideDecimal(hash, values.getDecimal(row));
            case TEXT, JSON, BYTES -> addBytes(hash, values.bytes(), values.start(row), values.end(row));
        };
    }

    /** Divides out the twos and the fives of the scale apart, which gives 1.5 and 1.50 one hash with no division. */
    private static long addDecimal(long hash, long unscaled, int scale) {
        int twos = Long.numberOfTrailingZeros(unscaled);
        long odd = unscaled >> twos;
        for (int five = 0; five < scale; five++) {
            odd *= INVERSE_OF_FIVE;
        }
        return mix(hash + (unscaled == 0 ? 0 : (twos - scale) * GOLDEN_RATIO), odd);
    }

    private static long addWideDecimal(long hash, BigDecimal value) {
        BigDecimal stripped = value.stripTrailingZeros();
        BigDecimal plain = stripped.scale() < 0 ? stripped.setScale(0) : stripped;
        BigInteger unscaled = plain.unscaledValue();
        if (unscaled.bitLength() < Long.SIZE) {
            return addDecimal(hash, unscaled.longValue(), plain.scale());
        }
        byte[] digits = unscaled.toByteArray();
        return addBytes(mix(hash, plain.scale()), digits, 0, digits.length);
    }

    private static long addBytes(long start, byte[] bytes, int from, int to) {
        long hash = start;
        int position = from;
        for (; position + Long.BYTES <= to; position += Long.BYTES) {
            hash = mix(hash, (long) WORDS.get(bytes, position));
        }
        long tail = 1;
        for (; position < to; position++) {
            tail = (tail << Byte.SIZE) | (bytes[position] & 0xFF);
        }
        return mix(hash, tail);
    }

    private static long mix(long hash, long word) {
        long mixed = (hash ^ word) * GOLDEN_RATIO;
        mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
        return mixed ^ (mixed >>> 32);
    }
}
