package dev.millrace.formats.internal.read;

import dev.millrace.EtlException;
import dev.millrace.formats.internal.input.HeapShare;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.spi.RowFormat;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.typing.CellKind;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Workers;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass of a {@link RowFormat}, whose rows it collects. */
final class PluginCells implements CellReader, RowFormat.RowBuilder {
    /** What a reader's own buffers may hold beyond its row. */
    private static final int READ_AHEAD_BYTES = 1 << 20;

    private final RowFormat format;
    private final PluginFile file;
    private final CellsBuilder cells;
    private RowFormat.@Nullable RowReader reader;
    private long line;
    private long rowBytes;
    private boolean started;
    private boolean ended;

    PluginCells(RowFormat format, Input input, ReadOptions options) {
        this.format = format;
        this.cells = new CellsBuilder(input.name(), options.limits());
        // A line that never ends must meet the limit before the reader has filled the heap with it.
        this.file = new PluginFile(input, options, count -> {
            rowBytes += count;

            HeapShare.check(rowBytes - READ_AHEAD_BYTES, options.limits(), input.name(), line + 1);
        });
    }

    @Override
    public Workers.@Nullable Task<List<Cells>> next() throws IOException {
        reader = reader == null ? format.open(file) : reader;
        while (!ended && !cells.isFull()) {
            ended = !reader.next(this);
            if (!ended) {
                endRow();
            }
        }
        List<Cells> pieces = cells.build();
        return pieces.isEmpty() ? null : new SizedTask<>(4L * Batch.TARGET_BYTES, () -> pieces);
    }

    @Override
    public void start(long startLine) {
        if (started) {
            throw misuse();
        }
        started = true;
        line = startLine;
        cells.startRow(startLine);
    }

    @Override
    public void add(String column, @Nullable String text) {
        requireStart();
        int position = cells.column(column);
        if (cells.has(position)) {
            reject("the row has " + Messages.quote(column) + " twice", String.valueOf(text));
        } else if (text == null) {
            cells.addNull(position);
        } else {
            cells.add(position, CellKind.TEXT, text);
        }
    }

    @Override
    public void reject(String reason, String text) {
        requireStart();
        cells.markBad(null, reason, text);
    }

    @Override
    public void close() throws IOException {
        try (file) {
            RowFormat.RowReader open = reader;
            reader = null;
            if (open != null) {
                open.close();
            }
        }
    }

    private void endRow() {
        requireStart();
        cells.endRow();
        started = false;
        rowBytes = 0;
    }

    private void requireStart() {
        if (!started) {
            throw misuse();
        }
    }

    private EtlException misuse() {
        return Errors.mistake("The format " + format.name() + " must call start(line) once for each row of "
                + file.name() + ", before its cells.");
    }
}
