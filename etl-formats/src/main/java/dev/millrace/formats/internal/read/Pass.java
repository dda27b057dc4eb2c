package dev.millrace.formats.internal.read;

import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.table.Header;
import dev.millrace.formats.internal.table.HeaderRepeats;
import dev.millrace.formats.internal.table.Suspects;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.BadRow;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One pass over an input: its chunks are split and worked on by all threads, and the results come in order. Of a table it
 * leaves out the footer and any repeats of the header.
 *
 * @param <T> what the work makes of some cells
 */
final class Pass<T> implements AutoCloseable {
    /** What a pass looks for among the rows of a table. */
    enum Search {
        /** An earlier pass has found that the header does not come again. */
        NOTHING,
        HEADER_REPEATS,
        /** For the first pass. There are no suspects where the user has said to read all rows. */
        HEADER_REPEATS_AND_SUSPECTS
    }

    /** The result for some rows, with their cells if a footer may yet have to be cut from them. */
    private record Piece<T>(
            T result,
            int rows,
            int blankRows,
            List<Long> headerLines,
            Suspects suspects,
            @Nullable BadRow firstBadRow,
            @Nullable Cells cells) {}

    private final Input input;
    private final ReadOptions options;
    private final RunContext context;
    private final Function<Cells, T> work;
    private final @Nullable Header header;
    private final boolean findsRepeats;
    private final boolean collectsSuspects;
    private final int footerRows;
    private final CellReader reader;
    private final Iterator<List<Piece<T>>> results;
    private final Deque<Piece<T>> held = new ArrayDeque<>();
    private long heldRows;
    private long blankRows;
    private long headerRepeats;
    private long firstRepeatLine;
    private long footerLine;
    private boolean stopped;
    private Suspects suspects = Suspects.NONE;
    private @Nullable BadRow firstBadRow;

    Pass(Input input, CellFile file, ReadOptions options, RunContext context, Search search, Function<Cells, T> work) {
        this.input = input;
        this.options = options;
        this.context = context;
        this.work = work;
        this.header = file.header().orElse(null);
        this.findsRepeats = search != Search.NOTHING;
        Integer skipped = options.table().footerRows();
        this.collectsSuspects = search == Search.HEADER_REPEATS_AND_SUSPECTS && !Objects.equals(skipped, 0);
        this.footerRows = header == null || skipped == null || !input.endsFile() ? 0 : skipped;
        try {
            this.reader = file.open(input);
        } catch (IOException e) {
            throw Input.unreadable(input.name(), e);
        }
        this.results = context.workers().inOrder(new Tasks());
    }

    /** Returns the next result, or null at the end. */
    @Nullable
    T next() {
        context.checkInterrupt();
        while (held.isEmpty() || heldRows - held.element().rows() < footerRows) {
            if (!results.hasNext()) {
                return held.isEmpty() ? null : cutFooter();
            }
            results.next().forEach(this::hold);
        }
        Piece<T> piece = held.remove();
        heldRows -= piece.rows();
        return release(piece);
    }

    /** Ends the pass after the chunks that are read ahead. Only taking their results frees their memory for later passes. */
    void stop() {
        stopped = true;
    }

    /** Returns the rows above the footer that may be no data, once the pass has ended. */
    Suspects suspects() {
        return suspects;
    }

    /** Returns what a later pass over the same rows must look for, once this one has ended. */
    Search laterSearch() {
        return headerRepeats == 0 ? Search.NOTHING : Search.HEADER_REPEATS;
    }

    /** Returns the first row so far that could not be split. */
    @Nullable
    BadRow firstBadRow() {
        return firstBadRow;
    }

    /** Returns what was passed over, once the pass has ended. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        String start =
                input.name() + (input.firstLine() == 1 ? "" : ", from line " + input.firstLine()) + ": passed over ";
        if (blankRows > 0) {
            notes.add(start + blankRows + (blankRows == 1 ? " empty row." : " empty rows."));
        }
        if (headerRepeats > 0) {
            notes.add(start + "a repeat of the header on line " + firstRepeatLine
                    + (headerRepeats > 1 ? ", and " + (headerRepeats - 1) + " more." : "."));
        }
        if (footerLine > 0) {
            notes.add(start + "the rows from line " + footerLine + " on, as skipFooter(...) says.");
        }
        return notes;
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw Input.unreadable(input.name(), e);
        }
    }

    /** The reader's tasks, each followed by the work. */
    private final class Tasks implements Iterator<Workers.Task<List<Piece<T>>>> {
        private Workers.@Nullable Task<List<Cells>> split;

        @Override
        public boolean hasNext() {
            try {
                split = split != null || stopped ? split : reader.next();
                return split != null;
            } catch (IOException e) {
                throw Input.unreadable(input.name(), e);
            } catch (UncheckedIOException e) {
                throw Input.unreadable(input.name(), Objects.requireNonNull(e.getCause()));
            }
        }

        @Override
        public Workers.Task<List<Piece<T>>> next() {
            Workers.Task<List<Cells>> next = hasNext() ? split : null;
            if (next == null) {
                throw new NoSuchElementException();
            }
            split = null;
            return new SizedTask<>(next.bytes(), () -> process(next.run()));
        }
    }

    /** What runs for every piece uses no streams, which cost more to compile than they would to run. */
    private List<Piece<T>> process(List<Cells> chunk) {
        List<Piece<T>> pieces = new ArrayList<>(chunk.size());
        for (Cells cells : chunk) {
            pieces.add(process(cells));
        }
        return pieces;
    }

    private Piece<T> process(Cells all) {
        boolean plain = header == null || !findsRepeats || Suspects.arePlain(header, all);
        List<Long> headerLines = header != null && !plain ? HeaderRepeats.linesIn(header, all) : List.of();
        Cells cells =
                headerLines.isEmpty() ? all : all.onLines(line -> Collections.binarySearch(headerLines, line) < 0);
        options.typing().markNulls(cells);
        return new Piece<>(
                work.apply(cells),
                cells.size() + cells.badRows().size(),
                cells.blankRows(),
                headerLines,
                header != null && collectsSuspects ? Suspects.in(header, cells, plain) : Suspects.NONE,
                cells.badRows().isEmpty() ? null : cells.badRows().get(0),
                footerRows > 0 ? cells : null);
    }

    private void hold(Piece<T> piece) {
        held.add(piece);
        heldRows += piece.rows();
        blankRows += piece.blankRows();
        firstRepeatLine = headerRepeats == 0 && !piece.headerLines().isEmpty()
                ? piece.headerLines().get(0)
                : firstRepeatLine;
        headerRepeats += piece.headerLines().size();
    }

    private T release(Piece<T> piece) {
        firstBadRow = firstBadRow == null ? piece.firstBadRow() : firstBadRow;
        suspects = suspects.and(piece.suspects());
        return piece.result();
    }

    /** The footer starts in the first piece that is held, and takes all the others. */
    private @Nullable T cutFooter() {
        long kept = Math.max(0, heldRows - footerRows);
        Optional<Cells> first = held.stream()
                .filter(piece -> piece.rows() > 0)
                .map(piece -> Objects.requireNonNull(piece.cells()))
                .findFirst();
        held.clear();
        if (first.isEmpty()) {
            return null;
        }
        Cells cells = first.get();
        footerLine = LongStream.concat(
                        IntStream.range(0, cells.size()).mapToLong(cells.origins()::line),
                        cells.badRows().stream().mapToLong(row -> row.origin().line()))
                .sorted()
                .toArray()[(int) kept];
        return release(process(cells.onLines(line -> line < footerLine)));
    }
}
