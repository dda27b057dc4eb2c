package dev.millrace.formats.internal.layout;

import dev.millrace.spi.Workers;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The next rows of a grid, which can be looked at before they are taken. It ends above the footer that the user gave. */
final class RowWindow {
    /** The rows below a row that show what its columns hold. */
    static final int WITNESSES = 40;

    /** How far ahead it can look. Prose that runs on for longer is taken for a table. */
    static final int MOST_ROWS = 1000, MOST_BYTES = 8 << 20;

    private final Iterator<Workers.Task<List<Row>>> tasks;
    private final @Nullable Workers workers;
    private final int footerRows;
    private final long lastLine;
    private final List<Row> rows = new ArrayList<>();
    private @Nullable Iterator<List<Row>> results;
    private @Nullable Row latest;
    private int start;

    RowWindow(Grid.Reader reader, @Nullable Workers workers, int footerRows, long lastLine) {
        this.tasks = Stream.generate(reader.next().asSupplier())
                .takeWhile(Objects::nonNull)
                .iterator();
        this.workers = workers;
        this.footerRows = footerRows;
        this.lastLine = lastLine;
    }

    boolean has(int index) {
        return index < MOST_ROWS && !endsBefore(index) && (index < 4 || get(index).weight - get(0).weight < MOST_BYTES);
    }

    boolean endsBefore(int index) {
        while (rows.size() - start - footerRows <= index && (results != null ? results : tasks).hasNext()) {
            for (Row row : results != null ? results.next() : tasks.next().run()) {
                row.index = latest == null ? 0 : latest.index + 1;
                row.gap = latest == null ? 0 : row.line - latest.nextLine;
                row.weight += latest == null ? 0 : latest.weight;
                latest = row;
                if (row.line <= lastLine) {
                    rows.add(row);
                }
            }
        }
        return rows.size() - start - footerRows <= index;
    }

    /** Returns a row that the window {@link #has}. */
    Row get(int index) {
        return rows.get(start + index);
    }

    Row take() {
        Row row = get(0);
        if (++start * 2 > rows.size()) {
            rows.subList(0, start).clear();
            start = 0;
        }
        // Most files are judged by fewer rows, so no other thread is set to work before.
        results = row.index == MOST_ROWS && workers != null ? workers.inOrder(tasks) : results;
        return row;
    }

    /** Tells whether the rest may be left unread, which it may not once workers hold some of it. */
    boolean mayStop() {
        return results == null;
    }

    /** Returns the first line of the footer once all rows are taken, or 0. */
    long footerLine() {
        return start < rows.size() && !has(0) ? get(0).line : 0;
    }

    /** Returns the rows of several cells below one, up to where a break is followed by a title or a row of another kind. */
    List<Row> below(int index) {
        List<Row> below = new ArrayList<>();
        for (int at = index + 1; at <= index + WITNESSES && has(at); at++) {
            Row row = get(at);
            Row above = below.isEmpty() ? null : below.get(below.size() - 1);
            if (above != null
                    && row.line > above.nextLine
                    && (row.filled > 1
                            ? differs(row, above.hasValue ? above : below.get(0))
                            : row.gap > 0 && below.size() > 1)) {
                break;
            } else if (row.filled > 1 ? !row.isRule() : row.hasValue && row.fields != 1 && row.gap == 0) {
                below.add(row);
            }
        }
        return below;
    }

    private static boolean differs(Row row, Row above) {
        int first = above.first, last = row.reach - 1;
        boolean shifts = row.kind(first).isValue() != above.kind(first).isValue()
                || (row.kind(last).isText() && above.kind(last).isValue());
        boolean isNames = above.hasValue && (!row.hasValue || (row.hasYears() && !above.hasYears()));
        return row.fields != above.fields || isNames || (shifts && row.filled < above.filled);
    }

    /** Tells whether a row has names above columns of values. */
    boolean hasNames(int index) {
        if (!has(index) || get(index).filled < 2 || get(index).hasFigure) {
            return false;
        }
        List<Row> below = below(index);
        Shape shape = Shape.of(below);
        return !below.isEmpty()
                && shape.names(get(index)) > 0
                && !(get(index).hasValue && below.get(0).hasValue && shape.names(below.get(0)) > 0);
    }
}
