package dev.millrace.formats.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.typing.CellColumn;
import dev.millrace.internal.typing.CellKind;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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

    /** The hashes of the four bytes with which a label may start or end. */
    private static final boolean[] EDGES = new boolean[1 << 16];

    static {
        for (String word : Stream.concat(WORDS.stream(), PLAIN_WORDS.stream()).toList()) {
            String upper = word.toUpperCase(Locale.ROOT);
            for (String spelt : List.of(word, upper, upper.charAt(0) + word.substring(1))) {
                for (String label : List.of(spelt + " " + spelt, spelt + ":")) {
                    byte[] bytes = label.getBytes(UTF_8);
                    CellColumn cell = new CellColumn(bytes, new int[1], new int[] {bytes.length}, new byte[1], 0, 1);
                    EDGES[hash(cell, 0, 0)] = true;
                    EDGES[hash(cell, 0, bytes.length - 4)] = true;
                }
            }
        }
    }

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

    /** Returns the first column of a row that speaks of a total. */
    static OptionalInt columnIn(HeadRow row) {
        return IntStream.range(0, LABEL_COLUMNS)
                .filter(column -> of(row.cell(column)) != NONE)
                .findFirst();
    }

    /** Tells whether a row speaks of a total before its first figure. Every row is asked, so few cells are decoded. */
    static boolean startsRow(TableCells table, int row) {
        for (int column = 0; column < Math.min(LABEL_COLUMNS, table.width() - 1); column++) {
            CellColumn cells = table.column(column);
            int length = cells == null || cells.kind(row) == CellKind.NULL ? 0 : cells.length(row);
            if (cells == null || length == 0) {
                continue;
            } else if (cells.isFigure(row)) {
                return false;
            }
            boolean possible = length > 3
                    ? EDGES[hash(cells, row, 0)] || EDGES[hash(cells, row, length - 4)]
                    : length == 3 && (cells.byteAt(row, 0) | ' ') == 's' && (cells.byteAt(row, 2) | ' ') == 'm';
            if (possible && of(table.text(row, column)) != NONE) {
                return true;
            }
        }
        return false;
    }

    /** Hashes four bytes of a cell, whatever their case in ASCII. */
    private static int hash(CellColumn cells, int row, int at) {
        return (((cells.byteAt(row, at) | ' ') << 11)
                        ^ ((cells.byteAt(row, at + 1) | ' ') << 7)
                        ^ ((cells.byteAt(row, at + 2) | ' ') << 4)
                        ^ (cells.byteAt(row, at + 3) | ' '))
                & 0xFFFF;
    }

    private static boolean isWord(String text) {
        return WORDS.contains(text) || PLAIN_WORDS.contains(text);
    }
}
