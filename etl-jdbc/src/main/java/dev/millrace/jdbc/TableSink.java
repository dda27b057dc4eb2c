package dev.millrace.jdbc;

import static dev.millrace.internal.text.Errors.mistake;

import dev.millrace.jdbc.internal.connect.TransactionManager;
import dev.millrace.jdbc.internal.load.KeyedMode;
import dev.millrace.jdbc.internal.load.LoadSpec;
import dev.millrace.jdbc.internal.load.TableLoad;
import dev.millrace.jdbc.internal.load.mode.History;
import dev.millrace.spi.BatchSink;
import dev.millrace.spi.BatchWriter;
import dev.millrace.spi.RunContext;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * A load into a table, which happens wholly or not at all. Immutable and reusable.
 *
 * <p>A missing table is created with roomy types. An existing one is the authority: values are converted to its columns,
 * and a row with one that does not fit is a bad row. A column that a {@link Lookup} swaps is called by its new name in
 * the options here.
 *
 * <p>Only a floating-point column may drop digits. An instant does not go into a column with no zone, nor the reverse.
 * A type that Millrace does not know, such as {@code inet}, gets the text and parses it by its own rules. In a UUID, an
 * enum, an array or a network address, an empty text or a mark such as {@code NULL} is null, unless it is one of the
 * enum's labels. As for any client, {@code char(n)} pads or strips trailing spaces, and {@code jsonb} does not keep the
 * order of keys.
 *
 * <p>Values for an identity column are kept, and its sequence is moved past them; the report says so if the user may
 * not do that. Rows that reference rows of the same table may come in any order, if the referencing column is nullable
 * and has no default, and the user may create a temporary table. A row that a trigger or rule skips does not count as
 * written.
 */
public final class TableSink implements BatchSink {
    private final TransactionManager transactions;
    private final LoadSpec spec;

    TableSink(TransactionManager transactions, LoadSpec spec) {
        this.transactions = transactions;
        this.spec = spec;
    }

    /** Swaps a column's values for their ids in another table. */
    public TableSink lookup(Lookup lookup) {
        return with(spec.withLookup(lookup.spec()));
    }

    /**
     * Loads the items of a nested list into a child table, in the same transaction. An upsert replaces the children of the rows that it
     * brings, and a replace those of the rows that it replaces. A bad child makes its parent a bad row.
     */
    public TableSink children(Children children) {
        return with(spec.withChildren(children.spec()));
    }

    /**
     * Makes an upsert delete the rows whose keys the input lacks, and a history end their current versions. The key of a rejected row
     * stays. The input must be whole: one with no rows is an error unless {@link #allowEmpty()}, and so is one of only changes or new files.
     *
     * <p>No delete cascades: the load fails if a missing row is still referenced at the commit. It also fails if a row
     * is rejected before its key is known, and the table has a key that the input lacks. So put a step that makes the
     * key ahead of those that reject rows.
     */
    public TableSink deleteMissing() {
        if (!(spec.mode() instanceof KeyedMode keyed)) {
            throw mistake(
                    "deleteMissing() goes with upsert(...) or history(...), whose keys tell which rows are missing.");
        }
        return with(spec.withMode(keyed.deletingMissing()));
    }

    /** Says when the changes of a history happened, in place of the time of the load. It must not be before the table's latest change. */
    public TableSink asOf(Instant time) {
        if (!(spec.mode() instanceof History history)) {
            throw mistake("asOf(...) goes with history(...).");
        }
        return with(spec.withMode(
                new History(history.keys(), history.deletesMissing(), Objects.requireNonNull(time, "time"))));
    }

    /** Lets a replace, or a load with {@link #deleteMissing()}, empty the table or its slice when there are no rows. */
    public TableSink allowEmpty() {
        return with(spec.with(LoadSpec.Option.ALLOW_EMPTY));
    }

    /** Lets readers see the old rows during a replace on PostgreSQL, where they would wait. The load is slower. */
    public TableSink online() {
        return with(spec.with(LoadSpec.Option.ONLINE));
    }

    /**
     * Reads only the files that have not been loaded into this table yet, as listed in the table {@code millrace_files}.
     * A file that has changed is an error under an append. Under an upsert it is loaded again, and so are the files after
     * it. Known bytes under a new path are an error; {@link #onlyNewFiles(SameFile)} says what they mean.
     *
     * <p>Under an upsert or a history, the files of a source count in the order of the date in their path, such as
     * {@code 2024-03-04} or {@code 20240304}, and then of the path. A file with no such date comes last, unless its path
     * sorts before all that have one.
     *
     * <p>Joined files are read in full in every run. {@code flatten} also gives the columns that it made in earlier
     * runs, as nulls. A file that has only a header creates no table.
     */
    public TableSink onlyNewFiles() {
        return with(spec.with(LoadSpec.Option.ONLY_NEW_FILES));
    }

    /**
     * As {@link #onlyNewFiles()}, and says whether known bytes under a new path are the same file or another.
     *
     * <p>The files inside an archive are compared too, so packing a file does not hide it. Under {@code BY_CONTENT} a
     * moved file keeps its name in {@code source_file} and its place in the order, and is hashed in every run. A stream
     * has no path, so it is known by its bytes alone.
     */
    public TableSink onlyNewFiles(SameFile same) {
        LoadSpec.Option option = switch (same) {
            case BY_CONTENT -> LoadSpec.Option.FILES_BY_CONTENT;
            case BY_PATH -> LoadSpec.Option.FILES_BY_PATH;
        };
        return with(spec.with(LoadSpec.Option.ONLY_NEW_FILES).with(option));
    }

    /** Gives a column its type, if the load creates or adds it. */
    public TableSink column(String name, SqlType type) {
        return with(spec.withType(Objects.requireNonNull(name, "name"), type.request()));
    }

    /** Gives the table a primary key, if the load creates it. */
    public TableSink primaryKey(String... columns) {
        if (columns.length == 0) {
            throw mistake("primaryKey(...) needs at least one column.");
        } else if (spec.mode() instanceof History) {
            throw mistake(
                    "primaryKey(...) cannot go with history(...), which gives a created table the key version_id.");
        }
        return with(spec.withPrimaryKey(List.of(columns)));
    }

    /** Adds the input's columns that the table lacks, as nullable ones. No column is ever narrowed or dropped. */
    public TableSink addColumns() {
        return with(spec.with(LoadSpec.Option.ADD_COLUMNS));
    }

    /**
     * Widens the table's columns where the input would not fit: whole numbers to larger ones or to decimals, decimals to more digits, and
     * {@code varchar} to a greater length. A text column that holds only nulls gets the type of the first values that come. No stored value changes.
     *
     * <p>A {@code varchar} usually doubles, and past 4,000 it becomes unbounded text. A column keeps its default,
     * collation and {@code NOT NULL}. A number never becomes text, so a stray cell is still a bad row. Identity
     * columns, domains and the columns of lookups keep their types, and so does a text column of nulls that is part of
     * a key, has a default or is named in {@link #column}. Where a column could be too narrow, the input is first
     * spooled and measured.
     */
    public TableSink widenColumns() {
        return with(spec.with(LoadSpec.Option.WIDEN_COLUMNS));
    }

    /**
     * Gives each null the default of its column, if that has one; also where an upsert updates a row. A null for an identity column
     * stays a bad row.
     */
    public TableSink defaultsForNulls() {
        return with(spec.with(LoadSpec.Option.DEFAULTS_FOR_NULLS));
    }

    /** Makes a missing table an error, also that of a lookup. A user with no right to DDL can then load. */
    public TableSink mustExist() {
        return with(spec.with(LoadSpec.Option.MUST_EXIST));
    }

    @Override
    public BatchWriter open(RunContext context) {
        return new TableLoad(transactions, spec).open(context);
    }

    @Override
    public String toString() {
        return spec.toString();
    }

    private TableSink with(LoadSpec changed) {
        return new TableSink(transactions, changed);
    }
}
