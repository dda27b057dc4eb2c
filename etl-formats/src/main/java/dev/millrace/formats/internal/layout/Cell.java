package dev.millrace.formats.internal.layout;

import dev.millrace.Type;
import dev.millrace.internal.typing.Padding;
import dev.millrace.internal.typing.TextValues;
import java.util.Locale;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.regex.Pattern;

/** What a cell looks like. This is looser than its type: {@code $1,200} and {@code 12%} count as numbers. */
record Cell(String text, Kind kind, double number) {
    /** A missing value fits any column, and a code is text with a digit in it. */
    enum Kind {
        EMPTY,
        MISSING,
        WORD,
        CODE,
        NUMBER,
        DATE,
        FLAG;

        boolean isValue() {
            return this == NUMBER || this == DATE || this == FLAG;
        }

        boolean isText() {
            return this == WORD || this == CODE;
        }
    }

    static final Cell EMPTY = new Cell("", Kind.EMPTY, 0);
    private static final Set<String> MISSING =
            Set.of("na n/a #n/a nan null none nil unknown missing pending tbd - -- – — . .. ... ? * :".split(" "));

    /** Months and quarters, which are no type; and the commonest dates, for speed. */
    private static final Pattern DATE =
            Pattern.compile("[12]\\d{3}(-[01]\\d(-\\d\\d([T ]\\d\\d:.*)?)?|[- ]?[MQq]\\d\\d?)");

    private static final Pattern SCIENTIFIC = Pattern.compile("[-+]?\\d(\\.\\d+)?[eE][-+]?\\d\\d?");

    /** Takes what {@code 1.250} means: a fraction if {@code mark} is a point. */
    static Cell of(String padded, char mark) {
        String text = Padding.strip(padded);
        double digits = 0;
        int run = 0, count = 0;
        char last = 0;
        boolean isNumber = true, grouped = false, mixed = false;
        for (int at = 0; at < text.length() && (isNumber || count == 0); at++) {
            char next = text.charAt(at);
            if (next >= '0' && next <= '9') {
                digits = digits * 10 + (next - '0');
                run++;
                count++;
            } else if (next == '.' || next == ',') {
                isNumber &= last == 0 || run == 3 || (run == 2 && last == ',');
                mixed |= digits == 0 || run > 3 || (last != 0 && last != next);
                grouped = last == next;
                last = next;
                run = 0;
            } else if (isNumber && "+()%' \u00a0\u202f".indexOf(next) < 0) {
                boolean sign = (next == '-' || next == '−') && (count == 0 || at == text.length() - 1);
                isNumber = sign || Character.getType(next) == Character.CURRENCY_SYMBOL;
            }
        }
        if (count == 0) {
            String word = text.length() < 8 ? text.toLowerCase(Locale.ROOT) : "";
            Kind kind = word.equals("true") || word.equals("false") ? Kind.FLAG : Kind.WORD;
            return text.isEmpty() ? EMPTY : new Cell(text, MISSING.contains(word) ? Kind.MISSING : kind, 0);
        } else if (!isNumber && SCIENTIFIC.matcher(text).matches()) {
            return new Cell(text, Kind.NUMBER, Double.parseDouble(text));
        } else if (count == 3 && digits == 0 && last == 0 && text.length() > 3) {
            // A unit, such as £000.
            return new Cell(text, Kind.CODE, 0);
        } else if (!isNumber || (grouped && run != 3)) {
            Type type = text.length() > 64
                    ? Type.TEXT
                    : DATE.matcher(text).matches() ? Type.DATE : TextValues.resembles(text);
            return new Cell(text, type == Type.DATE ? Kind.DATE : type == Type.DECIMAL ? Kind.NUMBER : Kind.CODE, 0);
        }
        boolean fraction = last != 0 && !grouped && (mixed || run != 3 || last == mark);
        int sign = text.contains("-") || text.contains("(") || text.contains("−") ? -1 : 1;
        return new Cell(text, Kind.NUMBER, sign * digits / (fraction ? Math.pow(10, run) : 1));
    }

    boolean isYear() {
        return text.length() == 4 && number >= 1800 && number < 2200;
    }

    int words() {
        return new StringTokenizer(text, " ").countTokens();
    }
}
