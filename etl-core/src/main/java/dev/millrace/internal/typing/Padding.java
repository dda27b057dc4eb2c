package dev.millrace.internal.typing;

/** The white space around a value in UTF-8: what {@link Character#isWhitespace} says it is. */
public final class Padding {
    private Padding() {}

    /** Returns the bytes of the white space character at a position, or 0. */
    public static int at(byte[] bytes, int at, int end) {
        if (at >= end || bytes[at] > ' ') {
            return 0;
        } else if (bytes[at] >= 0) {
            return Character.isWhitespace(bytes[at]) ? 1 : 0;
        }
        return at + 2 < end && Character.isWhitespace(threeBytes(bytes, at)) ? 3 : 0;
    }

    /** Returns the bytes of the white space character that ends at a position, or 0. */
    public static int before(byte[] bytes, int start, int end) {
        if (end <= start || bytes[end - 1] > ' ') {
            return 0;
        }
        int width = bytes[end - 1] >= 0 ? 1 : 3;
        return end - width >= start && at(bytes, end - width, end) == width ? width : 0;
    }

    /** Returns where a text starts without its padding. */
    public static int skip(byte[] bytes, int start, int end) {
        int at = start;
        for (int width = at(bytes, at, end); width > 0; width = at(bytes, at, end)) {
            at += width;
        }
        return at;
    }

    /** Returns where a text ends without its padding. */
    public static int trim(byte[] bytes, int start, int end) {
        int at = end;
        for (int width = before(bytes, start, at); width > 0; width = before(bytes, start, at)) {
            at -= width;
        }
        return at;
    }

    /** Returns the character of three bytes at a position, or 0 if one of another length starts there. */
    static int threeBytes(byte[] bytes, int at) {
        return (bytes[at] & 0xF0) != 0xE0
                ? 0
                : (bytes[at] & 0x0F) << 12 | (bytes[at + 1] & 0x3F) << 6 | (bytes[at + 2] & 0x3F);
    }
}
