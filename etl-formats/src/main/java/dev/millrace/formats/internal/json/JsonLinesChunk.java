package dev.millrace.formats.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.millrace.formats.Limits;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.read.CellsBuilder;
import dev.millrace.formats.internal.text.Bytes;
import dev.millrace.formats.internal.text.TextChunk;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.Workers;
import java.io.IOException;
import java.util.List;

/** Parses one chunk of JSON Lines. A broken line is a bad row, and a new parser starts after it. */
final class JsonLinesChunk implements Workers.Task<List<Cells>> {
    /** A line that starts so goes on with the row before it. */
    private static final String CONTINUES_ROW = " \t\"]}";

    /** Text, cells and vectors, for each byte of the chunk. */
    private static final int BYTES_HELD = 5;

    private static final int MOST_DOUBLINGS = 12;

    private final TextChunk chunk;
    private final JsonSyntax syntax;
    private final CellsBuilder cells;
    private final JsonRows rows;
    private final FlatRows flatRows;
    private final byte[] bytes;
    private int at;
    private long line;

    JsonLinesChunk(TextChunk chunk, JsonSyntax syntax, Limits limits) {
        this.chunk = chunk;
        this.syntax = syntax;
        cells = new CellsBuilder(chunk.file(), limits);
        rows = new JsonRows(chunk.file(), limits, cells);
        flatRows = new FlatRows(chunk, cells, limits);
        bytes = chunk.bytes();
        line = chunk.firstLine();
    }

    @Override
    public long bytes() {
        return (long) BYTES_HELD * chunk.length();
    }

    @Override
    public List<Cells> run() {
        chunk.checkEncoding();
        int misses = 0;
        while (skipSpace()) {
            int end = flatRows.read(at, line);
            if (end != FlatRows.OTHER) {
                at = end;
                misses = 0;
                continue;
            }
            try (JsonParser parser = syntax.parser(bytes, at, chunk.length())) {
                // Where rows keep not being flat, ever more go by before another try.
                readRows(parser, 1 << Math.min(misses++, MOST_DOUBLINGS));
            } catch (StreamConstraintsException e) {
                throw syntax.refusal(e, line);
            } catch (JsonParseException e) {
                rejectLine(JsonSyntax.endsEarly(e));
            } catch (IOException e) {
                throw Input.unreadable(chunk.file(), e);
            }
        }
        return cells.build();
    }

    /** A chunk ends before a line that starts an object. */
    static int lastRowStart(byte[] bytes, int length) {
        int at = Math.max(0, length - 1);
        while (at > 0 && !(bytes[at] == '{' && Bytes.isLineEnd(bytes[at - 1]))) {
            at--;
        }
        return at;
    }

    private void readRows(JsonParser parser, int most) throws IOException {
        int left = most;
        int base = at;
        long lineBefore = line - 1;
        do {
            rows.start(line);
            parser.nextToken();
            rows.addObject(parser);
            var location = parser.currentLocation();
            int end = base + (int) location.getByteOffset();
            if (!endsRow(end)) {
                rejectLine(false);
                return;
            }
            rows.end(() -> text(end));
            at = end;
            line = lineBefore + location.getLineNr();
        } while (--left > 0 && skipSpace());
    }

    private boolean endsRow(int end) {
        int next = end;
        while (next < chunk.length() && (bytes[next] == ' ' || bytes[next] == '\t')) {
            next++;
        }
        return next == chunk.length()
                || Bytes.isLineEnd(bytes[next])
                || bytes[next] == '{'
                || Bytes.isLineEnd(bytes[end - 1]);
    }

    private void rejectLine(boolean endsEarly) {
        int end = lineEnd(at);
        for (int next = afterLineEnd(end);
                next < chunk.length() && CONTINUES_ROW.indexOf(bytes[next]) >= 0;
                next = afterLineEnd(end)) {
            end = lineEnd(next);
        }
        if (end == chunk.length() && bytes[at] == '{' && (endsEarly || bytes[end - 1] != '}')) {
            throw syntax.cutOff(line);
        }
        cells.rejectRow(null, "the line is not JSON: " + explain(end), text(end));
        line += Bytes.countLines(bytes, at, end);
        at = end;
    }

    /** Parses the line alone, so that the reason does not depend on what follows it in the chunk. */
    private String explain(int end) {
        try (JsonParser parser = syntax.parser(bytes, at, end)) {
            while (parser.nextToken() != null) {
                parser.finishToken();
            }
            return "there is more after the value";
        } catch (JsonParseException e) {
            return JsonSyntax.endsEarly(e) ? "it ends in the middle of a value" : JsonSyntax.reason(e);
        } catch (IOException e) {
            throw Input.unreadable(chunk.file(), e);
        }
    }

    /** Moves to the next value, and tells whether there is one. */
    private boolean skipSpace() {
        while (at < chunk.length()) {
            if (Bytes.isLineEnd(bytes[at])) {
                at = afterLineEnd(at);
                line++;
            } else if (bytes[at] == ' ' || bytes[at] == '\t') {
                at++;
            } else {
                return true;
            }
        }
        return false;
    }

    private int lineEnd(int start) {
        int end = start;
        while (end < chunk.length() && !Bytes.isLineEnd(bytes[end])) {
            end++;
        }
        return end;
    }

    private int afterLineEnd(int end) {
        return end + (end + 1 < chunk.length() && bytes[end] == '\r' && bytes[end + 1] == '\n' ? 2 : 1);
    }

    private String text(int end) {
        return new String(bytes, at, end - at, UTF_8).strip();
    }
}
