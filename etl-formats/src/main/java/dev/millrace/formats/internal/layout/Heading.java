package dev.millrace.formats.internal.layout;

import dev.millrace.Schema;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.input.TableOptions;
import dev.millrace.internal.text.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Takes the rows that name a table's columns from the start of a window. */
final class Heading {
    private static final int MOST_ROWS = 8;

    /** Each column that a row lacks takes room that its bytes do not account for. */
    private static final int MOST_LACKING = 16;

    final List<Row> rows = new ArrayList<>();

    /** The first rows of data. */
    final List<Row> sample;

    final Shape shape;
    final Header header;

    /** How many columns have a name. */
    final int named;

    /** The index of the row below the header. */
    final long firstIndex;

    /** Whether the first row could be names as well as data. */
    boolean inDoubt;

    /** Takes the first line that the table may have. */
    Heading(RowWindow window, ReadOptions options, long firstLine) {
        TableOptions table = options.table();
        Row top = window.get(0);
        int count = table.headerRows() != null ? table.headerRows() : countRows(window, options);
        Row next = count > 0 && window.has(count) ? window.get(count) : null;
        boolean isRuled = next != null && next.isRule() && next.filled >= Math.min(2, top.filled);
        long skipped = Objects.requireNonNullElse(table.rowsAfterHeader(), isRuled ? 1 : 0);
        long dataLine = table.hasHeader() ? top.line : firstLine;
        for (long taken = 0; taken < count + skipped && window.has(0); taken++) {
            Row row = window.take();
            dataLine = row.nextLine;
            if (taken < count) {
                rows.add(row);
            }
        }
        firstIndex = top.index + count + skipped;
        sample = window.below(-1);
        shape = Shape.of(sample);
        Schema schema = table.hasHeader() ? null : options.typing().schema();
        List<String> written = schema != null ? schema.names() : join(top);
        header = header(count == 0 ? Header.distinct(written) : written, dataLine);
        named = header.written().size() - Collections.frequency(header.written(), "");
    }

    private int countRows(RowWindow window, ReadOptions options) {
        Row top = window.get(0);
        List<String> texts = top.texts();
        if (declares(options, top) || options.typing().types().stream().anyMatch(type -> texts.contains(type.name()))) {
            return 1;
        }
        boolean isKnown = options.table().linesAbove() != null && top.index == 0;
        int count = !isKnown && isData(window) ? 0 : 1;
        int most = count > 0 && options.table().rowsAfterHeader() == null ? MOST_ROWS : count;
        while (count < most && continues(window, 0, count)) {
            count++;
        }
        return count;
    }

    private Header header(List<String> written, long dataLine) {
        List<String> names = Header.distinct(written);
        List<String> columns = new ArrayList<>();
        int needed = 0;
        for (int column = 0; column < names.size(); column++) {
            needed = written.get(column).isEmpty() ? needed : column + 1;
            if (needed > column || shape.kind(column) != Cell.Kind.EMPTY) {
                columns.add(names.get(column));
            }
        }
        int usual = shape.fields();
        boolean allShort = !rows.isEmpty() && sample.size() > 1 && usual > 1;
        // An empty field too many is a trailing delimiter, unless the last value may be empty and was pushed along.
        boolean lastMayBeEmpty = false;
        for (Row row : sample) {
            allShort &= row.fields == usual;
            lastMayBeEmpty |= row.fields >= names.size() && row.reach < needed;
        }
        int fewest = Math.max(allShort ? Math.min(usual, needed) : needed, names.size() - MOST_LACKING);
        int spare = lastMayBeEmpty ? Math.max(0, usual - names.size()) : Integer.MAX_VALUE;
        long line = rows.isEmpty() ? 0 : rows.get(0).line;
        return new Header(names, written, columns.equals(names) ? names : columns, line, dataLine, fewest, spare);
    }

    /** Tells whether a row names every column of the declared schema. */
    static boolean declares(ReadOptions options, Row row) {
        Schema schema = options.typing().schema();
        if (schema == null) {
            return false;
        }
        Set<String> names = row.texts().stream().map(Names::fold).collect(Collectors.toSet());
        return schema.names().stream().map(Names::fold).allMatch(names::contains);
    }

    /** Tells whether a row goes on with the header that starts at {@code top}: it fills gaps there, or cannot be data. */
    static boolean continues(RowWindow window, int top, int index) {
        Row row = window.has(index + 1) ? window.get(index) : null;
        if (row == null || row.hasFigure || row.isRule() || row.filled == 0) {
            return false;
        }
        Row above = window.get(index - 1);
        List<Row> below = window.below(index);
        Shape shape = Shape.of(below);
        int names = shape.names(row);
        IntPredicate recurs = column -> shape.kind(column).isValue()
                && below.stream().anyMatch(other -> other.text(column).equals(row.text(column)));
        boolean tooLong = index == top + 1 && above.fields != Row.ANY_FIELDS && row.reach > above.fields;
        boolean likeData = row.count(recurs) > 0 || (row.hasValue && !window.hasNames(index));
        if (below.isEmpty() || tooLong || likeData || row.texts().equals(above.texts())) {
            return false;
        }
        boolean fillsGap = row.count(column -> !above.has(column) && (column > above.first || names > 1)) > 0;
        boolean leavesKey = !row.has(shape.key()) && below.stream().limit(3).allMatch(other -> other.has(shape.key()));
        boolean bracketed = row.count(column -> "([".indexOf(row.text(column).charAt(0)) >= 0) == row.filled;
        if (names == 0) {
            boolean isSecond = fillsGap && row.filled > 1 && window.get(top).has(shape.key());
            return leavesKey && (index > top + 1 || isSecond);
        }
        boolean onlyNames = names == row.filled && !row.hasValue && below.size() > 1;
        return fillsGap || bracketed || (names > 1 && (leavesKey || onlyNames));
    }

    /** Tells whether the first row cannot be names: it has values like those below. Whole numbers that differ leave a doubt. */
    private boolean isData(RowWindow window) {
        Row row = window.get(0);
        if (!row.hasValue) {
            return false;
        }
        List<Row> below = row.filled > 1 || !window.has(1) ? window.below(0) : List.of(window.get(1));
        Shape shape = Shape.of(below.isEmpty() ? List.of(row) : below);
        List<String> alike = IntStream.range(0, row.reach)
                .filter(column -> row.kind(column).isValue() && row.kind(column) == shape.kind(column))
                .mapToObj(row::text)
                .toList();

        boolean mayBeYears = !row.hasFigure && !row.hasDate && !row.kind(0).isValue();
        boolean isNames = below.isEmpty()
                ? !row.hasFigure && alike.size() < row.filled
                : mayBeYears && (below.get(0).hasFigure || !below.get(0).hasValue);
        if (alike.isEmpty() || shape.inValueColumns(row) > alike.size() || isNames) {
            return false;
        }
        // 0,1,2, as pandas writes, or name,1,2.
        int from = row.kind(0).isValue() || alike.get(0).equals("0") ? 0 : 1;
        boolean numbered = row.reach > 1
                && alike.size() > (row.first > 0 ? 0 : 1)
                && IntStream.range(0, alike.size()).allMatch(at -> alike.get(at).equals(String.valueOf(from + at)));
        boolean mayName = alike.stream().allMatch(text -> text.matches("0|[1-9]\\d{0,8}"))
                && (!row.hasFigure || Set.copyOf(alike).size() == alike.size());
        inDoubt = mayName && !numbered;
        return !mayName;
    }

    /** Joins the names of each column. A name with another below it spans the blanks to its right, as far as the name above it does. */
    private List<String> join(Row top) {
        int width = top.fields == Row.ANY_FIELDS ? Math.max(top.reach, shape.width()) : top.fields;
        for (Row row : rows) {
            width = Math.max(width, Math.max(row.fields, row.reach));
        }
        // R quotes its names, and starts each row with a quoted name of its own, which has none above it.
        boolean isQuoted = rows.size() == 1 && top.quoted && sample.size() > 1;
        boolean hasRowNames = isQuoted && sample.stream().allMatch(row -> row.quoted && row.reach == top.fields + 1);
        List<String> names = new ArrayList<>(hasRowNames ? List.of("") : List.of());
        String[] spans = new String[rows.size()];
        for (int column = 0; column < width; column++) {
            int lowest = rows.size() - 1;
            while (lowest >= 0 && !rows.get(lowest).has(column)) {
                lowest--;
            }
            String name = "";
            for (int level = 0, own = 0; level < spans.length; level++) {
                // W3C logs name their columns in a comment.
                String text = rows.get(level).text(column).replace("#Fields:", "");
                own += text.isEmpty() ? 0 : 1;
                text = own == 0 && level < lowest && column > 0 ? spans[level] : text;
                spans[level] = level < lowest ? text : "";
                name = (name + " " + text).strip();
            }
            // A run may remember very many files with the same names.
            names.add(name.intern());
        }
        return names;
    }
}
