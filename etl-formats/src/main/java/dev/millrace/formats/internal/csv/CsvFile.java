package dev.millrace.formats.internal.csv;

import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.layout.Header;
import dev.millrace.formats.internal.layout.Table;
import dev.millrace.formats.internal.read.CellFile;
import dev.millrace.formats.internal.read.CellReader;
import dev.millrace.formats.internal.text.TextChunk;
import dev.millrace.formats.internal.text.TextChunks;
import dev.millrace.spi.TextFormat;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** One table of a CSV file. */
record CsvFile(CsvGrid grid, Table found) implements CellFile {
    Dialect dialect() {
        return grid.dialect();
    }

    ReadOptions options() {
        return grid.options();
    }

    Header header() {
        return found.header();
    }

    List<String> names() {
        return header().names();
    }

    /** Tells whether an empty line with a value somewhere below it is a row, as in a file of one column. */
    boolean emptyLineIsNull() {
        return names().size() == 1 && !grid.doubleSpaced();
    }

    private long dataLine() {
        return Math.max(grid.firstLine(), header().dataLine());
    }

    @Override
    public CellReader open(Input input) throws IOException {
        TextChunks chunks = new TextChunks(input, options(), grid.chunkBytes());
        TextChunks.RecordEnds ends = recordEnds();
        return CellReader.of(chunks, () -> {
            chunks.skipTo(dataLine());
            TextChunk chunk = chunks.next(ends);
            return chunk == null ? null : new ChunkParser(this, chunk);
        });
    }

    @Override
    public List<String> fields(String record, int most) {
        // Where the quotes of a malformed row end cannot be told.
        return record.indexOf(dialect().quote()) >= 0 || !dialect().isPlainOutsideQuotes()
                ? List.of(record)
                : List.of(
                        record.split(Pattern.quote(Character.toString(dialect().delimiter())), most));
    }

    @Override
    public Map<String, String> reading() {
        Map<String, String> reading = new TreeMap<>(dialect().reading());
        reading.put("charset", grid.charset());
        return reading;
    }

    @Override
    public Optional<Table> table() {
        return Optional.of(found);
    }

    @Override
    public TextFormat.DecimalMark decimalMark() {
        return dialect().decimalMark();
    }

    @Override
    public Optional<TextChunks.Cuts> cuts() {
        return Optional.of(new TextChunks.Cuts(recordEnds(), dataLine()));
    }

    private TextChunks.RecordEnds recordEnds() {
        return emptyLineIsNull() ? new FilledRecordEnds(dialect()) : new CsvRecordEnds(dialect());
    }
}
