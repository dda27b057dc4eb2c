package dev.millrace.internal.typing;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads the commonest of all values, short runs of digits, eight bytes at a time. */
final class PlainIntegers {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ZEROS = 0x3030303030303030L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    /** Added to a byte, this reaches the high bit unless the byte is at most 9. */
    private static final long PAST_NINE = 0x7676767676767676L;

    private PlainIntegers() {}

    /** Tells whether a text is 1 to 16 digits with no sign and no leading zero, which {@link #read} can take. */
    static boolean isPlain(byte[] bytes, int start, int end) {
        int length = end - start;
        if (length < 1 || length > 16 || start > bytes.length - Long.BYTES) {
            return false;
        }
        long first = word(bytes, start);
        if ((first & 0xFF) == 0 && length > 1) {
            return false;
        }
        // The shift drops what follows the digits, and puts zeros before them.
        return areDigits(first << (-8 * length)) && (length <= Long.BYTES || areDigits(word(bytes, end - Long.BYTES)));
    }

    static long read(byte[] bytes, int start, int end) {
        long head = value(word(bytes, start) << (-8 * (end - start)));
        return end - start <= Long.BYTES ? head : head * 100_000_000 + value(word(bytes, end - Long.BYTES));
    }

    /** Returns how many digits follow the mark in 3 to 8 bytes such as {@code 12.50}, or 0 for any other text. */
    static int scaleOf(byte[] bytes, int start, int end, char mark) {
        int length = end - start;
        if (length < 3 || length > Long.BYTES || start > bytes.length - Long.BYTES) {
            return 0;
        }
        long word = word(bytes, start);
        long others = nonDigits(word) << (-8 * length);
        int scale = Long.numberOfLeadingZeros(others) >>> 3;
        boolean oneMark = others != 0 && (others & (others - 1)) == 0 && bytes[end - 1 - scale] == mark;
        int whole = length - 1 - scale;
        return oneMark && whole > 0 && ((word & 0xFF) != 0 || whole == 1) ? scale : 0;
    }

    /** Returns the digits on both sides of the mark as one number, given their {@link #scaleOf}. */
    static long readDecimal(byte[] bytes, int start, int end, int scale) {
        long word = word(bytes, start);
        long before = (1L << (8 * (end - start - 1 - scale))) - 1;
        return value(((word & before) | ((word >>> 8) & ~before)) << (-8 * (end - start - 1)));
    }

    /** Returns eight bytes, the first lowest, with each digit as its value. */
    private static long word(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at) ^ ZEROS;
    }

    private static long nonDigits(long word) {
        return ((word + PAST_NINE) | word) & HIGH_BITS;
    }

    private static boolean areDigits(long word) {
        return nonDigits(word) == 0;
    }

    private static long value(long digits) {
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
    }
}
