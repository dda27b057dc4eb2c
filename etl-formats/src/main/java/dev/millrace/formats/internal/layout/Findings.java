package dev.millrace.formats.internal.layout;

import dev.millrace.Origin;
import dev.millrace.formats.internal.input.TableOptions;
import dev.millrace.internal.text.Errors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The rows of a table that are no data, or may be none, with the sentences that say so. */
final class Findings {
    static final String TOTAL = "of totals", REPEAT = "of the header again";
    static final String COMMENT = "of comments or dashes", NOTE = "below the table";
    private static final int MOST_DOUBTS = 100_000, MOST_NAMED = 10;

    private static final String AT_TOP = "%s is unlike the rows below it, and may be units, more names or a total."
            + " Say %s%s, or skipRowsAfterHeader(0) to load it as data";
    private static final String AMONG_ROWS = "%s is unlike the rows around it, and may be a heading or a total."
            + " Say rejects(...) to set such rows aside, or skipFooter(0) to load them as data";
    private static final String AT_END = "%s is unlike the rows above it, and may be a total, a balance or a note."
            + " Say %s to leave out the last rows, or skipFooter(0) to load them as data";

    /** The lines of the rows that were passed over for one reason, and the first of them. */
    private record Passed(String first, LongStream.Builder lines) {}

    private record Doubt(long line, int filled, String shown) {}

    /** The line of the last row that is no note. */
    long lastLine;

    final List<String> notes = new ArrayList<>();
    private final String file;
    private final Map<String, Passed> passedOver = new LinkedHashMap<>();

    /** By the index of each row. */
    private final NavigableMap<Long, Doubt> doubts = new TreeMap<>();

    /** The indexes of the first and the latest rows that are passed over or in doubt, from which the advice counts. */
    private final NavigableSet<Long> noData = new TreeSet<>();

    private long firstIndex, rows, lastTotal = -1;

    Findings(String file) {
        this.file = file;
    }

    /** Counts the next row, and returns it. */
    Row count(Row row) {
        firstIndex = row.index - rows++;
        return row;
    }

    void passOver(Row row, String why) {
        Passed passed = passedOver.computeIfAbsent(why, key -> new Passed(row.shown(), LongStream.builder()));
        passed.lines.add(row.line);
        lastTotal = why.equals(TOTAL) ? Math.max(lastTotal, row.line) : lastTotal;
        doubts.remove(row.index);
        exclude(row);
    }

    void doubt(Row row) {
        doubts.put(row.index, new Doubt(row.line, row.filled, row.shown()));
        exclude(row);
        if (doubts.size() > MOST_DOUBTS) {
            throw Errors.badInput(new Origin(file, row.line) + ": " + row.shown() + " is one of very many rows that are"
                    + " unlike the others. Say skipFooter(0) to load them all as data.");
        }
    }

    /** Reports some lines that are passed over, if there are any. */
    void lines(long from, long to, String why) {
        if (from <= to) {
            String lines = from == to ? "line " + from : "lines " + from + " to " + to;
            notes.add(file + ": passed over " + lines + why + ".");
        }
    }

    boolean isEmpty() {
        return noData.isEmpty();
    }

    boolean endsInTotal() {
        return lastTotal == lastLine;
    }

    /** Makes the table. Where {@code endsGrid}, no row follows its last. */
    Table table(Grid grid, Heading heading, TableOptions options, boolean endsGrid, @Nullable Watch watch) {
        long[] lines = isEmpty()
                ? new long[0]
                : passedOver.entrySet().stream()
                        .flatMapToLong(this::report)
                        .sorted()
                        .toArray();
        Map<Long, String> reasons = doubts.isEmpty() ? Map.of() : reasons(heading, options);
        boolean toEnd = watch != null || (endsGrid && !passedOver.containsKey(NOTE));
        long end = toEnd ? Long.MAX_VALUE : Math.max(lastLine, heading.header.dataLine() - 1);
        return new Table(
                "", grid, heading.header, end, rows - lines.length, lines, reasons, List.copyOf(notes), null, watch);
    }

    private LongStream report(Map.Entry<String, Passed> passed) {
        long[] lines = passed.getValue().lines().build().sorted().toArray();
        LongStream first = Arrays.stream(lines).limit(MOST_NAMED);
        String some = first.mapToObj(String::valueOf).collect(Collectors.joining(", "));
        String plural = lines.length == 1 ? " " : "s ", more = lines.length > MOST_NAMED ? " and others: " : ": ";
        notes.add(file + ": passed over " + lines.length + " row" + plural + passed.getKey() + ", on line" + plural
                + some + more + passed.getValue().first() + ".");
        return Arrays.stream(lines);
    }

    private void exclude(Row row) {
        noData.add(row.index);
        if (noData.size() > 2 * RowWindow.MOST_ROWS) {
            noData.remove(noData.higher(firstIndex + RowWindow.MOST_ROWS));
        }
    }

    /** The advice takes what is no data at both ends, so that it is right at the first try. */
    private Map<Long, String> reasons(Heading heading, TableOptions options) {
        long firstData = firstIndex, end = firstIndex + rows;
        while (options.rowsAfterHeader() == null && noData.contains(firstData)) {
            firstData++;
        }
        while (end > firstData && noData.contains(end - 1)) {
            end--;
        }
        long footer = firstIndex + rows - end;
        long skipped = footer + Objects.requireNonNullElse(options.footerRows(), 0);
        String advice = footer == 0 ? "" : "skipFooter(" + skipped + ")", others = "";
        Map.Entry<Long, Doubt> top = doubts.lowerEntry(firstData);
        if (top != null) {
            long count = top.getKey() - firstIndex + 1;
            int headerRows = heading.rows.size();
            String realHeader = "skipRows(" + (top.getValue().line() - 1) + ")";
            String leaveOut =
                    (headerRows > 1 ? "headerRows(" + headerRows + ")." : "") + "skipRowsAfterHeader(" + count + ")";
            // A row that names more columns than the header does is the real one.
            boolean isReal = top.getValue().filled() > heading.named;
            advice = (isReal ? realHeader : leaveOut) + (footer == 0 ? "" : ".") + advice;
            others = isReal
                    ? " if it is the real header, " + leaveOut + " to leave it out"
                    : " to leave it out, " + realHeader + " if it is the real header";
            others += ", headerRows(" + (headerRows + count) + ") to join it to the names";
        }
        Map<Long, String> reasons = new HashMap<>();
        for (Map.Entry<Long, Doubt> doubt : doubts.entrySet()) {
            String reason = doubt.getKey() < firstData ? AT_TOP : doubt.getKey() >= end ? AT_END : AMONG_ROWS;
            reasons.put(
                    doubt.getValue().line(), reason.formatted(doubt.getValue().shown(), advice, others));
        }
        return reasons;
    }

    /** Reports a last row that is read as data, though it is called total. */
    void namesake(Row row, boolean isLast) {
        if (isLast && row.label == Label.TOTAL && !noData.contains(row.index)) {
            notes.add(new Origin(file, row.line) + ": " + row.shown()
                    + " was read as data, as it is no sum of the others. If it is a total, say skipFooter(1).");
        }
    }
}
