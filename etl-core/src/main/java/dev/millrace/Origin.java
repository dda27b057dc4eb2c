package dev.millrace;

import java.io.Serializable;

/**
 * Where a row came from.
 *
 * @param file the file, as {@code archive.zip!entry.csv} inside an archive, or a word for a source that is no file
 * @param line the line on which the row starts, from 1; the row's number where the source has no lines
 */
public record Origin(String file, long line) implements Serializable {
    /** The origin of a record that was made in code. */
    public static final Origin UNKNOWN = new Origin("(code)", 0);

    @Override
    public String toString() {
        return line == 0 ? file : file + ", line " + line;
    }
}
