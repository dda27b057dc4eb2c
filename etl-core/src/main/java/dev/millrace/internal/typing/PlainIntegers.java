package dev.millrace.internal.typing;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads the commonest of all values, short runs of digits, eight bytes at a time. */
final class PlainIntegers {
    /** Stands for text that the general reader must look at. */
    static final long OTHER = -1;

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

    /**
     * Returns the digits of 3 to 8 bytes such as {@code 12.50} as one number, shifted left by a byte that holds how many
     * follow the mark; or {@link #OTHER}.
     */
    static long readDecimal(byte[] bytes, int start, int end, char mark) {
        int length = end - start;
        if (length < 3 || length > Long.BYTES || start > bytes.length - Long.BYTES) {
            return OTHER;
        }
        long word = word(bytes, start);
        int whole = Long.numberOfTrailingZeros(nonDigits(word)) >>> 3;
        if (whole == 0 || whole > length - 2 || bytes[start + whole] != mark || ((word & 0xFF) == 0 && whole > 1)) {
            return OTHER;
        }
        long before = (1L << (8 * whole)) - 1;
        long digits = ((word & before) | ((word >>> 8) & ~before)) << (-8 * (length - 1));
        return areDigits(digits) ? value(digits) << 8 | (length - 1 - whole) : OTHER;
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
