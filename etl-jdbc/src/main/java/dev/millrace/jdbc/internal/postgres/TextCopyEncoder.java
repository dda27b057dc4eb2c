package dev.millrace.jdbc.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.Type;
import dev.millrace.internal.value.PlainText;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Vector;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** COPY's text format, for a table with a type whose binary form we do not know. */
final class TextCopyEncoder {
    private static final byte[] NULL = {'\\', 'N'};
    private static final byte[] HEX = {'\\', 'x'};
    private static final Pattern UNUSUAL_YEAR = Pattern.compile("([+-]\\d++|0000)(-.*)");

    private TextCopyEncoder() {}

    static void encode(Batch batch, CopyBuffer out) {
        for (int row = 0; row < batch.size(); row++) {
            for (int column = 0; column < batch.width(); column++) {
                cell(batch.column(column), row, out);
                out.room(1).put((byte) (column == batch.width() - 1 ? '\n' : '\t'));
            }
        }
    }

    private static void cell(Vector values, int row, CopyBuffer out) {
        if (values.isNull(row)) {
            out.put(NULL, 0, NULL.length);
        } else if (values.type() == Type.TEXT || values.type() == Type.JSON) {
            escape(values.bytes(), values.start(row), values.end(row), out);
        } else if (values.type() == Type.BYTES) {
            escape(HEX, 0, HEX.length, out);
            for (int at = values.start(row); at < values.end(row); at++) {
                out.room(2)
                        .put((byte) HexFormat.of().toHighHexDigit(values.bytes()[at]))
                        .put((byte) HexFormat.of().toLowHexDigit(values.bytes()[at]));
            }
        } else {
            byte[] bytes = withEra(PlainText.of(Objects.requireNonNull(values.get(row))))
                    .getBytes(UTF_8);
            escape(bytes, 0, bytes.length, out);
        }
    }

    /** ISO 8601 has a year 0 and signs the years outside 0 to 9999. */
    private static String withEra(String text) {
        Matcher date = UNUSUAL_YEAR.matcher(text);
        if (!date.matches()) {
            return text;
        }
        int year = Integer.parseInt(date.group(1));
        return year > 0 ? year + date.group(2) : String.format(Locale.ROOT, "%04d%s BC", 1 - year, date.group(2));
    }

    private static void escape(byte[] bytes, int start, int end, CopyBuffer out) {
        for (int at = start; at < end; at++) {
            int escaped = switch (bytes[at]) {
                case '\\' -> '\\';
                case '\n' -> 'n';
                case '\r' -> 'r';
                case '\t' -> 't';
                default -> 0;
            };
            if (escaped != 0) {
                out.room(1).put((byte) '\\');
            }
            out.room(1).put(escaped != 0 ? (byte) escaped : bytes[at]);
        }
    }
}
