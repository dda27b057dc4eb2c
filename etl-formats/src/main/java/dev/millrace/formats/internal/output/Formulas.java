package dev.millrace.formats.internal.output;

import java.util.regex.Pattern;

/** Knows which text a spreadsheet would run. */
final class Formulas {
    /** With their full-width forms, which East Asian editions accept. */
    private static final String TRIGGERS = "=+-@\uFF1D\uFF0B\uFF0D\uFF20";

    /** Signed numbers, amounts and phone numbers: nothing in them can name a function, a cell or a program. */
    private static final Pattern HARMLESS = Pattern.compile(
            "[-+]\\p{Sc}?[-0-9 \u00A0\u202F.,'()/:]*+(?:[eE][-+]?[0-9]++|[%\\p{Sc}]|(?<=[0-9] ?)(?:x|ext\\.? ?)[0-9]++)?\\s*+");

    private Formulas() {}

    /** Some importers trim a cell first, so white space in front hides nothing. */
    static boolean isFormula(String text) {
        int first = 0;
        while (first < text.length() && isBlank(text.charAt(first))) {
            first++;
        }
        return first < text.length()
                && TRIGGERS.indexOf(text.charAt(first)) >= 0
                && !HARMLESS.matcher(text).region(first, text.length()).matches();
    }

    static boolean isBlank(char character) {
        return character <= ' ' || Character.isSpaceChar(character) || Character.getType(character) == Character.FORMAT;
    }
}
