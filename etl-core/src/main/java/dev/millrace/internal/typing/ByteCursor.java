package dev.millrace.internal.typing;

/** A place in some text in UTF-8, with the small steps that the readers of values take through it. */
abstract class ByteCursor {
    byte[] bytes = {};
    int at;
    int end;
    /** The digits of the {@link #number()} that was read last. */
    int width;

    final void moveTo(byte[] text, int start, int stop) {
        bytes = text;
        at = start;
        end = stop;
    }

    static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    final int next() {
        return at < end ? bytes[at] : -1;
    }

    final boolean accept(int wanted) {
        boolean found = at < end && bytes[at] == wanted;
        at += found ? 1 : 0;
        return found;
    }

    /** Accepts a space, or the narrow one that newer systems put before AM and PM. */
    final boolean acceptSpace() {
        boolean narrow = end - at >= 3 && Padding.threeBytes(bytes, at) == 0x202F;
        at += narrow ? 3 : 0;
        return narrow || accept(' ');
    }

    final boolean acceptWord(String upperCase) {
        return acceptLetters(upperCase, upperCase.length());
    }

    final boolean acceptLetters(String upperCase, int count) {
        boolean found = ValueReader.startsWith(bytes, at, end, upperCase, count);
        at += found ? count : 0;
        return found;
    }

    /** Reads up to nine digits. */
    final int number() {
        int value = 0;
        int index = at;
        for (int stop = Math.min(end, at + 9); index < stop && isDigit(bytes[index]); index++) {
            value = value * 10 + (bytes[index] - '0');
        }
        width = index - at;
        at = index;
        return value;
    }

    /** Returns the number of the two digits at a position, or -1. */
    final int pair(int position) {
        return position + 1 < end ? PlainDates.pair(bytes, position) : -1;
    }
}
