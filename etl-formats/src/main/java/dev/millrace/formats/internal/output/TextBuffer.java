package dev.millrace.formats.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.Type;
import dev.millrace.internal.value.PlainText;
import dev.millrace.spi.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Objects;

/** A growing run of UTF-8, to which the common values are added without making an object. */
final class TextBuffer {
    private static final int SECONDS_PER_DAY = 86_400;
    private static final int LONG_DIGITS = 19;
    private static final long FIRST_FOUR_DIGIT_DAY = LocalDate.of(0, 1, 1).toEpochDay();
    private static final long LAST_FOUR_DIGIT_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    private byte[] bytes = new byte[1 << 12];
    private int size;

    int size() {
        return size;
    }

    void drainTo(OutputStream out) throws IOException {
        out.write(bytes, 0, size);
        size = 0;
    }

    TextBuffer appendAscii(char character) {
        makeRoom(1);
        bytes[size++] = (byte) character;
        return this;
    }

    TextBuffer append(String text) {
        return append(text.getBytes(UTF_8));
    }

    TextBuffer append(byte[] source) {
        return append(source, 0, source.length);
    }

    TextBuffer append(byte[] source, int start, int end) {
        makeRoom(end - start);
        System.arraycopy(source, start, bytes, size, end - start);
        size += end - start;
        return this;
    }

    /** Adds a value that is not null, as {@link PlainText} spells it. */
    TextBuffer appendValue(Vector vector, int row) {
        boolean appended = switch (vector.type()) {
            case TEXT, JSON -> {
                append(vector.bytes(), vector.start(row), vector.end(row));
                yield true;
            }
            case INTEGER -> tryNumber(vector.getLong(row), 0);
            case DECIMAL -> vector.isCompact(row) && tryNumber(vector.getLong(row), vector.scale(row));
            case DATE -> tryDate(vector.getLong(row));
            case TIMESTAMP, INSTANT -> vector.nano(row) == 0 && trySecond(vector.getLong(row), vector.type());
            case BOOLEAN, FLOAT, TIME, BYTES -> false;
        };
        return appended ? this : append(PlainText.of(Objects.requireNonNull(vector.get(row))));
    }

    private boolean tryNumber(long unscaled, int scale) {
        if (unscaled == Long.MIN_VALUE) {
            return false;
        } else if (unscaled < 0) {
            appendAscii('-');
        }
        long magnitude = Math.abs(unscaled);
        int digits = 1;
        for (long bound = 10; digits < LONG_DIGITS && magnitude >= bound; bound *= 10) {
            digits++;
        }
        appendDigits(magnitude, Math.max(digits, scale + 1));
        if (scale > 0) {
            appendAscii('.');
            System.arraycopy(bytes, size - 1 - scale, bytes, size - scale, scale);
            bytes[size - 1 - scale] = '.';
        }
        return true;
    }

    private boolean tryDate(long epochDay) {
        if (epochDay < FIRST_FOUR_DIGIT_DAY || epochDay > LAST_FOUR_DIGIT_DAY) {
            return false;
        }
        LocalDate date = LocalDate.ofEpochDay(epochDay);
        appendDigits(date.getYear(), 4).appendAscii('-');
        appendDigits(date.getMonthValue(), 2).appendAscii('-').appendDigits(date.getDayOfMonth(), 2);
        return true;
    }

    private boolean trySecond(long epochSecond, Type type) {
        if (!tryDate(Math.floorDiv(epochSecond, SECONDS_PER_DAY))) {
            return false;
        }
        int second = Math.floorMod(epochSecond, SECONDS_PER_DAY);
        appendAscii('T').appendDigits(second / 3600, 2).appendAscii(':');
        appendDigits(second / 60 % 60, 2).appendAscii(':').appendDigits(second % 60, 2);
        if (type == Type.INSTANT) {
            appendAscii('Z');
        }
        return true;
    }

    private TextBuffer appendDigits(long value, int count) {
        makeRoom(count);
        long rest = value;
        for (int at = size + count - 1; at >= size; at--) {
            bytes[at] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        size += count;
        return this;
    }

    private void makeRoom(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length + bytes.length / 2));
        }
    }
}
