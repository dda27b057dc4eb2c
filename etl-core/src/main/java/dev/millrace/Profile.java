package dev.millrace;

import dev.millrace.internal.steps.group.ProfileStep;
import dev.millrace.internal.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Pipeline#profile()} found. Immutable; {@code toString()} is a table.
 *
 * @param rows the number of rows
 * @param columns the figures of each column, in order
 */
public record Profile(long rows, List<ColumnFigures> columns) {
    /** Copies the list. */
    public Profile {
        columns = List.copyOf(columns);
    }

    /**
     * The figures of one column.
     *
     * @param column its name and type
     * @param nulls the rows where it is null
     * @param distinct its different values, null not being one
     * @param minimum its least value in the order of a sort, as the Java value of its type; null if it has no value
     * @param maximum its greatest value, likewise
     */
    public record ColumnFigures(
            Column column,
            long nulls,
            long distinct,
            @Nullable Object minimum,
            @Nullable Object maximum) {}

    /** Reads the one row of a {@link ProfileStep}; there is none for a source with no columns. */
    static Profile of(RecordIterator summary) {
        if (!summary.hasNext()) {
            return new Profile(0, List.of());
        }
        Record row = summary.next();
        int width = row.schema().size() / 4;
        long rows = number(row, 0);
        List<ColumnFigures> columns = new ArrayList<>();
        for (int column = 0; column < width; column++) {
            int count = 1 + 3 * column;
            Column minimum = row.schema().column(count + 1);
            columns.add(new ColumnFigures(
                    minimum.withName(minimum.name().substring(ProfileStep.MINIMUM.length())),
                    rows - number(row, count),
                    number(row, 1 + 3 * width + column),
                    row.get(count + 1),
                    row.get(count + 2)));
        }
        return new Profile(rows, columns);
    }

    /** Returns the figures of the column that a name finds, or fails and suggests the nearest name. */
    public ColumnFigures column(String name) {
        return columns.get(
                Schema.of(columns.stream().map(ColumnFigures::column).toList()).indexOf(name));
    }

    @Override
    public String toString() {
        TextTable table =
                new TextTable(List.of("column", "type", "nulls", "distinct", "minimum", "maximum")).alignRight(2, 3);
        for (ColumnFigures figures : columns) {
            table.add(List.of(
                    Preview.cell(figures.column().name()),
                    figures.column().typeName(),
                    Long.toString(figures.nulls()),
                    Long.toString(figures.distinct()),
                    Preview.cell(figures.minimum()),
                    Preview.cell(figures.maximum())));
        }
        return table + (rows == 1 ? "1 row\n" : rows + " rows\n");
    }

    private static long number(Record row, int column) {
        return (Long) Objects.requireNonNull(row.get(column));
    }
}
