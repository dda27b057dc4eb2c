package dev.millrace.formats.internal.fixed;

import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.read.CellFile;
import dev.millrace.formats.internal.read.CellReader;
import dev.millrace.formats.internal.text.TextChunks;
import dev.millrace.internal.typing.CellColumn;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.Origins;
import dev.millrace.spi.TextFormat;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * How the records of one file are read.
 *
 * @param dataLine the first line that may be data
 * @param footerLine the first line that is no longer data
 */
record FixedWidthFile(
        FixedWidthFormat layout,
        ReadOptions options,
        RecordText text,
        RecordShape shape,
        RecordPattern pattern,
        long dataLine,
        long footerLine,
        List<String> notes)
        implements CellFile {

    @Override
    public CellReader open(Input input) throws IOException {
        RecordChunks chunks = new RecordChunks(input, options, text, layout.length());
        // A file with a header and no records has its columns, as such a CSV file does.
        AtomicBoolean owesColumns = new AtomicBoolean(dataLine > 1 && input.size() != 0);
        return CellReader.of(chunks, () -> {
            if (owesColumns.getAndSet(false)) {
                return () -> List.of(noRows(input.name()));
            }
            RecordChunks.Chunk chunk = chunks.next(dataLine);
            return chunk == null ? null : new RecordParser(this, chunk);
        });
    }

    @Override
    public Map<String, String> reading() {
        return new TreeMap<>(Map.of(
                "charset",
                text.charsetName(),
                "line ends",
                text.hasLineEnds() ? "yes" : "none",
                "record length",
                shape.usual() + (text.countsBytes() ? " bytes" : " characters")));
    }

    @Override
    public TextFormat.DecimalMark decimalMark() {
        return TextFormat.DecimalMark.UNKNOWN;
    }

    @Override
    public Optional<TextChunks.Cuts> cuts() {
        return text.hasLineEnds()
                ? Optional.of(new TextChunks.Cuts(TextChunks.RecordEnds.LINES, dataLine))
                : Optional.empty();
    }

    private Cells noRows(String file) {
        CellColumn none = new CellColumn(new byte[0], new int[0], new int[0], new byte[0], 0, 1);
        List<String> names = layout.names();
        return new Cells(0, names, Collections.nCopies(names.size(), none), Origins.consecutive(file, 1), List.of(), 0);
    }
}
