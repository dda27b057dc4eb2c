package dev.millrace.formats.internal.layout;

import dev.millrace.formats.internal.input.ReadOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells titles, comments, name-and-value details and notes from the start of a table. Rows count from the window's first. */
record Prose(RowWindow rows) {

    /** Returns where the first table starts, or -1 if only prose is in sight. */
    int firstTable(ReadOptions options) {
        for (int at = 0; options.typing().schema() != null && at < 100 && rows.has(at); at++) {
            if (Heading.declares(options, rows.get(at))) {
                return at;
            }
        }

        int at = 0;
        for (int length; rows.has(at) && (length = lengthAt(at)) > 0; ) {
            at += length;
        }
        if (!rows.has(at)) {
            return -1;
        }
        // The upper rows of a header may have looked like titles.
        int lower = Objects.requireNonNullElse(options.table().headerRows(), 1) - 1;
        while (lower > 0 && at > 0 && rows.get(at).gap == 0 && rows.has(at + lower) && rows.get(at + lower).hasFigure) {
            at--;
        }
        if (at == 0 || rows.hasNames(at)) {
            return at;
        }
        // Rows with no sign of a header go on from the names above them, if there are any.
        Row start = rows.get(at);
        for (int above = 0; above < at; above++) {
            Row row = rows.get(above);
            boolean asWide = (row.reach >= start.reach && row.fields == start.fields)
                    || (above == at - 1 && !row.spaced && start.hasValue);
            boolean namesList = start.filled == 1 && row.cell(row.first).words() == 1 && !rows.get(at + 1).hasValue;
            boolean mayName = (row.filled > 1 || namesList) && !row.hasValue && !row.isDetail() && !isComment(above);
            boolean opens = above == 0 || row.gap > 0 || rows.get(above - 1).filled < 2;
            // Bare measurements do not go on from settings.
            boolean isBare = start.count(column -> start.kind(column).isText()) == 0;
            boolean settings = isBare
                    && at > above + 2
                    && rows.get(above + 1).kind(row.first).isText();
            if (asWide && mayName && opens && !settings) {
                return above;
            }
        }
        return isOneColumn(at) ? -1 : at;
    }

    /** Returns where the table starts in rows that all could be prose: it has one or two columns. */
    int onlyTable() {
        int start = 0;
        while (rows.has(start + 1) && isComment(start)) {
            start++;
        }
        for (int at = start + 1; rows.has(at + 1) && rows.get(at - 1).filled < 2 && !rows.get(at).hasValue; at++) {
            Row row = rows.get(at);
            boolean namesValues = row.gap > 0 && rows.get(at + 1).gap == 0 && rows.get(at + 1).hasValue;
            if (row.filled > 1 ? !row.spaced && !isOneColumn(at) : namesValues) {
                return at;
            }
        }
        return start;
    }

    /** Returns how many rows from one on are prose; 0 if a table starts there. */
    int lengthAt(int index) {
        Row row = rows.get(index);
        Row next = rows.has(index + 1) && rows.get(index + 1).gap == 0 ? rows.get(index + 1) : null;
        if (isComment(index) || row.isRule()) {
            return 1;
        } else if (row.filled < 2) {
            // The first of two columns often has no name.
            boolean namesSecond =
                    next != null && row.first == 1 && next.filled == 2 && next.reach == 2 && next.hasFigure;
            return namesSecond || isList(index) ? 0 : 1;
        } else if (next != null && spansNames(index, row, next)) {
            return 0;
        }
        List<Row> block = new ArrayList<>(List.of(row));
        int others = isPair(row) ? 0 : 1;
        for (int at = index + 1; block.size() < RowWindow.WITNESSES && continuesBlock(row, at); at++) {
            Row other = rows.get(at);
            block.add(other);
            others += !isPair(other) && (other.filled > 1 || other.hasValue) ? 1 : 0;
            if (others * 3 >= block.size()) {
                return 0;
            }
        }
        return block.size() > 1 ? (isColumn(block) ? 0 : block.size()) : isTitle(index, row) ? 1 : 0;
    }

    /** A row by itself is a title where the rows below have names of their own, and it does not fit among them. */
    private boolean isTitle(int index, Row row) {
        List<Row> below = rows.below(index);
        if (below.isEmpty()) {
            return isPair(row);
        }
        Row next = below.get(0);
        Shape shape = Shape.of(below);
        boolean misfit = row.isDetail()
                || row.filled * 2 <= shape.full().cardinality()
                || (row.reach != shape.full().length() && (row.fields != shape.fields() || row.filled == 2));
        boolean setOff = next.line > row.nextLine && !rows.get(index + 1).isRule();
        int at = index + (int) (next.index - row.index);
        if (rows.hasNames(at)) {
            return misfit || (next.has(shape.key()) && (setOff || (row.hasFigure && !rows.hasNames(at + 1))));
        }
        return isPair(row) ? misfit || !rows.hasNames(index) || below.size() < 2 : misfit && setOff && !next.hasValue;
    }

    private boolean continuesBlock(Row top, int index) {
        if (!rows.has(index) || rows.get(index).gap > 0) {
            return false;
        } else if (rows.get(index).filled < 2) {
            return isPair(top) && rows.get(index).fields == top.fields;
        }
        Row row = rows.get(index), above = rows.get(index - 1);
        if (isPair(row)) {
            if (row.hasValue || !rows.hasNames(index)) {
                return true;
            }
            Cell.Kind key = rows.get(index + 1).kind(row.first);
            return key != Cell.Kind.NUMBER && key != Cell.Kind.DATE;
        }
        boolean isBelowDetail = isPair(above) && (above.isDetail() || (above.hasValue && row.fields > above.fields));
        return !rows.hasNames(index) && (row.hasValue || !isBelowDetail);
    }

    /** Tells whether a row may be a name and its value, or a sentence with commas. */
    private static boolean isPair(Row row) {
        boolean isSentence = row.spaced && row.count(column -> row.cell(column).words() > 2) > 0;
        return row.isDetail() || (row.kind(row.first).isText() && (row.filled == 2 || isSentence));
    }

    /** Pairs are a table if their names recur, or their values are all of a kind. */
    private static boolean isColumn(List<Row> pairs) {
        Row top = pairs.get(0);
        List<Cell.Kind> kinds = pairs.stream()
                .skip(1)
                .filter(row -> row.filled > 1)
                .map(row -> row.kind(row.filled == 2 ? row.reach - 1 : row.first + 1))
                .filter(kind -> kind != Cell.Kind.MISSING)
                .toList();
        boolean uniform = kinds.stream().anyMatch(kind -> Collections.frequency(kinds, kind) * 4 >= kinds.size() * 3);
        boolean isProse = top.isDetail() || (top.spaced && pairs.get(1).spaced);
        long names = pairs.stream().map(row -> row.text(row.first)).distinct().count();
        return (uniform && !isProse && pairs.size() > (top.hasValue ? 3 : 2)) || names * 5 < pairs.size() * 4L;
    }

    /** Names that each stand over some columns are the top of a header. A detail, or a title and a page number, stand at the edges. */
    private boolean spansNames(int index, Row row, Row next) {
        boolean lastAtEdge = row.reach == row.first + 2 || (row.reach == next.reach && next.reach > 3);
        boolean atEdges = row.filled == 2 && row.first <= next.first && lastAtEdge;
        boolean mayName = !row.isDetail() && (!row.hasValue || row.hasYears());
        return row.fields == next.fields && !atEdges && mayName && Heading.continues(rows, index, index + 1);
    }

    /** A line with a {@code #} that splits as the row below it does is a header or data, unless that row has names. */
    private boolean isComment(int index) {
        Row row = rows.get(index);
        Row next = rows.has(index + 1) ? rows.get(index + 1) : row;
        boolean splitsAlike = next.gap == 0 && next.fields == row.fields && row.filled * 2 > next.filled;
        boolean isPhrase = row.text(0).startsWith("# ") && !next.hasValue && (row.spaced || row.filled == 1);
        return row.text(0).startsWith("#")
                && (!splitsAlike || isPhrase || next.text(0).matches("#( .*)?") || rows.hasNames(index + 1));
    }

    /** Tells whether a table of one column starts here: a name above three values, or words that are no sentences. */
    boolean isList(int index) {
        Predicate<Row> isItem = row -> row.gap == 0
                && row.filled == 1
                && !row.isRule()
                && (row.hasValue || row.text(row.first).matches("[^ :=#]*"));
        return (index == 0 || rows.get(index).gap > 0)
                && three(index).filter(isItem).count() == 3;
    }

    /** Returns the three rows below one, or as many as there are. */
    private Stream<Row> three(int index) {
        return IntStream.rangeClosed(index + 1, index + 3).filter(rows::has).mapToObj(rows::get);
    }

    /** Tells whether the lone cells directly above a row are one column, some of whose values hold the delimiter. */
    private boolean isOneColumn(int index) {
        Row row = rows.get(index), above = rows.get(index - 1);
        boolean isBelowLone = above.fields == 1 && row.gap == 0 && !isComment(index - 1) && !above.isRule();
        boolean fewSplit = !rows.has(index + 1) || three(index).anyMatch(next -> next.fields == 1 && next.gap == 0);
        boolean isName =
                above.cell(0).words() == 1 && (row.fields <= 2 || above.text(0).matches("[\\p{Ll}\\d_]+"));
        return isBelowLone && (fewSplit || row.spaced || isName);
    }
}
