package dev.millrace.formats.internal.table;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.input.TableOptions;
import dev.millrace.internal.text.Names;
import dev.millrace.internal.typing.Padding;
import dev.millrace.internal.typing.TextValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the header among the first rows of a table, and refuses a layout that could be read in two ways. */
final class HeaderSearch {
    private final String file;
    private final List<HeadRow> rows;
    private final Head head;
    private final TableOptions table;
    private final @Nullable Schema declared;
    private final List<String> notes = new ArrayList<>();

    HeaderSearch(String file, List<HeadRow> rows, ReadOptions options) {
        this.file = file;
        this.rows = rows;
        this.head = new Head(rows);
        this.table = options.table();
        this.declared = options.typing().schema();
    }

    Header find() {
        notePassedOver(1, table.firstLine() - 1, ", as skipRows(...) says");
        if (rows.isEmpty()) {
            return new Header(List.of(), List.of(), 0, Long.MAX_VALUE, notes);
        } else if (!table.hasHeader()) {
            List<String> names = declared != null
                    ? declared.names()
                    : HeaderNames.of(Collections.nCopies(rows.get(0).cells().size(), ""));
            return new Header(names, names, 0, table.firstLine(), notes);
        }
        int index = table.linesAbove() != null ? 0 : headerIndex();
        HeadRow header = rows.get(index);
        if (index > 0) {
            HeadRow title = rows.get(0);
            notePassedOver(title.line(), header.line() - 1, " above the header, starting " + title.shown());
        }
        if (!namesDeclaredColumns(header)) {
            refuseOtherLayouts(index);
        }
        int skipped = Math.min(head.rowsBelow(index), Objects.requireNonNullElse(table.rowsAfterHeader(), 0));
        long lastLine = rows.get(index + skipped).line();
        if (skipped > 0) {
            notePassedOver(rows.get(index + 1).line(), lastLine, ", as skipRowsAfterHeader(...) says");
        }
        // A run may remember very many files with the same names.
        List<String> written =
                header.cells().stream().map(Padding::strip).map(String::intern).toList();
        return new Header(HeaderNames.of(written), written, header.line(), lastLine + 1, notes);
    }

    private int headerIndex() {
        return IntStream.range(0, rows.size())
                .filter(index -> namesDeclaredColumns(rows.get(index)))
                .findFirst()
                .orElseGet(() -> new Titles(head).count());
    }

    private void refuseOtherLayouts(int index) {
        HeadRow header = rows.get(index);
        if (table.linesAbove() == null && head.looksLikeData(index)) {
            throw refusal(
                    header,
                    "data, not like a header",
                    "Say noHeader() on the CSV or Excel source if the file has none, or " + skipTo(header)
                            + " to take this row as the header");
        } else if (table.rowsAfterHeader() != null || head.rowsBelow(index) == 0 || repeats(index + 1, index)) {
            return;
        }
        HeadRow next = rows.get(index + 1);
        SecondHeader second = new SecondHeader(head, index + 1);
        if (second.isLikely()) {
            throw refusal(
                    next,
                    "a row of units or a second header",
                    "Say skipRowsAfterHeader(1) to leave it out, " + skipTo(next)
                            + " if it is the real header, or skipRowsAfterHeader(0) to load it as data");
        } else if (table.linesAbove() == null) {
            refuseHeaderAfterGap(index);
        }
        if (second.isPossible()) {
            notes.add(new Origin(file, next.line()) + ", " + next.shown()
                    + ", was read as data, though it has words where the next rows have"
                    + " values. If it is a second header, say skipRowsAfterHeader(1).");
        }
    }

    /** Details of an export may be just as wide as the table below them. */
    private void refuseHeaderAfterGap(int header) {
        int index = IntStream.range(header + 1, rows.size())
                .filter(head::followsGap)
                .findFirst()
                .orElse(rows.size());
        if (head.rowsBelow(index) >= 2
                && !head.wordsAboveValues(index).isEmpty()
                && !repeats(index, header)
                && !shareValuesWithRowsBelow(rows.subList(header + 1, index), index)) {
            throw refusal(
                    rows.get(index),
                    "the real header",
                    "Say " + skipTo(rows.get(index)) + " if it is, or skipRowsAfterHeader(0) to load it as data");
        }
    }

    private boolean shareValuesWithRowsBelow(List<HeadRow> above, int index) {
        return IntStream.range(0, rows.get(index).reach()).anyMatch(column -> {
            Type type = head.typeBelow(index, column);
            return type != Type.TEXT && above.stream().anyMatch(row -> TextValues.resembles(row.cell(column)) == type);
        });
    }

    private boolean repeats(int index, int header) {
        return rows.get(index).cells().equals(rows.get(header).cells());
    }

    private boolean namesDeclaredColumns(HeadRow row) {
        return declared != null
                && row.cells().stream()
                        .map(Names::fold)
                        .collect(Collectors.toSet())
                        .containsAll(declared.names().stream().map(Names::fold).toList());
    }

    private void notePassedOver(long first, long last, String why) {
        if (first <= last) {
            notes.add(file + ": passed over " + (first == last ? "line " + first : "lines " + first + " to " + last)
                    + why + ".");
        }
    }

    private EtlException refusal(HeadRow row, String looksLike, String advice) {
        return new EtlException(
                new Origin(file, row.line()) + ": " + row.shown() + " looks like " + looksLike + ". " + advice + ".");
    }

    private static String skipTo(HeadRow row) {
        return "skipRows(" + (row.line() - 1) + ")";
    }
}
