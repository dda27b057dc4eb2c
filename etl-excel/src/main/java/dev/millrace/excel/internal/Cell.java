package dev.millrace.excel.internal;

import dev.millrace.internal.typing.CellKind;
import org.jspecify.annotations.Nullable;

/**
 * A cell that holds something.
 *
 * @param column its position, from 0
 * @param fault why it has no value, as the rest of a sentence that starts with the cell
 */
record Cell(
        int column, CellKind kind, String text, @Nullable String fault) {
    static final int LETTERS = 26;

    static Cell faulty(int column, String text, String fault) {
        return new Cell(column, CellKind.TEXT, text, fault);
    }

    /** Returns its name in Excel, such as {@code AB12}. */
    String reference(long row) {
        StringBuilder letters = new StringBuilder();
        for (int rest = column; rest >= 0; rest = rest / LETTERS - 1) {
            letters.append((char) ('A' + rest % LETTERS));
        }
        return letters.reverse().append(row).toString();
    }
}
