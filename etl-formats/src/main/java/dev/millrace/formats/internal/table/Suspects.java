package dev.millrace.formats.internal.table;

import dev.millrace.internal.typing.CellColumn;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.BadRow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that may be no data, which its first pass collects for {@link Totals}.
 *
 * @param labelled the first rows that speak of a total
 * @param last the last good row
 * @param badRowsBelow the bad rows after that
 */
public record Suspects(List<HeadRow> labelled, @Nullable HeadRow last, long badRowsBelow) {
    public static final Suspects NONE = new Suspects(List.of(), null, 0);

    /** Where so many such rows are no sums, the table uses the word for something else. */
    private static final int MOST_LABELLED = 100;

    /** Tells at one look that some rows have neither a label nor the header, as they start with figures and it does not. */
    public static boolean arePlain(Header header, Cells cells) {
        TableCells table = new TableCells(header, cells);
        CellColumn first = table.width() == 0 ? null : table.column(0);
        String name = first == null ? "" : header.written().get(0);
        return first != null
                && (name.isEmpty() || !Character.isDigit(name.charAt(0)))
                && first.areFigures(cells.size());
    }

    /** Collects the suspects among some rows, of which only the last can be one if they {@link #arePlain}. */
    public static Suspects in(Header header, Cells cells, boolean plain) {
        TableCells table = new TableCells(header, cells);
        HeadRow last = cells.size() == 0 ? null : table.row(cells.size() - 1);
        long badRowsBelow = 0;
        for (BadRow bad : cells.badRows()) {
            badRowsBelow += last == null || bad.origin().line() > last.line() ? 1 : 0;
        }
        return new Suspects(plain ? List.of() : labelledIn(table, cells.size()), last, badRowsBelow);
    }

    public Suspects and(Suspects below) {
        if (below.last == null) {
            return new Suspects(labelled, last, badRowsBelow + below.badRowsBelow);
        }
        List<HeadRow> all = below.labelled.isEmpty()
                ? labelled
                : Stream.concat(labelled.stream(), below.labelled.stream())
                        .limit(MOST_LABELLED)
                        .toList();
        return new Suspects(all, below.last, below.badRowsBelow);
    }

    private static List<HeadRow> labelledIn(TableCells table, int rows) {
        List<HeadRow> labelled = new ArrayList<>();
        for (int row = 0; row < rows && labelled.size() < MOST_LABELLED; row++) {
            if (TotalLabel.startsRow(table, row)) {
                labelled.add(table.row(row));
            }
        }
        return labelled;
    }
}
