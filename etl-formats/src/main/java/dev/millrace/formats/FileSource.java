package dev.millrace.formats;

import dev.millrace.Column;
import dev.millrace.Pipeline;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.formats.internal.files.FileSet;
import dev.millrace.formats.internal.files.FileSetReader;
import dev.millrace.formats.internal.files.Location;
import dev.millrace.formats.internal.files.Matching;
import dev.millrace.formats.internal.files.TableCatalog;
import dev.millrace.formats.internal.read.Format;
import dev.millrace.formats.spi.FileFormat;
import dev.millrace.internal.text.Errors;
import dev.millrace.spi.BatchSource;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/**
 * A source of files, with the options that all formats share. Immutable: each option returns a new source. Get one from
 * {@link Sources}.
 *
 * @param <S> the kind of source, so that its own options can follow these
 */
public abstract class FileSource<S extends FileSource<S>> implements BatchSource {
    /** All that a source has been told, for a subclass to pass on. */
    protected static final class Settings {
        private final FileSet files;

        Settings(FileSet files) {
            this.files = files;
        }

        /** Returns the settings for a file of a format, or for that format's files in a folder or an archive. */
        public static Settings of(Path path, FileFormat format) {
            return new Settings(FileSet.of(Location.of(path), Format.of(format)));
        }

        /** Returns the settings for a stream of a format, which serves one run. */
        public static Settings of(InputStream stream, FileFormat format) {
            return new Settings(FileSet.of(Location.of(stream), Format.of(format)));
        }
    }

    private final FileSet files;

    /** For a source that has options of its own. Any other can be {@link Sources#path(Path, FileFormat)}. */
    protected FileSource(Settings settings) {
        this.files = settings.files;
    }

    /** Returns a source of the same kind with other settings. */
    protected abstract S with(Settings changed);

    /** Returns this source with another format, as one with other options is. */
    protected final S withFormat(FileFormat format) {
        return with(files.withFormat(Format.of(format)));
    }

    final S with(FileSet changed) {
        return with(new Settings(changed));
    }

    final FileSet files() {
        return files;
    }

    /**
     * Declares all columns, so that each file is read once and not scanned first. They are matched by name, or by
     * position where there is no header. Other columns are left out, and named in the report. A value that is not of its
     * column's type makes a bad row.
     */
    public final S schema(Schema schema) {
        Objects.requireNonNull(schema, "schema");
        return with(files.withTyping(typing -> typing.withSchema(schema)));
    }

    /** Declares the type of one column. It is null where JSON or XML lacks it; a header must have it. */
    public final S type(String name, Type type) {
        return with(files.withTyping(typing -> typing.withType(Column.of(name, type))));
    }

    /**
     * Gives one name to a column that files spell in different ways. Case, spaces and punctuation do not count, and each file may
     * use any one spelling. All other options and the steps use {@code name}.
     */
    public final S alias(String name, String... spellings) {
        return with(files.withTyping(typing -> typing.withAlias(name, List.of(spellings))));
    }

    /** Names the encoding of files that have no byte order mark. Without it they must be UTF-8. */
    public final S charset(Charset charset) {
        return with(files.withOptions(files.options().withCharset(charset)));
    }

    /**
     * Makes cells that are exactly one of these null in every column, text included. The usual marks, such as {@code NA},
     * stay null among numbers and dates, unless this is called with no values.
     */
    public final S nullValues(String... values) {
        return with(files.withTyping(typing -> typing.withNullValues(List.of(values))));
    }

    /**
     * Says how dates are written, as a {@link java.time.format.DateTimeFormatter} pattern such as {@code dd/MM/yyyy}. It
     * also settles the order of day and month. ISO dates are still read.
     */
    public final S dateFormat(String pattern) {
        return with(files.withTyping(typing -> typing.withDatePattern(pattern)));
    }

    /**
     * Says whether a point or a comma starts the fraction of a number. The other then groups thousands.
     *
     * <p>Without this, a fraction that could be a version, a time or a list ({@code 1.10}, {@code 9.30}, {@code 1,2})
     * settles other columns only in favour of the mark that the file suggests too: the comma between semicolons,
     * neither between tabs or bars, and otherwise the point. Beyond that, a point is shown by three decimals, by two
     * from 60 up, or by grouping. A comma is shown by decimals that start with a zero, or by grouping.
     */
    public final S decimalMark(char mark) {
        return with(files.withTyping(typing -> typing.withDecimalMark(mark)));
    }

    /**
     * Lists the tables that the files hold: blocks of rows, sheets, arrays, elements that repeat, and entries of archives.
     * It reads the files now, so it uses up a source of a stream.
     */
    public final List<FileTable> tables() {
        TableCatalog catalog = new TableCatalog(files, KnownFormats.all());
        Pipeline.from(catalog).schema();
        return catalog.tables();
    }

    /** Reads the table with this name in each file. {@link #tables()} and the error for a file of several give the names. */
    public final S table(String name) {
        Objects.requireNonNull(name, "name");
        return with(files.withTable(table -> table.withName(name)));
    }

    /**
     * Says how many rows name the columns of each CSV file or sheet. Their names are joined, and one that spans several
     * columns goes with each. With 0 there is no header, and the columns are {@code column_1} and so on; 0 and 1
     * apply to JSON too, where its rows are arrays.
     */
    public final S headerRows(int rows) {
        return with(files.withTable(table -> table.withHeaderRows(rows)));
    }

    /** Passes over the first lines of each CSV file or sheet. The next row is the header, whatever it looks like. */
    public final S skipRows(int lines) {
        return with(files.withTable(table -> table.withLinesAbove(lines)));
    }

    /** Passes over rows between the header and the data, such as units. With 0, the first row is data, whatever it looks like. */
    public final S skipRowsAfterHeader(int rows) {
        return with(files.withTable(table -> table.withRowsAfterHeader(rows)));
    }

    /** Passes over the last rows of each CSV file or sheet, such as totals. With 0, the last row is data, whatever it looks like. */
    public final S skipFooter(int rows) {
        return with(files.withTable(table -> table.withFooterRows(rows)));
    }

    /** Sets how much a file may ask of the reader. */
    public final S limits(Limits limits) {
        return with(files.withOptions(files.options().withLimits(Objects.requireNonNull(limits, "limits"))));
    }

    /**
     * Leaves a file for a later run if it was last written less than this long ago, as one is that is still being uploaded.
     * The report names it.
     *
     * <p>A replace and the other side of a join need all their files, so there such a file fails the run as
     * {@code RETRYABLE}.
     */
    public final S settled(Duration time) {
        if (time.isNegative()) {
            throw Errors.mistake("settled(...) needs a time that is not negative.");
        }
        if (files.location() instanceof Location.Streams) {
            throw Errors.mistake(
                    "settled(...) goes by the time at which a file was last written, and a stream has none. Leave it out.");
        }
        return with(files.withSettled(time));
    }

    /**
     * Reads only the files whose paths below the folder, or in the archive, match a pattern such as {@code 2024/*.csv}. Two
     * stars cross folders, and an archive counts as a folder. The report names the others. A later call replaces the pattern.
     *
     * <p>The pattern is held against the whole path, and letter case counts. {@code ?}, {@code {csv,csv.gz}},
     * {@code [0-9]} and {@code [!x]} work as in a shell. A source of one format reads the matching files of unknown
     * extensions as its own, so {@code Sources.csv(folder).matching("*.dat")} reads those as CSV.
     */
    public final S matching(String glob) {
        return with(files.withMatching(new Matching(Objects.requireNonNull(glob, "glob"))));
    }

    /** Lets a source with no files or no columns give no rows, where it would be an error. */
    public final S allowEmpty() {
        return with(files.allowingEmpty());
    }

    /** Fills columns that a header lacks with null, even where that looks like a renamed column. */
    public final S allowMissingColumns() {
        return with(files.allowingMissingColumns());
    }

    @Override
    public final Rows open(RunContext context) {
        return FileSetReader.open(files, KnownFormats.all(), context);
    }

    @Override
    public final boolean readsFiles() {
        return true;
    }

    @Override
    public final boolean wouldRead(Path file) {
        return files.wouldRead(file, KnownFormats.all());
    }

    @Override
    public final String toString() {
        Format format = files.format();
        return (format == null ? "path" : format.name()) + "(" + files.location() + ")";
    }
}
