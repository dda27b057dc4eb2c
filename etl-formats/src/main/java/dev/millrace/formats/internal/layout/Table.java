package dev.millrace.formats.internal.layout;

import dev.millrace.Origin;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.BadRow;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a table lies in its grid, and which of the rows there are no data.
 *
 * @param name what {@code table(...)} takes
 * @param lastLine the last line on which one of its rows starts
 * @param rows how many rows it has, or has so far; 0 if that is not known
 * @param passedOver the lines of totals, comments and repeats of the header, in order
 * @param doubts why a row may be no data, by its line. Such a row is bad
 * @param restFault why all the rows below its last are bad; null if they are passed over
 * @param watch what the rest is held to, where only the first rows have been looked at
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record Table(
        String name,
        Grid grid,
        Header header,
        long lastLine,
        long rows,
        long[] passedOver,
        Map<Long, String> doubts,
        List<String> notes,
        @Nullable String restFault,
        @Nullable Watch watch)
        implements Serializable {
    /** Returns a table of all the rows below a header. */
    public static Table of(Grid grid, Header header) {
        return new Table("", grid, header, Long.MAX_VALUE, 0, new long[0], Map.of(), List.of(), null, null);
    }

    Table with(String newName, List<String> moreNotes) {
        List<String> all = new ArrayList<>(moreNotes);
        all.addAll(notes);
        return new Table(newName, grid, header, lastLine, rows, passedOver, doubts, List.copyOf(all), restFault, watch);
    }

    /** Returns this table once a watch has seen all its rows. */
    public Table watchedTo(long last) {
        return new Table(name, grid, header, last, rows, passedOver, doubts, notes, restFault, null);
    }

    Table withBadRest(String fault) {
        return new Table(name, grid, header, lastLine, 0, passedOver, doubts, notes, fault, null);
    }

    long firstLine() {
        return header.line() > 0 ? header.line() : header.dataLine();
    }

    /** Returns the table's own rows among some, with those in doubt as bad rows. */
    public Cells select(Cells all) {
        if (lastLine == Long.MAX_VALUE && passedOver.length == 0 && doubts.isEmpty()) {
            return all;
        }
        Cells good = all.onLines(
                line -> line <= lastLine && Arrays.binarySearch(passedOver, line) < 0 && fault(line) == null);
        Cells doubted = all.onLines(line -> fault(line) != null);
        List<BadRow> bad = new ArrayList<>(good.badRows());
        doubted.badRows().forEach(row -> bad.add(inDoubt(row.origin(), row.row())));
        IntStream.range(0, doubted.size())
                .forEach(row -> bad.add(inDoubt(doubted.origins().get(row), doubted.json(row))));
        bad.sort(Comparator.comparingLong(row -> row.origin().line()));
        return new Cells(good.size(), good.names(), good.columns(), good.origins(), bad, all.blankRows());
    }

    private @Nullable String fault(long line) {
        return line > lastLine ? restFault : doubts.get(line);
    }

    private BadRow inDoubt(Origin origin, String row) {
        return new BadRow(origin, null, Objects.requireNonNull(fault(origin.line())), row, null);
    }

    /** Tells whether a row between two lines is passed over or in doubt. */
    public boolean hasException(long first, long last) {
        return (restFault != null && lastLine < last)
                || Stream.concat(Arrays.stream(passedOver).boxed(), doubts.keySet().stream())
                        .anyMatch(line -> line >= first && line <= last);
    }
}
