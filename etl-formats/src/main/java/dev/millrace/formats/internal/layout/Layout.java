package dev.millrace.formats.internal.layout;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.Limit;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.input.TableOptions;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.spi.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the tables of an input's grids, and chooses the one to read. */
public final class Layout {
    private static final int MOST_LISTED = 10, MOST_TABLES = 1000;

    /** A table, whether it could as well be prose, and the error for reading it, if its first row is in doubt. */
    private record Found(
            Table table, boolean isSlight, @Nullable String refusal) {
        Table checked() {
            if (refusal != null) {
                throw Errors.badInput(refusal);
            }
            return table;
        }
    }

    private final Input input;
    private final ReadOptions options;
    private final @Nullable Workers workers;

    public Layout(Input input, ReadOptions options, @Nullable Workers workers) {
        this.input = input;
        this.options = options;
        this.workers = workers;
    }

    /** Lists all tables, the largest first. */
    public List<Table> tables(List<? extends Grid> grids) throws IOException {
        return largestFirst(survey(grids, bounds(), false));
    }

    /** Returns the table that the options name, or the only one. With {@code mayStop}, plain first rows stand for the rest. */
    public Table choose(List<? extends Grid> grids, boolean mayStop) throws IOException {
        String name = options.table().name();
        if (name != null) {
            return named(grids, name);
        }
        List<Grid> shown = new ArrayList<>(grids);
        shown.removeIf(Grid::isHidden);
        if (shown.isEmpty()) {
            shown.add(grids.get(0));
        }
        List<Found> found = survey(shown, options, mayStop);
        if (found.size() > 1 && grids.size() == 1 && changesColumns(found.get(0).table, found.get(1).table)) {
            long line = found.get(1).table.firstLine();
            return found.get(0)
                    .checked()
                    .withBadRest("the columns change on line " + line + ", so the file " + holds(found));
        } else if (found.size() > 1) {
            throw several(mayStop && shown.size() > 1 ? survey(shown, options, false) : found);
        }
        Table table = found.isEmpty()
                ? Table.of(shown.get(0), Header.NONE)
                : found.get(0).checked();
        if (grids.size() == 1) {
            return table;
        }
        String sheet = table.grid().name();
        List<String> others = new ArrayList<>(grids.stream().map(Grid::name).toList());
        others.remove(sheet);
        String note = input.name() + ": read the sheet " + Messages.quote(sheet) + "; passed over "
                + Messages.quoteAll(others) + ", which are hidden or hold no table.";
        return table.with(table.name(), List.of(note));
    }

    /** Tells whether the header comes again directly below a table, with more or fewer names at its end, as in a log that grew. */
    private static boolean changesColumns(Table first, Table next) {
        List<String> before = first.header().columns();
        List<String> after = next.header().columns();
        int shared = Math.min(before.size(), after.size());
        return first.header().line() > 0
                && next.header().line() == first.lastLine() + 1
                && before.size() != after.size()
                && before.subList(0, shared).equals(after.subList(0, shared));
    }

    /** The options that count rows from the header or from the end are about the chosen table, not about the others. */
    private ReadOptions bounds() {
        TableOptions table = options.table();
        Integer headerRows =
                table.hasHeader() || (table.linesAbove() == null && table.name() != null) ? null : table.headerRows();
        return options.withTable(
                new TableOptions(null, headerRows, table.linesAbove(), null, null, table.keepsEmptyRows()));
    }

    private Table named(List<? extends Grid> grids, String name) throws IOException {
        List<Grid> sheet = new ArrayList<>(grids);
        sheet.removeIf(grid -> !(name + "!").startsWith(grid.name() + "!"));
        List<Found> all = survey(sheet.isEmpty() ? grids : sheet, bounds(), false);
        List<Found> matches = all.stream()
                .filter(found -> {
                    String own = found.table().name();
                    boolean block = own.endsWith("!" + name) || (all.size() == 1 && name.equals("table 1"));
                    return own.equals(name) || own.startsWith(name + "!") || (grids.size() == 1 && block);
                })
                .toList();
        if (all.isEmpty()) {
            return Table.of(grids.get(0), Header.NONE);
        } else if (matches.size() > 1) {
            throw several(matches);
        } else if (matches.isEmpty()) {
            throw Errors.mistake(
                    input.name() + " has no table " + Messages.quote(name) + ". It has " + list(tables(grids)) + ".");
        }
        Table table = matches.get(0).table();
        if (options.table().gridOption().isPresent() || !table.doubts().isEmpty()) {
            matches = survey(table.grid(), options, table.firstLine(), table.lastLine(), false);
        }
        String note = input.name() + ": read " + Messages.quote(name) + " of its " + all.size()
                + " tables, as table(...) says.";
        Table chosen = matches.isEmpty() ? table : matches.get(0).checked();
        return chosen.with(name, all.size() > 1 ? List.of(note) : List.of());
    }

    /** What could as well be prose counts only where no grid has a better table. */
    private List<Found> survey(List<? extends Grid> grids, ReadOptions given, boolean mayStop) throws IOException {
        List<Found> all = new ArrayList<>();
        for (Grid grid : grids) {
            all.addAll(survey(grid, given, 0, Long.MAX_VALUE, mayStop));
        }
        boolean asFound = all.size() < 2 || all.stream().allMatch(Found::isSlight);
        return asFound ? all : all.stream().filter(found -> !found.isSlight()).toList();
    }

    /** Surveys a whole grid or, where {@code from} is a line, the one table that is known to start there. */
    private List<Found> survey(Grid grid, ReadOptions given, long from, long to, boolean mayStop) throws IOException {
        TableOptions table = given.table();
        List<Found> all = new ArrayList<>();
        boolean isSlight = false;
        try (Grid.Reader reader = grid.rows(input, Math.max(from, table.firstLine()))) {
            RowWindow window = new RowWindow(reader, workers, Objects.requireNonNullElse(table.footerRows(), 0), to);
            if (window.endsBefore(0) && window.footerLine() > 0) {
                // The footer that the user gave is longer than the table, which still has its header.
                return survey(grid, given.withTable(table.withFooterRows(0)), from, window.footerLine(), false);
            }
            Prose prose = new Prose(window);
            if (window.has(0)) {
                int start = table.linesAbove() != null || !table.hasHeader() || from > 0 ? 0 : prose.firstTable(given);
                Row top = window.get(0);
                boolean hasHeader = window.has(1) && top.filled > 1 && !top.hasValue && !top.isDetail();
                isSlight = start < 0 && !window.has(100) && !hasHeader;
                all.add(read(grid, window, given, start < 0 ? prose.onlyTable() : start, from, to, mayStop));
            }
            while (window.has(0) && all.get(0).table().watch() == null && all.size() < MOST_TABLES) {
                all.add(read(grid, window, given.withTable(TableOptions.DEFAULT), 0, from, to, false));
            }
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
        for (int at = 0; at < all.size(); at++) {
            String block = "table " + (at + 1);
            String name = grid.name().isEmpty() ? block : all.size() == 1 ? grid.name() : grid.name() + "!" + block;
            Found found = all.get(at);
            all.set(at, new Found(found.table().with(name, List.of()), isSlight && all.size() == 1, found.refusal()));
        }
        return all;
    }

    /** Takes the prose up to the row {@code start}, and then a table. */
    private Found read(Grid grid, RowWindow window, ReadOptions given, int start, long from, long to, boolean mayStop) {
        TableOptions table = given.table();
        List<Row> titles = new ArrayList<>();
        while (titles.size() < start) {
            titles.add(window.take());
        }
        Row top = window.get(0);
        Findings findings = new Findings(input.name());
        findings.lines(1, table.firstLine() - 1, ", as skipRows(...) says");
        if (start > 0) {
            Row title = titles.get(0);
            findings.lines(title.line, top.line - 1, " above the header, starting " + title.shown());
        }
        Heading heading = new Heading(window, given, Math.max(from, table.firstLine()));
        Limit.COLUMNS.check(heading.header.names().size(), options.limits(), input.name(), top.line);
        long belowNames = heading.rows.isEmpty() ? top.line : heading.rows.get(heading.rows.size() - 1).nextLine;
        String why =
                table.rowsAfterHeader() == null ? ", a rule under the header" : ", as skipRowsAfterHeader(...) says";
        findings.lines(belowNames, heading.header.dataLine() - 1, why);
        Watch watch =
                new Body(window, new RowPattern(window, heading, titles), table, findings).read(mayStop, from == 0);
        if (!window.has(0) && window.footerLine() > 0) {
            findings.notes.add(input.name() + ": passed over the rows from line " + window.footerLine()
                    + " on, as skipFooter(...) says.");
        }
        String skip = start <= 0 || options.table().name() != null ? "" : "skipRows(" + (top.line - 1) + ").";
        String refusal = !heading.inDoubt
                ? null
                : new Origin(input.name(), top.line) + ": " + top.shown()
                        + " could be the names of the columns, or the first row of data. Say " + skip
                        + "headerRows(0) if it is data, which is noHeader() on a CSV or Excel source; or headerRows(1) if it is the header.";
        boolean endsGrid = !window.has(0) && window.footerLine() == 0 && to == Long.MAX_VALUE;
        return new Found(findings.table(grid, heading, table, endsGrid, watch), false, refusal);
    }

    private EtlException several(List<Found> found) {
        return Errors.badInput(input.name() + " " + holds(found) + ".");
    }

    private static String holds(List<Found> found) {
        List<Table> tables = largestFirst(found);
        List<String> sheets =
                found.stream().map(one -> one.table.grid().name()).distinct().toList();
        String other = sheets.size() > 1
                ? "sheet(...) on an Excel source chooses among " + Messages.quoteAll(sheets)
                : "or skipFooter(0) if all the rows are one table";
        return "holds " + tables.size() + " tables: " + list(tables) + ". Say table("
                + Messages.quote(tables.get(0).name()) + ") to read the largest, or name another; " + other;
    }

    private static List<Table> largestFirst(List<Found> found) {
        Comparator<Table> bySize = Comparator.comparingLong(Table::rows);
        return found.stream().map(Found::table).sorted(bySize.reversed()).toList();
    }

    private static String list(List<Table> tables) {
        String some = tables.stream().limit(MOST_LISTED).map(Layout::describe).collect(Collectors.joining("; "));
        return tables.size() > MOST_LISTED ? some + "; and more, which tables() lists" : some;
    }

    private static String describe(Table table) {
        return Messages.quote(table.name()) + " at line " + table.firstLine() + ", with " + table.rows()
                + (table.rows() == 1 ? " row of " : " rows of ")
                + Messages.quoteAll(table.header().names().stream().limit(3).toList());
    }
}
