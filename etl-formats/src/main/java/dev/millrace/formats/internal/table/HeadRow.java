package dev.millrace.formats.internal.table;

import static java.util.stream.Collectors.joining;

import dev.millrace.Type;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.typing.TextValues;
import java.util.Arrays;
import java.util.List;

/**
 * A row of a table as text, to be judged by its looks.
 *
 * @param line the line on which it starts
 * @param cells its cells as text, empty where there is none
 */
public record HeadRow(long line, List<String> cells) {
    /** The bytes of a cell that suffice to tell a header or a footer from data. */
    static final int LONGEST_CELL = 400;

    /** Returns the number of cells that most rows have; the larger where two are as common. */
    public static int commonestSize(List<HeadRow> rows) {
        int[] sizes = new int[rows.size()];
        Arrays.setAll(sizes, row -> rows.get(row).cells.size());
        Arrays.sort(sizes);
        int commonest = 0;
        int most = 0;
        for (int index = 0, run = 0; index < sizes.length; index++) {
            run = index > 0 && sizes[index] == sizes[index - 1] ? run + 1 : 1;
            if (run >= most) {
                most = run;
                commonest = sizes[index];
            }
        }
        return commonest;
    }

    /** Returns how many cells hold something. */
    public int filled() {
        int filled = 0;
        for (String cell : cells) {
            filled += cell.isBlank() ? 0 : 1;
        }
        return filled;
    }

    /** Returns the number of cells up to the last that holds something. */
    public int reach() {
        int reach = cells.size();
        while (reach > 0 && cells.get(reach - 1).isBlank()) {
            reach--;
        }
        return reach;
    }

    /** Returns a cell without its padding; empty past the last. */
    String cell(int column) {
        return column < cells.size() ? cells.get(column).strip() : "";
    }

    /** Returns the cells that hold something, for a message. */
    public String shown() {
        return Messages.quote(cells.stream().filter(cell -> !cell.isBlank()).collect(joining(", ")));
    }

    /** Tells whether a cell is a number, a date or a boolean. */
    boolean hasValue() {
        return cells.stream().anyMatch(HeadRow::isValue);
    }

    long lineBreaks() {
        return cells.stream()
                .mapToLong(cell -> (cell + " ").lines().count() - 1)
                .sum();
    }

    static boolean isValue(String cell) {
        Type type = TextValues.resembles(cell);
        return type != null && type != Type.TEXT;
    }
}
