package dev.millrace.jdbc.internal.state;

import dev.millrace.EtlException;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.text.Names;
import dev.millrace.jdbc.internal.catalog.Definition;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.catalog.TableName;
import dev.millrace.jdbc.internal.connect.Transaction;
import dev.millrace.jdbc.internal.connect.TransactionManager;
import dev.millrace.jdbc.internal.dialect.Catalog;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.SqlText;
import dev.millrace.jdbc.internal.dialect.Tables;
import dev.millrace.spi.Batch;
import dev.millrace.spi.LoadState;
import dev.millrace.spi.LoadedFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a table remembers of its loads. That lies in two tables beside it, and is written in the load's own transaction. A
 * load that asks nothing of it touches neither.
 */
public final class TableState implements LoadState {
    public static final String FILES_TABLE = TrackedFiles.TABLE;

    /** The value that says whether the last load left the table with rows. It ends in a word that is new with each load. */
    private static final String LAST_LOAD = "last load";

    private static final String NO_ROWS = "left no rows ";

    /**
     * What the state must know of its load.
     *
     * @param what names the load at the start of a sentence
     * @param lookupColumns the columns that get the ids of lookups
     */
    public record Target(
            TableName target,
            String what,
            List<String> keys,
            List<String> lookupColumns,
            boolean mustExist,
            LoadedFiles.@Nullable Rules tracking) {}

    /**
     * What was found before the load.
     *
     * @param startsOver whether what is stored is of a table that has been dropped, or that the user has begun anew
     */
    private record Found(
            NamedValues values,
            @Nullable TrackedFiles files,
            boolean targetExists,
            boolean startsOver,
            Optional<String> lastLoad) {}

    private final TransactionManager transactions;
    private final Target load;
    private boolean asked;
    private @Nullable Found found;
    private @Nullable List<String> optionalColumns;
    private @Nullable String partialBecause;

    /** Where files are tracked, it looks at the database now. */
    public TableState(TransactionManager transactions, Target load) {
        this.transactions = transactions;
        this.load = load;
        if (load.tracking() != null) {
            partialBecause = load.tracking().call();
            found();
        }
    }

    @Override
    public Optional<String> get(String name) {
        return found().values().get(name);
    }

    @Override
    public void put(String name, String value) {
        found().values().put(name, value);
    }

    @Override
    public void markPartial(String call) {
        partialBecause = Objects.requireNonNullElse(partialBecause, call);
    }

    @Override
    public Optional<String> partialBecause() {
        return Optional.ofNullable(partialBecause);
    }

    @Override
    public List<String> keys() {
        return load.keys();
    }

    @Override
    public List<String> optionalColumns() {
        if (optionalColumns == null) {
            Names ids = new Names(load.lookupColumns());
            Transaction transaction = transactions.openForLoading(load.what());
            Optional<TableInfo> table =
                    transaction.commitAfter(session -> session.tables().find(load.target()));
            optionalColumns = TableColumn.names(Lists.filter(
                    table.map(TableInfo::columns).orElse(List.of()),
                    column -> column.nullable() && !column.fillsItself() && ids.find(column.name()) < 0));
        }
        return optionalColumns;
    }

    @Override
    public Optional<LoadedFiles> files() {
        return Optional.ofNullable(found == null ? null : found.files());
    }

    /** Returns the tables of state that have to be created, and the columns that a list of files in format 1 lacks. */
    public List<Definition> missing(Tables tables, Catalog catalog) {
        List<Definition> missing = new ArrayList<>();
        if (load.tracking() != null) {
            TableInfo wanted = TrackedFiles.define(tables.idOf(sibling(TrackedFiles.TABLE)), catalog);
            TableInfo present = tables.find(sibling(TrackedFiles.TABLE)).orElse(null);
            List<TableColumn> added = present == null
                    ? List.of()
                    : Lists.filter(
                            wanted.columns(),
                            column -> present.find(column.name()).isEmpty());
            if (present == null || !added.isEmpty()) {
                missing.add(new Definition(wanted, added, List.of()));
            }
        }
        if (asked && tables.find(sibling(NamedValues.TABLE)).isEmpty()) {
            missing.add(
                    Definition.create(NamedValues.define(tables.idOf(sibling(NamedValues.TABLE)), catalog), List.of()));
        }
        return missing;
    }

    /** Returns what must be shown the rows of an upsert of tracked files. A later call begins anew. */
    public Consumer<Batch> startKeys(Session session, int[] keyColumns) {
        return Objects.requireNonNull(found().files()).startKeys(keyColumns, names -> stored(session, names));
    }

    /** Refuses to add columns to the target where one of them may be an old one under a new name. */
    public void checkNewColumns() {
        EtlException error = Objects.requireNonNull(found().files()).newColumnError;
        if (error != null) {
            throw error;
        }
    }

    /** Remembers the keys of those rows, and refuses a file that may not have given them. */
    public void putKeys(Session session, TableId target) {
        Optional.ofNullable(found)
                .map(Found::files)
                .ifPresent(files -> files.putKeys(target, names -> stored(session, names)));
    }

    private Map<String, String> stored(Session session, List<String> names) {
        Optional<StateTable> values =
                names.isEmpty() ? Optional.empty() : open(session, session.tables(), NamedValues.TABLE);
        return values.map(table -> NamedValues.read(table, names)).orElse(Map.of());
    }

    /** Stores what this load has put, unless another load has got there first. The target has all its rows by now. */
    public void write(Session session, TableId target, boolean targetIsNew) {
        Found before = found;
        if (before == null) {
            return;
        }
        TrackedFiles files = before.files();
        if (!targetIsNew && !before.values().hasChanges() && (files == null || !files.hasChanges())) {
            return;
        }
        // The target's own lock may be held by a load that is waiting for this one's rows.
        session.lock(target.sibling(TrackedFiles.TABLE + " of " + target.name()));
        session.markWritten();
        Tables tables = session.tables();
        StateTable values = open(session, tables, NamedValues.TABLE).orElseThrow();
        Optional<StateTable> list = open(session, tables, TrackedFiles.TABLE);
        if (targetIsNew && before.targetExists()) {
            throw Errors.retryable(
                    load.target() + " was dropped while the sources were being read. Run the load again.");
        } else if (before.startsOver() && lastLoad(values).equals(before.lastLoad())) {
            values.deleteAll();
            list.ifPresent(StateTable::deleteAll);
        }
        Optional<String> taken = files == null ? Optional.empty() : files.overtaken(list.orElseThrow());
        if (taken.isPresent() || before.values().isOvertaken(values)) {
            throw Errors.retryable(
                    "Another load has put " + taken.map(Messages::quote).orElse("rows") + " into " + load.target()
                            + " in the meantime. Run this one again.");
        }
        if (files != null) {
            files.write(list.orElseThrow());
        }
        before.values().overwrite(LAST_LOAD, (isEmpty(session, target) ? NO_ROWS : "left rows ") + UUID.randomUUID());
        before.values().write(values);
    }

    private Found found() {
        if (found == null) {
            asked = true;
            Transaction transaction = transactions.openForLoading(load.what());
            found = transaction.commitAfter(session -> {
                transaction.begin(false);
                return inspect(session);
            });
        }
        return found;
    }

    private Found inspect(Session session) {
        Tables tables = session.tables();
        LoadedFiles.Rules tracking = load.tracking();
        Optional<StateTable> list = tracking == null ? Optional.empty() : open(session, tables, TrackedFiles.TABLE);
        Optional<StateTable> values = open(session, tables, NamedValues.TABLE);
        boolean hasFiles =
                list.filter(table -> table.checkFormat(TrackedFiles.COLUMNS)).isPresent();
        boolean hasValues =
                values.filter(table -> table.checkFormat(NamedValues.COLUMNS)).isPresent();
        List<Definition> missing = load.mustExist() ? missing(tables, session.catalog()) : List.of();
        if (!missing.isEmpty()) {
            String name = missing.get(0).table().id().name().toLowerCase(Locale.ROOT);
            throw Errors.mistake(
                    "The load keeps what it must remember in " + name
                            + ", which is missing or in an older format, and mustExist() forbids creating or altering it. Load once without mustExist().");
        }
        TableId target = tables.idOf(load.target());
        boolean exists = tables.find(load.target()).isPresent();
        boolean empty = !exists || ((hasFiles || hasValues) && isEmpty(session, target));
        boolean remembers = tracking == null ? hasValues : hasFiles;
        Optional<String> lastLoad = values.flatMap(TableState::lastLoad);
        if (exists && empty && remembers && !lastLoad.orElse("").startsWith(NO_ROWS)) {
            throw emptied(session, (tracking == null ? values : list).orElseThrow());
        }
        boolean startsOver = !exists || (empty && !remembers);
        TableInfo storedValues = hasValues && !startsOver ? values.orElseThrow().table() : null;
        TableInfo storedFiles = hasFiles && !startsOver ? list.orElseThrow().table() : null;
        NamedValues named = new NamedValues(new StateReader(transactions, load.what(), storedValues, target.name()));
        StateReader ofFiles = new StateReader(transactions, load.what(), storedFiles, target.name());
        TrackedFiles files = tracking == null ? null : new TrackedFiles(tracking, ofFiles, named);
        return new Found(named, files, exists, startsOver, lastLoad);
    }

    private EtlException emptied(Session session, StateTable memory) {
        return Errors.failed(load.target()
                + " is empty, though earlier loads filled it, and this one would leave out what they loaded."
                + " To start over, drop the table or run: delete from "
                + session.quote(memory.table().id()) + " where target = " + SqlText.literal(memory.target())
                + ".");
    }

    private static Optional<String> lastLoad(StateTable values) {
        return Optional.ofNullable(NamedValues.read(values, List.of(LAST_LOAD)).get(LAST_LOAD));
    }

    /** A user who may only insert cannot tell, and then it counts as filled. */
    private static boolean isEmpty(Session session, TableId table) {
        List<Boolean> answer = new ArrayList<>();
        session.attempt(() -> answer.add(!session.exists("select 1 from " + session.quote(table))));
        return answer.contains(true);
    }

    private Optional<StateTable> open(Session session, Tables tables, String name) {
        return tables.find(sibling(name))
                .map(table -> new StateTable(
                        session, table, tables.idOf(load.target()).name()));
    }

    private TableName sibling(String name) {
        return load.target().sibling(name);
    }
}
