package dev.millrace.formats.internal.json;

import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.read.CellFile;
import dev.millrace.formats.internal.read.CellReader;
import dev.millrace.formats.internal.text.TextChunk;
import dev.millrace.formats.internal.text.TextChunks;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How one JSON input is laid out.
 *
 * @param lines whether each row starts a line, so that the file can be cut into chunks and a broken row passed over
 */
record JsonFile(boolean lines, JsonTable rows, String charset, List<String> notes, ReadOptions options)
        implements CellFile {
    @Override
    public CellReader open(Input input) throws IOException {
        if (lines) {
            JsonSyntax syntax = new JsonSyntax(input.name(), options.limits());
            TextChunks chunks = new TextChunks(input, options);
            return CellReader.of(chunks, () -> {
                TextChunk chunk = chunks.next(JsonLinesChunk::lastRowStart);
                return chunk == null ? null : new JsonLinesChunk(chunk, syntax, options.limits());
            });
        }
        return rows.form().isByColumn()
                ? new JsonColumnsReader(input, options, rows)
                : new JsonStreamReader(input, options, rows);
    }

    @Override
    public boolean isCostlyToParse() {
        return true;
    }

    @Override
    public Map<String, String> reading() {
        Map<String, String> reading = new LinkedHashMap<>();
        reading.put("charset", charset);
        reading.put("rows", lines ? "one on each line" : "at " + Pointers.format(rows.path()));
        return reading;
    }

    @Override
    public Optional<TextChunks.Cuts> cuts() {
        return lines ? Optional.of(new TextChunks.Cuts(JsonLinesChunk::lastRowStart, 1)) : Optional.empty();
    }

    /** Only a guess passes something over with a note, and without that the rows are all there is. */
    @Override
    public Optional<String> guessedPath() {
        return notes.isEmpty() ? Optional.empty() : Optional.of(Pointers.format(rows.path()));
    }
}
