package dev.millrace.formats.internal.read;

import java.util.Locale;
import java.util.Set;

/** How plainly a cell says that its row is totals. */
enum TotalLabel {
    NONE,
    /** {@code Total for May} and {@code North Total}, but also {@code Total Recall}. */
    PHRASE,
    /** {@code Total}, which is also a company. */
    WORD,
    /** {@code Grand total}, {@code Total:}. */
    PLAIN;

    private static final Set<String> WORDS =
            Set.of("total", "sum", "summe", "gesamt", "totaal", "totale", "totalt", "somme", "suma", "summa", "razem");
    private static final Set<String> PLAIN_WORDS = Set.of(
            "totals",
            "totales",
            "subtotal",
            "sub-total",
            "sub total",
            "subtotals",
            "grand total",
            "grand totals",
            "total général",
            "total general",
            "total geral",
            "sous-total",
            "gesamtsumme",
            "gesamtergebnis",
            "zwischensumme",
            "insgesamt",
            "итого",
            "всего",
            "合计",
            "总计",
            "合計");
    /** A label stands in one of the first columns. */
    private static final int LABEL_COLUMNS = 4;

    static TotalLabel of(String cell) {
        String text = cell.toLowerCase(Locale.ROOT);
        boolean colon = text.endsWith(":");
        text = colon ? text.substring(0, text.length() - 1).strip() : text;
        if (isWord(text)) {
            return colon || PLAIN_WORDS.contains(text) ? PLAIN : WORD;
        }
        int space = text.indexOf(' ');
        return space > 0
                        && (isWord(text.substring(0, space).replace(":", ""))
                                || isWord(text.substring(text.lastIndexOf(' ') + 1)))
                ? PHRASE
                : NONE;
    }

    /** Returns the first column of a row that speaks of a total, or -1. */
    static int columnIn(HeadRow row) {
        for (int column = 0; column < LABEL_COLUMNS; column++) {
            String cell = row.cell(column);
            if (cell.length() <= HeadRow.LONGEST_CELL && of(cell) != NONE) {
                return column;
            }
        }
        return -1;
    }

    private static boolean isWord(String text) {
        return WORDS.contains(text) || PLAIN_WORDS.contains(text);
    }
}
