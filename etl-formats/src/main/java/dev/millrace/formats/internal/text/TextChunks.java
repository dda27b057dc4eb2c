package dev.millrace.formats.internal.text;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.formats.Limits;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.Limit;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.spi.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Cuts a text file into chunks at exact record ends, each of a few batches' rows. */
public final class TextChunks implements Closeable {
    /** Text grows past this size only while a record has not ended. */
    public static final int OVERGROWN_BYTES = 2 << 20;

    private static final int FIRST_BYTES = 32 << 10;
    /** Short of the size at which the collector of a small heap treats an array as huge. */
    private static final int MOST_BYTES = 448 << 10;

    /** Just under four batches, so that a chunk of somewhat shorter lines still has no more. */
    private static final int TARGET_LINES = 4 * Batch.TARGET_ROWS * 31 / 32;

    /** How a text can be cut: at these record ends, from this line on. */
    public record Cuts(RecordEnds ends, long dataLine) {}

    /** Where a format's records end. */
    @FunctionalInterface
    public interface RecordEnds {
        /** For a format with one record on each line. */
        RecordEnds LINES = (bytes, length) -> Bytes.afterLastLineEnd(bytes, 0, length);

        /** Returns the position just past the last line end that ends a record, or 0. A record starts at 0. */
        int last(byte[] bytes, int length);

        /** Returns where to cut overgrown text with which the file ends. */
        default int inRestOfFile(byte[] bytes, int length) {
            return length;
        }

        /** Returns the error for a record that has not ended within the limit. */
        default EtlException endless(byte[] bytes, int length, Limits limits, Origin start) {
            return Limit.ROW_BYTES.exceeded(limits, start.file(), start.line());
        }
    }

    private final String file;
    private final Limits limits;
    private final Utf8Text text;
    private final boolean adapts;
    private final boolean knownText;
    /** What was read in search of a record's end, and turned out to lie far behind it. */
    private final Deque<ByteBuffer> unread = new ArrayDeque<>();

    private int chunkBytes;
    private byte[] rest = {};
    private long line;
    private boolean ended;

    /** Opens an input, to be cut into chunks whose size follows the length of its lines. */
    public TextChunks(Input input, ReadOptions options) throws IOException {
        this(input, options, 0);
    }

    /** Opens an input, to be cut into chunks of about {@code fixedBytes}, unless that is 0. */
    public TextChunks(Input input, ReadOptions options, int fixedBytes) throws IOException {
        this.file = input.name();
        this.line = input.firstLine();
        this.limits = options.limits();
        this.adapts = fixedBytes == 0;
        this.knownText = input.isKnownText();
        long whole = input.size() < 0 ? FIRST_BYTES : input.size() + 2;
        this.chunkBytes = adapts ? (int) Math.min(FIRST_BYTES, whole) : fixedBytes;
        this.text = Utf8Text.open(input, options);
    }

    public Charset charset() {
        return text.charset();
    }

    /** Returns the line on which the next chunk starts. */
    public long line() {
        return line;
    }

    /** Doubles the size of the chunks to come, up to a limit. */
    public void grow(int mostBytes) {
        chunkBytes = Math.min(mostBytes, 2 * chunkBytes);
    }

    /** Returns the next chunk, or null at the end. */
    public @Nullable TextChunk next(RecordEnds ends) throws IOException {
        int length = rest.length;
        int wanted = ended ? length : length + Math.max(1, chunkBytes);
        byte[] bytes = Arrays.copyOf(rest, wanted + TextChunk.SLACK);
        while (true) {
            if (!ended) {
                length += fill(bytes, length, wanted);
                ended = length < wanted;
            }
            if (length == 0) {
                return null;
            }
            // A CR at the very end may be the first half of a line end.
            int cut = ended ? length : ends.last(bytes, bytes[length - 1] == '\r' ? length - 1 : length);
            cut = ended && length > OVERGROWN_BYTES ? ends.inRestOfFile(bytes, length) : cut;
            if (cut > 0 && length - cut > Math.max(cut, OVERGROWN_BYTES / 4)) {
                unread.addFirst(ByteBuffer.wrap(bytes, cut, length - cut));
                ended = false;
                return chunk(Arrays.copyOf(bytes, cut + TextChunk.SLACK), cut, cut);
            } else if (cut > 0) {
                return chunk(bytes, cut, length);
            } else if (length > limits.rowBytes() + 2L) {
                throw ends.endless(bytes, length, limits, new Origin(file, line));
            }
            // Small steps keep the rows that follow a huge one out of its chunk; doubling keeps the copying linear.
            long most = limits.rowBytes() + 3L;
            wanted = (int) Math.min(most, (long) length + Math.max(chunkBytes, length / 16));
            if (wanted + TextChunk.SLACK > bytes.length) {
                bytes = Arrays.copyOf(bytes, (int) (3L * wanted > most ? most : 2L * wanted) + TextChunk.SLACK);
            }
        }
    }

    /** Passes over lines, whatever they hold, until the next chunk starts on the given one. */
    public void skipTo(long wantedLine) throws IOException {
        while (line < wantedLine && !(ended && rest.length == 0)) {
            int at = 0;
            int whole = ended || rest.length == 0 ? rest.length : rest.length - 1;
            for (; at < whole && line < wantedLine; at++) {
                boolean firstOfTwo = rest[at] == '\r' && at + 1 < rest.length && rest[at + 1] == '\n';
                line += Bytes.isLineEnd(rest[at]) && !firstOfTwo ? 1 : 0;
            }
            rest = Arrays.copyOfRange(rest, at, rest.length);
            if (line < wantedLine) {
                readAhead(rest.length + chunkBytes);
            }
        }
    }

    /** Returns the whole lines among about the next {@code most} bytes, and leaves them to be read. */
    public TextChunk peek(int most) throws IOException {
        while (!ended && rest.length < most) {
            readAhead(Math.min(most, Math.max(2 * rest.length, chunkBytes)));
        }
        int length = ended ? rest.length : Bytes.afterLastLineEnd(rest, 0, rest.length);
        return new TextChunk(file, text.charset(), Arrays.copyOf(rest, length + TextChunk.SLACK), length, line);
    }

    /** Tells whether the input has been read to its end, so that a peek shows all that is left. */
    public boolean hasEnded() {
        return ended;
    }

    @Override
    public void close() throws IOException {
        text.bytes().close();
    }

    private void readAhead(int wanted) throws IOException {
        if (!ended) {
            byte[] bytes = Arrays.copyOf(rest, wanted);
            int length = rest.length + fill(bytes, rest.length, wanted);
            ended = length < wanted;
            rest = ended ? Arrays.copyOf(bytes, length) : bytes;
        }
    }

    /** Reads in steps, since a channel copies through a native buffer as large as the request, and keeps it. */
    private int fill(byte[] bytes, int start, int end) throws IOException {
        int at = start;
        while (at < end && !unread.isEmpty()) {
            int count = Math.min(end - at, unread.element().remaining());
            at += count;
            if (!unread.element().get(bytes, at - count, count).hasRemaining()) {
                unread.remove();
            }
        }
        for (int count = 0; count >= 0 && at < end; at += Math.max(0, count)) {
            count = text.bytes().read(bytes, at, Math.min(MOST_BYTES, end - at));
        }
        return at - start;
    }

    private TextChunk chunk(byte[] bytes, int cut, int length) {
        rest = Arrays.copyOfRange(bytes, cut, length);
        TextChunk chunk = new TextChunk(file, text.charset(), bytes, cut, line);
        chunk.checkedBytes = knownText ? cut : chunk.checkedBytes;
        line += chunk.lineEnds();
        if (adapts) {
            chunkBytes = (int) Math.min(MOST_BYTES, (long) cut * TARGET_LINES / Math.max(1, chunk.lineEnds()));
        }
        return chunk;
    }
}
