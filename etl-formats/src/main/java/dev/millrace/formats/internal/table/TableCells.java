package dev.millrace.formats.internal.table;

import dev.millrace.internal.typing.CellColumn;
import dev.millrace.internal.typing.Cells;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Some rows of a table, with their columns where the header has them. Rows of a sheet lack the columns that they leave empty. */
final class TableCells {
    private final Cells cells;
    private final List<? extends @Nullable CellColumn> columns;

    TableCells(Header header, Cells cells) {
        this.cells = cells;
        this.columns = header.names().equals(cells.names()) ? cells.columns() : byName(header, cells);
    }

    private static List<@Nullable CellColumn> byName(Header header, Cells cells) {
        Map<String, CellColumn> byName = new HashMap<>();
        for (int column = 0; column < cells.names().size(); column++) {
            byName.put(cells.names().get(column), cells.columns().get(column));
        }
        return header.names().stream().<@Nullable CellColumn>map(byName::get).toList();
    }

    int width() {
        return columns.size();
    }

    @Nullable
    CellColumn column(int column) {
        return columns.get(column);
    }

    /** Returns the start of a cell without its padding; empty for a null. */
    String text(int row, int column, int longest) {
        CellColumn values = columns.get(column);
        String text = values == null ? null : values.text(row, longest);
        return text == null ? "" : text.strip();
    }

    String text(int row, int column) {
        return text(row, column, HeadRow.LONGEST_CELL);
    }

    HeadRow row(int row) {
        String[] texts = new String[width()];
        for (int column = 0; column < texts.length; column++) {
            texts[column] = text(row, column);
        }
        return new HeadRow(cells.origins().line(row), Arrays.asList(texts));
    }
}
