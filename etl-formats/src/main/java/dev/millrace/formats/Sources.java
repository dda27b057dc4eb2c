package dev.millrace.formats;

import dev.millrace.formats.internal.csv.CsvFormat;
import dev.millrace.formats.internal.files.FileSet;
import dev.millrace.formats.internal.files.Location;
import java.io.InputStream;
import java.nio.file.Path;

/**
 * Sources that read files. Nothing is opened until a run starts.
 *
 * <p>A path may be a file, a folder with its subfolders, a zip or a gzip file. Files are read in name order and united by
 * column name. A stream is read to its end and closed.
 */
public final class Sources {
    private Sources() {}

    /** Reads files of any known format, each as its extension says. */
    public static PathSource path(Path path) {
        return new PathSource(FileSet.of(Location.of(path), null));
    }

    /** Reads the files that match a pattern such as {@code in/2024-*.csv}, where {@code **} crosses folders. */
    public static PathSource glob(String pattern) {
        return new PathSource(FileSet.of(new Location.Glob(pattern), null));
    }

    /** Reads a file as CSV, whatever its name, or the CSV files of a folder or an archive. */
    public static CsvSource csv(Path path) {
        return new CsvSource(FileSet.of(Location.of(path), CsvFormat.DEFAULT));
    }

    /** Reads a stream as CSV. The source serves one run. */
    public static CsvSource csv(InputStream stream) {
        return new CsvSource(FileSet.of(Location.of(stream), CsvFormat.DEFAULT));
    }

    /** Reads streams one after another, each a whole CSV file. Each is closed before the next is asked for. */
    public static CsvSource csv(Iterable<? extends InputStream> pages) {
        return new CsvSource(FileSet.of(Location.ofPages(pages), CsvFormat.DEFAULT));
    }
}
