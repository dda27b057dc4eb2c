package dev.millrace.spi;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Copies chosen rows of a vector, an array at a time. */
final class Gather {
    private Gather() {}

    static Vector rows(Vector from, int[] rows, int count) {
        boolean[] nulls = nulls(from, rows, count);
        Vector spelling = from.spelling == null ? null : rows(from.spelling, rows, count);
        Vector.Layout layout = Vector.Layout.of(from.type);
        if (layout == Vector.Layout.BYTES) {
            return bytes(from, rows, count, nulls).withSpelling(spelling);
        }
        long[] longs = new long[count];
        for (int i = 0; i < count; i++) {
            longs[i] = rows[i] < 0 ? 0 : from.longs[rows[i]];
        }
        int[] ints = layout == Vector.Layout.PAIR ? new int[count] : Vector.NO_INTS;
        for (int i = 0; i < ints.length; i++) {
            ints[i] = rows[i] < 0 ? 0 : from.ints[rows[i]];
        }
        @Nullable BigDecimal[] wide = null;
        if (from.wide != null) {
            wide = new BigDecimal[count];
            for (int i = 0; i < count; i++) {
                wide[i] = rows[i] < 0 ? null : from.wide[rows[i]];
            }
        }
        return new Vector(from.type, count, nulls, longs, ints, Vector.NO_BYTES, wide, spelling);
    }

    private static boolean @Nullable [] nulls(Vector from, int[] rows, int count) {
        boolean[] nulls = null;
        for (int i = 0; i < count; i++) {
            if (rows[i] < 0 || from.isNull(rows[i])) {
                if (nulls == null) {
                    nulls = new boolean[count];
                }
                nulls[i] = true;
            }
        }
        return nulls;
    }

    private static Vector bytes(Vector from, int[] rows, int count, boolean @Nullable [] nulls) {
        int[] offsets = new int[count + 1];
        for (int i = 0; i < count; i++) {
            offsets[i + 1] = Math.addExact(offsets[i], rows[i] < 0 ? 0 : from.end(rows[i]) - from.start(rows[i]));
        }
        byte[] bytes = new byte[offsets[count]];
        for (int i = 0; i < count; i++) {
            if (rows[i] >= 0) {
                System.arraycopy(from.bytes, from.start(rows[i]), bytes, offsets[i], offsets[i + 1] - offsets[i]);
            }
        }
        return Vector.ofBytes(from.type, count, bytes, offsets, nulls);
    }
}
