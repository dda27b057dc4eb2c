package dev.millrace.formats.internal.distributed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.text.TextChunk;
import dev.millrace.formats.internal.text.TextChunks;
import dev.millrace.spi.RunContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * Whole records of a text input, which can be read without those before them.
 *
 * @param end the position past its last byte
 * @param last whether the input ends with it
 */
public record FileSplit(long start, long end, long firstLine, boolean last) implements Serializable {

    /** All of an input of any kind. */
    public static final FileSplit WHOLE = new FileSplit(0, Long.MAX_VALUE, 1, true);

    private static final int MOST_CHUNK_BYTES = 256 << 10;

    /** A place at which a split starts, by the bytes of data before it. */
    private record Start(long bytes, long line, long chunks) {}

    /**
     * Reads through an input and cuts it into splits of about {@code bytes}. Only reading from the start can tell a
     * line end from a line break inside quotes.
     */
    public static List<FileSplit> cut(
            Input input, TextChunks.Cuts cuts, ReadOptions options, long bytes, RunContext context) throws IOException {
        List<Start> starts = new ArrayList<>(List.of(new Start(0, 1, 0)));
        long dataBytes = 0;
        long count = 0;
        try (TextChunks chunks = new TextChunks(input, options, (int) Math.min(MOST_CHUNK_BYTES, bytes / 4 + 1))) {
            // Positions in transcoded text are not positions in the file.
            if (!chunks.charset().equals(UTF_8)
                    || !options.charset().orElse(UTF_8).equals(UTF_8)) {
                return List.of(WHOLE);
            }
            chunks.skipTo(cuts.dataLine());
            for (TextChunk chunk = chunks.next(cuts.ends()); chunk != null; chunk = chunks.next(cuts.ends())) {
                context.checkInterrupt();
                // A split must start with ASCII, or its first bytes could be taken for a byte order mark.
                if (dataBytes - starts.get(starts.size() - 1).bytes() >= bytes && chunk.bytes()[0] > 0) {
                    starts.add(new Start(dataBytes, chunk.firstLine(), count));
                }
                dataBytes += chunk.length();
                count++;
            }
        }
        // A chunk has at least one record, so the last split then has the whole footer and a row above it.
        long footerRows = Objects.requireNonNullElse(options.table().footerRows(), 0);
        while (starts.size() > 1 && count - starts.get(starts.size() - 1).chunks() <= footerRows + 1) {
            starts.remove(starts.size() - 1);
        }
        return between(starts, input.size() - dataBytes, input.size());
    }

    public Input of(Input whole) {
        return equals(WHOLE) ? whole : new Part(whole, this);
    }

    private static List<FileSplit> between(List<Start> starts, long headBytes, long size) {
        List<FileSplit> splits = new ArrayList<>();
        for (int index = 0; index < starts.size(); index++) {
            boolean last = index == starts.size() - 1;
            splits.add(new FileSplit(
                    index == 0 ? 0 : headBytes + starts.get(index).bytes(),
                    last ? size : headBytes + starts.get(index + 1).bytes(),
                    starts.get(index).line(),
                    last));
        }
        return splits;
    }

    private record Part(Input whole, FileSplit split) implements Input {

        @Override
        public String name() {
            return whole.name();
        }

        @Override
        public long size() {
            return split.end() - split.start();
        }

        @Override
        public long firstLine() {
            return split.firstLine();
        }

        @Override
        public boolean endsFile() {
            return split.last();
        }

        @Override
        public InputStream open() throws IOException {
            InputStream bytes = whole.open();
            try {
                bytes.skipNBytes(split.start());
                return BoundedInputStream.builder()
                        .setInputStream(bytes)
                        .setMaxCount(size())
                        .get();
            } catch (IOException e) {
                bytes.close();
                throw e;
            }
        }
    }
}
