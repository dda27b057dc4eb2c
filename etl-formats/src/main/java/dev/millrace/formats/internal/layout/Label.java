package dev.millrace.formats.internal.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a row's first cells call it. Words only lower the bar for a total: a label in any others is judged by its sums. */
enum Label {
    NONE,
    /** A phrase such as {@code Total Recall} or {@code North total}. */
    PHRASE,
    TOTAL,
    /** A mean or a closing balance, which its figures seldom prove. */
    SUMMARY;

    private static final String WORD = "((grand|sub)[- ]?)?(totals?|sum|summe|gesamt|totaal|totale|итого|合计|合計)";
    private static final List<Pattern> PATTERNS = List.of(
            Pattern.compile(WORD + " .*|.*[- ]" + WORD + ":?"),
            Pattern.compile(WORD + "[\\s\\p{No}\\d*,]{0,4}(:.*|[\\[(].{1,20}[])])?"),
            Pattern.compile(
                    "(average|mean|median):?|(opening|beginning|closing|ending|available) balance.*|balance \\w+ forward"));

    /** Most texts are ruled out by these, as a pattern is slow. */
    private static final String[] STEMS = "tota sum gesamt итого 合 average mean median balance".split(" ");

    private static final BitSet STARTS = Stream.of("to", "su", "ge", "gr", "и", "合")
            .mapToInt(stem -> start(stem.getBytes(UTF_8)[0], stem.getBytes(UTF_8)[1]))
            .collect(BitSet::new, BitSet::set, BitSet::or);

    /** Tells from the first two bytes of a text whether it may start with a word for a total. */
    static boolean mayStartTotal(byte first, byte second) {
        return STARTS.get(start(first, second));
    }

    private static int start(byte first, byte second) {
        return ((first | ' ') & 0xFF) << 8 | ((second | ' ') & 0xFF);
    }

    static Label of(String text) {
        String lower = text.length() > 80 ? "" : text.toLowerCase(Locale.ROOT);
        for (String stem : STEMS) {
            for (int at = lower.contains(stem) ? PATTERNS.size() : 0; at > 0; at--) {
                if (PATTERNS.get(at - 1).matcher(lower).matches()) {
                    return values()[at];
                }
            }
        }
        return NONE;
    }
}
