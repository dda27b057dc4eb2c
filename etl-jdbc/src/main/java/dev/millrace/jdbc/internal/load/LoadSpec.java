package dev.millrace.jdbc.internal.load;

import dev.millrace.EtlException;
import dev.millrace.internal.text.Errors;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableName;
import dev.millrace.jdbc.internal.catalog.TypeRequest;
import dev.millrace.jdbc.internal.dialect.Slice;
import dev.millrace.jdbc.internal.load.lookup.LookupSpec;
import dev.millrace.jdbc.internal.state.TableState;
import dev.millrace.spi.LoadedFiles;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that the user said about a load into a table. */
public record LoadSpec(
        TableName table,
        LoadMode mode,
        Set<Option> options,
        List<LookupSpec> lookups,
        Map<String, TypeRequest> types,
        List<String> primaryKey,
        List<ChildSpec> children)
        implements Serializable {

    public enum Option {
        ALLOW_EMPTY,
        ONLINE,
        ONLY_NEW_FILES,
        FILES_BY_CONTENT,
        FILES_BY_PATH,
        ADD_COLUMNS,
        WIDEN_COLUMNS,
        MUST_EXIST,
        DEFAULTS_FOR_NULLS
    }

    public static LoadSpec of(TableName table, LoadMode mode) {
        return new LoadSpec(table, mode, Set.of(), List.of(), Map.of(), List.of(), List.of());
    }

    public boolean has(Option option) {
        return options.contains(option);
    }

    public LoadSpec with(Option option) {
        Set<Option> all = EnumSet.of(option);
        all.addAll(options);
        if (all.contains(Option.ONLY_NEW_FILES) && replacesRows()) {
            throw Errors.mistake(
                    "onlyNewFiles() cannot go with replace() or replaceWhere(...), which would drop the rows"
                            + " of the files that were loaded earlier. Use append(), upsert(...) or replaceByFile().");
        } else if (all.containsAll(Set.of(Option.FILES_BY_CONTENT, Option.FILES_BY_PATH))) {
            throw Errors.mistake("Files are the same either BY_CONTENT or BY_PATH. Say one of the two.");
        } else if (all.contains(Option.ONLY_NEW_FILES) && deletesMissing()) {
            throw partial("onlyNewFiles()");
        } else if (all.contains(Option.MUST_EXIST)
                && (all.contains(Option.ADD_COLUMNS) || all.contains(Option.WIDEN_COLUMNS))) {
            throw Errors.mistake((all.contains(Option.ADD_COLUMNS) ? "addColumns()" : "widenColumns()")
                    + " cannot go with mustExist(), which forbids changing the table.");
        }
        return new LoadSpec(table, mode, all, lookups, types, primaryKey, children);
    }

    /** Checks the options against the new mode. */
    public LoadSpec withMode(LoadMode other) {
        LoadSpec changed = new LoadSpec(table, other, options, lookups, types, primaryKey, children);
        options.forEach(changed::with);
        children.forEach(child -> child.check(changed));
        return changed;
    }

    List<String> keys() {
        return mode.rules().keys();
    }

    LoadMode.OldRows oldRows() {
        return mode.rules().oldRows();
    }

    Slice slice() {
        return mode.rules().slice();
    }

    public boolean deletesMissing() {
        return mode instanceof KeyedMode keyed && keyed.deletesMissing();
    }

    /** Returns the error for an input that leaves out rows, under {@code deleteMissing()}. Only a file that has yet to settle comes later. */
    EtlException partial(String call) {
        String problem = "Under " + call + " the input leaves out rows of " + table
                + ", which deleteMissing() would take for deleted. ";
        return call.startsWith("settled")
                ? Errors.retryable(problem + "Run again when all of it can be read.")
                : Errors.mistake(problem + "Read the whole input, or leave out deleteMissing().");
    }

    public LoadSpec withLookup(LookupSpec lookup) {
        List<LookupSpec> all = Lists.concat(lookups, List.of(lookup));
        return new LoadSpec(table, mode, options, all, types, primaryKey, children);
    }

    public LoadSpec withChildren(ChildSpec more) {
        more.check(this);
        List<ChildSpec> all = Lists.concat(children, List.of(more));
        return new LoadSpec(table, mode, options, lookups, types, primaryKey, all);
    }

    public LoadSpec withType(String column, TypeRequest type) {
        Map<String, TypeRequest> all = new LinkedHashMap<>(types);
        all.put(column, type);
        return new LoadSpec(table, mode, options, lookups, all, primaryKey, children);
    }

    public LoadSpec withPrimaryKey(List<String> columns) {
        return new LoadSpec(table, mode, options, lookups, types, columns, children);
    }

    /** Returns what the table's state must know of this load. */
    TableState.Target forState() {
        List<String> ids = Lists.map(lookups, LookupSpec::idColumn);
        return new TableState.Target(table, what(), keys(), ids, has(Option.MUST_EXIST), tracking());
    }

    private LoadedFiles.@Nullable Rules tracking() {
        LoadedFiles.Copies copies = has(Option.FILES_BY_CONTENT)
                ? LoadedFiles.Copies.SKIP
                : has(Option.FILES_BY_PATH) ? LoadedFiles.Copies.LOAD : LoadedFiles.Copies.REFUSE;
        boolean byFile = oldRows() == LoadMode.OldRows.BY_FILE;
        LoadedFiles.Changes changes = byFile
                ? LoadedFiles.Changes.REPLACE_ROWS
                : oldRows() == LoadMode.OldRows.MATCHED ? LoadedFiles.Changes.READ_AGAIN : LoadedFiles.Changes.REFUSE;
        String call = byFile ? "replaceByFile()" : "onlyNewFiles()";
        return byFile || has(Option.ONLY_NEW_FILES)
                ? new LoadedFiles.Rules(call, TableState.FILES_TABLE, changes, copies)
                : null;
    }

    /** Tells whether the load remembers the keys that each file gives. */
    boolean tracksKeys() {
        return has(Option.ONLY_NEW_FILES) && mode instanceof KeyedMode;
    }

    boolean replacesRows() {
        return oldRows() == LoadMode.OldRows.REPLACED;
    }

    /** Names the load at the start of a sentence. */
    public String what() {
        return "The load into " + table;
    }

    @Override
    public String toString() {
        return mode.rules().verb() + " " + table;
    }
}
