package dev.millrace.formats.internal.input;

import dev.millrace.EtlException;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import java.io.Serializable;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the data lies in a file. What the user did not say is null, and then the file's own rows decide.
 *
 * @param name the table to read, of those that the file holds
 * @param headerRows the rows that name the columns; 0 where none does
 * @param linesAbove the lines before the header
 * @param rowsAfterHeader the rows between the header and the data
 * @param footerRows the rows after the data
 * @param keepsEmptyRows whether a row of CSV with every cell empty is data
 */
public record TableOptions(
        @Nullable String name,
        @Nullable Integer headerRows,
        @Nullable Integer linesAbove,
        @Nullable Integer rowsAfterHeader,
        @Nullable Integer footerRows,
        boolean keepsEmptyRows)
        implements Serializable {
    public static final TableOptions DEFAULT = new TableOptions(null, null, null, null, null, false);

    public TableOptions withName(@Nullable String changed) {
        return new TableOptions(changed, headerRows, linesAbove, rowsAfterHeader, footerRows, keepsEmptyRows);
    }

    public TableOptions withHeaderRows(int rows) {
        return new TableOptions(
                name, count("headerRows", rows), linesAbove, rowsAfterHeader, footerRows, keepsEmptyRows);
    }

    public TableOptions withLinesAbove(int lines) {
        return new TableOptions(
                name, headerRows, count("skipRows", lines), rowsAfterHeader, footerRows, keepsEmptyRows);
    }

    public TableOptions withRowsAfterHeader(int rows) {
        return new TableOptions(
                name, headerRows, linesAbove, count("skipRowsAfterHeader", rows), footerRows, keepsEmptyRows);
    }

    public TableOptions withFooterRows(int rows) {
        return new TableOptions(
                name, headerRows, linesAbove, rowsAfterHeader, count("skipFooter", rows), keepsEmptyRows);
    }

    public TableOptions keepingEmptyRows() {
        return new TableOptions(name, headerRows, linesAbove, rowsAfterHeader, footerRows, true);
    }

    /** Returns the options for one input: of {@code 2024/sales.xlsx!March}, that entry of an archive sees {@code March}. */
    public TableOptions within(String input) {
        for (int end = name == null ? -1 : name.length();
                name != null && end > 0;
                end = name.lastIndexOf('!', end - 1)) {
            if (input.endsWith("!" + name.substring(0, end))) {
                return withName(end == name.length() ? null : name.substring(end + 1));
            }
        }
        return this;
    }

    /** Returns the error for the name of a table, where a file has only one. */
    public EtlException needlessName(String file) {
        return Errors.mistake(file + " has no table " + Messages.quote(String.valueOf(name))
                + ". It holds one table, so leave table(...) out.");
    }

    public boolean hasHeader() {
        return !Objects.equals(headerRows, 0);
    }

    /** Returns a call of the user's that only rows and columns can obey. */
    public Optional<String> gridOption() {
        if (linesAbove != null) {
            return Optional.of("skipRows(" + linesAbove + ")");
        } else if (rowsAfterHeader != null) {
            return Optional.of("skipRowsAfterHeader(" + rowsAfterHeader + ")");
        } else if (footerRows != null) {
            return Optional.of("skipFooter(" + footerRows + ")");
        }
        return Optional.ofNullable(headerRows).map(rows -> "headerRows(" + rows + ")");
    }

    /** Returns the first line that may hold the header. */
    public long firstLine() {
        return linesAbove == null ? 1 : linesAbove + 1L;
    }

    private static int count(String option, int count) {
        if (count < 0) {
            throw Errors.mistake(option + "(" + count + ") makes no sense: the count cannot be negative.");
        }
        return count;
    }
}
