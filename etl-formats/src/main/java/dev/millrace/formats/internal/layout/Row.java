package dev.millrace.formats.internal.layout;

import dev.millrace.internal.text.Messages;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A row as text, with the kind of each cell. */
public final class Row {
    /** The bytes of a cell that suffice for a name, and for telling a note from data. */
    public static final int LONGEST_CELL = 4096;

    /** The fields of a sheet's row, which has as many as any other. */
    public static final int ANY_FIELDS = -1;

    private static final Predicate<String> RULE =
            Pattern.compile("(?=.*?[-=_]{2})[-=_+|: ,]*+").asMatchPredicate();

    final long line, nextLine;
    final int fields;
    final boolean quoted;

    /** How many cells hold something, the first of them, and the number of cells up to the last. */
    int filled, first, reach;

    /** Its place among the rows that are not blank, the blank lines above it, and about how much heap it and all rows before it take. */
    long index, gap, weight;

    /** A figure is a number that is no year. */
    boolean hasValue, hasFigure, hasDate;

    /** Whether a space follows a delimiter, as it does in a phrase. */
    boolean spaced;

    Label label = Label.NONE;
    boolean isTotal;

    private final Cell[] cells;

    /** Takes the line after the row's last, its cells with any space before them, and the likely decimal mark. */
    public Row(long line, long nextLine, List<String> texts, int fields, boolean quoted, char mark) {
        this.quoted = quoted;
        this.line = line;
        this.nextLine = nextLine;
        this.fields = fields;
        this.cells = new Cell[texts.size()];
        for (int column = 0; column < cells.length; column++) {
            Cell cell = Cell.of(texts.get(column), mark);
            cells[column] = cell;
            spaced |= column > 0 && texts.get(column).startsWith(" ");
            weight += 80 + cell.text().length();
            hasValue |= cell.kind().isValue();
            hasFigure |= cell.kind() == Cell.Kind.NUMBER && !cell.isYear();
            hasDate |= cell.kind() == Cell.Kind.DATE;
            if (has(column)) {
                first = filled++ == 0 ? column : first;
                reach = column + 1;
                boolean mayLabel =
                        label == Label.NONE && column < first + 4 && cell.kind().isText();
                label = mayLabel ? Label.of(cell.text()) : label;
            }
        }
    }

    Cell cell(int column) {
        return column < cells.length ? cells[column] : Cell.EMPTY;
    }

    String text(int column) {
        return cell(column).text();
    }

    Cell.Kind kind(int column) {
        return cell(column).kind();
    }

    boolean has(int column) {
        return kind(column) != Cell.Kind.EMPTY;
    }

    /** Counts the cells that hold something and whose column passes a test. */
    int count(IntPredicate test) {
        int count = 0;
        for (int column = first; column < reach; column++) {
            count += has(column) && test.test(column) ? 1 : 0;
        }
        return count;
    }

    List<String> texts() {
        return Arrays.stream(cells, 0, reach).map(Cell::text).toList();
    }

    boolean isRule() {
        boolean mayBe = !hasValue && filled > 0 && "-=_+|".indexOf(text(first).charAt(0)) >= 0;
        return mayBe && RULE.test(String.join(",", texts()));
    }

    /** Tells whether it starts as {@code Account:} does, and is no header that has a colon after every name. */
    boolean isDetail() {
        return text(first).endsWith(":") && !text(first + 1).endsWith(":");
    }

    /** Tells whether its numbers are different years, as the names of columns may be. */
    boolean hasYears() {
        if (!hasValue || hasFigure) {
            return false;
        }
        TreeSet<Double> years = new TreeSet<>();
        Arrays.stream(cells).filter(Cell::isYear).forEach(cell -> years.add(cell.number()));
        return years.size() > 1 && years.last() - years.first() <= 25 * (years.size() - 1);
    }

    String shown() {
        return Messages.quote(String.join(
                ", ", texts().stream().filter(text -> !text.isEmpty()).toList()));
    }
}
