package dev.millrace.spi;

import dev.millrace.Origin;
import org.jspecify.annotations.Nullable;

/** The file and line of each row of a batch. Immutable. Consecutive lines of one file take no room. */
public final class Origins {
    final String file;
    final String @Nullable [] files;
    final long firstLine;
    final long @Nullable [] lines;

    private Origins(String file, String @Nullable [] files, long firstLine, long @Nullable [] lines) {
        this.file = file;
        this.files = files;
        this.firstLine = firstLine;
        this.lines = lines;
    }

    /** Returns the origins of rows on consecutive lines of one file. */
    public static Origins consecutive(String file, long firstLine) {
        return new Origins(file, null, firstLine, null);
    }

    /** Returns the origins of rows of one file. */
    public static Origins of(String file, long[] lines) {
        return new Origins(file, null, 0, lines);
    }

    /** Returns the origins of rows of any files. */
    public static Origins of(String[] files, long[] lines) {
        return new Origins("", files, 0, lines);
    }

    /** Returns a row's file. */
    public String file(int row) {
        return files == null ? file : files[row];
    }

    /** Returns a row's line. */
    public long line(int row) {
        return lines == null ? firstLine + row : lines[row];
    }

    /** Returns a row's file and line. */
    public Origin get(int row) {
        return new Origin(file(row), line(row));
    }

    /** Copies the origins at the first {@code count} positions of {@code rows}. */
    public Origins take(int[] rows, int count) {
        long[] takenLines = new long[count];
        for (int i = 0; i < count; i++) {
            takenLines[i] = line(rows[i]);
        }
        if (files == null) {
            return of(file, takenLines);
        }
        String[] takenFiles = new String[count];
        for (int i = 0; i < count; i++) {
            takenFiles[i] = files[rows[i]];
        }
        return of(takenFiles, takenLines);
    }

    long retainedBytes() {
        return 48L + (files == null ? 0 : 4L * files.length) + (lines == null ? 0 : 8L * lines.length);
    }
}
