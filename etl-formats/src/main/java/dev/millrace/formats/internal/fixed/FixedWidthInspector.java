package dev.millrace.formats.internal.fixed;

import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.input.TableOptions;
import dev.millrace.formats.internal.text.TextChunk;
import dev.millrace.formats.internal.text.TextChunks;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Names;
import dev.millrace.internal.thread.Threads;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Reads as much of a file as shows how its records end, how long they are, and which of them are data. */
final class FixedWidthInspector {
    private static final int FIRST_BYTES = 32 << 10;

    private final Input input;
    private final FixedWidthFormat format;
    private final ReadOptions options;
    private final TableOptions table;

    FixedWidthInspector(Input input, FixedWidthFormat format, ReadOptions options) {
        this.input = input;
        this.format = format;
        this.options = options;
        this.table = options.table();
    }

    FixedWidthFile inspect() throws IOException {
        RecordText text = text();
        long dataLine = table.firstLine()
                + Objects.requireNonNullElse(table.headerRows(), 0)
                + Objects.requireNonNullElse(table.rowsAfterHeader(), 0);
        long footerLine = footerLine(text, dataLine);
        RecordShape shape = new RecordShape(format.length(), false, false);
        RecordPattern pattern = RecordPattern.NONE;
        try (RecordChunks chunks = new RecordChunks(input, options, text, format.length())) {
            RecordChunks.Chunk first = chunks.next(dataLine);
            if (first != null) {
                shape = text.hasLineEnds() ? shape(first, text, footerLine) : shape;
                pattern = RecordPattern.of(cursor(first, text), dataLine, format, text);
                if (table.headerRows() == null && table.linesAbove() == null) {
                    dataLine = Math.max(dataLine, headerLine(cursor(first, text), text) + 1);
                }
            }
        }
        List<String> notes = new ArrayList<>();
        if (dataLine > 1) {
            notes.add(input.name() + ": passed over " + (dataLine == 2 ? "line 1" : "lines 1 to " + (dataLine - 1))
                    + " above the data.");
        }
        if (footerLine < Long.MAX_VALUE) {
            notes.add(
                    input.name() + ": passed over the rows from line " + footerLine + " on, as skipFooter(...) says.");
        }
        return new FixedWidthFile(format, options, text, shape, pattern, dataLine, footerLine, List.copyOf(notes));
    }

    private RecordText text() throws IOException {
        Charset charset;
        try (TextChunks chunks = new TextChunks(input, options)) {
            charset = chunks.charset();
        }
        boolean countsBytes = format.has(FixedWidthFormat.Option.COUNT_BYTES);
        if (countsBytes && charset.name().matches(".*UTF-(16|32).*")) {
            throw Errors.mistake("countBytes() cannot apply to " + input.name() + ", which is " + charset.name()
                    + ". Leave it out, and give the positions in characters.");
        }
        RecordText lines = new RecordText(charset.name(), countsBytes, true);
        return format.has(FixedWidthFormat.Option.NO_LINE_ENDS) || !hasLineEnds(lines)
                ? new RecordText(charset.name(), countsBytes, false)
                : lines;
    }

    /** A file has none if its first line is its only one and holds two records or more, or if that line does not end. */
    private boolean hasLineEnds(RecordText lines) throws IOException {
        try (TextChunks chunks = lines.open(input, options)) {
            TextChunk head = chunks.peek((int) Math.min(Integer.MAX_VALUE / 2, FIRST_BYTES + 8L * format.length()));
            RecordCursor record = new RecordCursor(head, 1, lines, 0);
            if (!record.next()) {
                return chunks.hasEnded();
            }
            boolean several = record.length > format.length() && !record.isBlankFrom(format.length());
            while (several && record.next()) {
                several = record.isBlankFrom(0);
            }
            return !several || !chunks.hasEnded();
        }
    }

    /** A file is trimmed if none of its first records ends in a blank, and at least half of them are short. */
    private RecordShape shape(RecordChunks.Chunk first, RecordText text, long footerLine) {
        Map<Integer, Integer> lengths = new TreeMap<>();
        Set<Integer> sizes = new HashSet<>();
        Charset charset = text.charset();
        int records = 0;
        int shortOnes = 0;
        boolean padded = false;
        RecordCursor record = new RecordCursor(first.text(), first.firstLine(), text, 0);
        while (record.next() && record.line < footerLine) {
            if (!record.isBlankFrom(0)) {
                records++;
                shortOnes += record.length < format.length() ? 1 : 0;
                padded |= record.endsInBlank();
                lengths.merge(record.length, 1, Integer::sum);
                if (!text.countsBytes() && sizes.size() < 2 && charset.canEncode()) {
                    sizes.add(text.shown(record.bytes, record.start, record.end).getBytes(charset).length);
                }
            }
        }
        boolean evenInBytes =
                sizes.size() == 1 && (lengths.size() > 1 || (sizes.contains(format.length()) && shortOnes > 0));
        int commonest = lengths.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(0);
        return new RecordShape(
                format.recordLength() > 0 ? format.length() : Math.max(commonest, format.length()),
                !padded && !evenInBytes && shortOnes * 2 >= records,
                evenInBytes);
    }

    private RecordCursor cursor(RecordChunks.Chunk chunk, RecordText text) {
        return new RecordCursor(chunk.text(), chunk.firstLine(), text, format.length());
    }

    /** Returns the line of a first record that has the fields' own names, or 0. */
    private long headerLine(RecordCursor record, RecordText text) {
        while (record.next()) {
            if (!record.isBlankFrom(0)) {
                boolean named = format.fields().stream()
                        .allMatch(
                                field -> Names.fold(field.textIn(record, text)).equals(Names.fold(field.name())));
                return named ? record.line : 0;
            }
        }
        return 0;
    }

    /** Reads the file through, if it has a footer, for the line of the first of its last records that are not blank. */
    private long footerLine(RecordText text, long dataLine) throws IOException {
        int rows = Objects.requireNonNullElse(table.footerRows(), 0);
        if (rows == 0) {
            return Long.MAX_VALUE;
        }
        Deque<Long> last = new ArrayDeque<>();
        try (RecordChunks chunks = new RecordChunks(input, options, text, format.length())) {
            for (RecordChunks.Chunk chunk = chunks.next(dataLine); chunk != null; chunk = chunks.next(dataLine)) {
                Threads.checkInterrupt();
                RecordCursor record = cursor(chunk, text);
                while (record.next()) {
                    if (record.line >= dataLine
                            && !record.isBlankFrom(0)
                            && last.add(record.line)
                            && last.size() > rows) {
                        last.remove();
                    }
                }
            }
        }
        return last.isEmpty() ? Long.MAX_VALUE : last.element();
    }
}
