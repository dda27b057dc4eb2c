package dev.millrace.formats.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.formats.internal.text.Bytes;
import dev.millrace.formats.internal.text.TextChunk;
import dev.millrace.internal.text.Errors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tells records of fixed width from CSV, so that the first of them is never taken for a header or a title. */
final class FixedRecords {
    private static final int MOST_LINES = 100;
    private static final int LONGEST_NAME = 64;

    /** A column of short codes may be as wide as its name by chance. */
    private static final int LONGEST_CODE = 8;

    private FixedRecords() {}

    /** Tells whether no delimiter parts the first lines of a file, and nothing sets the first apart from the others. */
    static boolean startWithRecord(TextChunk head, Dialect dialect) {
        String delimiter = dialect.gap() > 0 ? "\t" : String.valueOf((char) dialect.delimiter());
        List<String> lines = new ArrayList<>();
        for (int start = 0, end = 0; start < head.length() && lines.size() < MOST_LINES; start = ++end) {
            while (end < head.length() && !Bytes.isLineEnd(head.bytes()[end])) {
                end++;
            }
            String line = new String(head.bytes(), start, end - start, UTF_8);
            boolean mayBeHeader = lines.isEmpty() || line.chars().noneMatch(Character::isDigit);
            if (mayBeHeader && line.contains(delimiter) && !line.contains("  ")) {
                return false;
            } else if (!line.isBlank()) {
                lines.add(line);
            }
        }
        if (lines.isEmpty() || lines.get(0).startsWith("#")) {
            return false;
        }
        String first = lines.get(0);
        List<String> below = lines.subList(1, lines.size());
        boolean even = below.stream().allMatch(line -> line.length() == first.length());
        if (below.isEmpty()) {
            return !first.contains(delimiter) && (first.length() > LONGEST_NAME || first.matches("(?=.*  ).*\\d.*"));
        } else if (first.contains(delimiter)
                && !(even && below.stream().anyMatch(line -> line.indexOf(delimiter) != first.indexOf(delimiter)))) {
            return false;
        }
        boolean hasDigits = false;
        boolean sharesDigits = false;
        for (int at = 0; at < first.length(); at++) {
            if (isDigitInMost(below, at)) {
                if (Character.isLetter(first.charAt(at))) {
                    return false;
                }
                hasDigits = true;
                sharesDigits |= Character.isDigit(first.charAt(at));
            }
        }
        boolean ruled = below.get(0).chars().noneMatch(Character::isLetterOrDigit);
        boolean namesNumbers = !hasNumber(first)
                && (hasDigits || below.stream().filter(FixedRecords::hasNumber).count() * 2 > below.size());
        boolean hasBlankField = even && below.stream().allMatch(line -> words(line) > words(first));
        boolean fixed = dialect.gap() > 0
                || (even && (first.contains("  ") || (first.length() > LONGEST_CODE && below.size() > 1)));
        return sharesDigits || (fixed && !ruled && (!namesNumbers || hasBlankField));
    }

    static EtlException refusal(Origin place) {
        return Errors.badInput(
                place + ": the file looks like records of fixed width, and nothing shows that the first is a header."
                        + " Read it with Sources.fixedWidth(...), or say headerRows(1) if it is a header, or skipRows(...) if it is a title.");
    }

    private static int words(String line) {
        return line.strip().split(" +", -1).length;
    }

    private static boolean hasNumber(String line) {
        return Arrays.stream(line.split(" +", -1)).anyMatch(Sample::isValue);
    }

    /** A trailer or a blank field must not hide a column of digits. */
    private static boolean isDigitInMost(List<String> lines, int at) {
        int digits = 0;
        for (String line : lines) {
            digits += at < line.length() && Character.isDigit(line.charAt(at)) ? 1 : 0;
        }
        return digits * 3 >= lines.size() * 2;
    }
}
