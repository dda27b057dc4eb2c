package dev.millrace.formats.internal.csv;

import dev.millrace.spi.Origins;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The lines on which some rows start. They take no room while they follow one another. */
final class RowLines {
    private final long firstLine;
    private final int capacity;
    private long @Nullable [] lines;
    private int rows;

    RowLines(long firstLine, int capacity) {
        this.firstLine = firstLine;
        this.capacity = capacity;
    }

    int rows() {
        return rows;
    }

    /** Adds rows on consecutive lines. */
    void add(long line, int count) {
        if (lines == null && line != firstLine + rows) {
            lines = LongStream.range(firstLine, firstLine + capacity).toArray();
        }
        for (int index = 0; lines != null && index < count; index++) {
            lines[rows + index] = line + index;
        }
        rows += count;
    }

    Origins origins(String file) {
        return lines == null ? Origins.consecutive(file, firstLine) : Origins.of(file, lines);
    }
}
