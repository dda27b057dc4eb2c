package dev.millrace.jdbc.internal.state;

import dev.millrace.EtlException;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.text.OriginFiles;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.catalog.TypeRequest;
import dev.millrace.jdbc.internal.dialect.Catalog;
import dev.millrace.jdbc.internal.dialect.SqlText;
import dev.millrace.spi.Batch;
import dev.millrace.spi.LoadedFiles;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that a target has loaded, in the table {@code millrace_files}. It holds only those that this load changes. */
final class TrackedFiles implements LoadedFiles {
    static final String TABLE = "millrace_files";

    /** The columns of format 1. Format 2 adds {@code path} and {@code stamp}. */
    static final List<String> COLUMNS = List.of("target", "name", "size", "sha256", "loaded_at", "format_version");

    private static final List<String> ENTRY = List.of("name", "path", "size", "sha256", "stamp");
    private static final String INSIDE = "archive of ";
    private static final String KEYS = "keys of ";
    private static final int PAGE_ROWS = 5000;

    /** So many of a load's keys fit a small heap. Later files are known only by the sums of theirs. */
    private static final int MOST_LISTED_KEYS = 300_000;

    /** The stored keys of so many files fit a small heap. */
    private static final int KEY_LISTS_AT_ONCE = 50;

    private record Change(@Nullable String sha256Before, long sizeBefore, Entry entry) {}

    /** Files of this load that must share no key with some loaded ones. */
    private record Rivals(List<String> names, String advice) {}

    private final Rules rules;
    private final StateReader reader;
    private final NamedValues values;
    private final Map<String, Change> changes = new LinkedHashMap<>();
    private final Map<String, FileKeys> keys = new LinkedHashMap<>();
    private final Map<String, String> namesByOrigin = new LinkedHashMap<>();

    /** The names of the loaded files that must keep their rows, by the names under which their keys are stored. */
    private final Map<Rivals, Map<String, String>> protectedFiles = new LinkedHashMap<>();

    /** The entries that were found by their bytes. Another with the bytes of a new file has come since. */
    private final Set<String> seenByContent = new HashSet<>();

    @Nullable
    EtlException newColumnError;

    TrackedFiles(Rules rules, StateReader reader, NamedValues values) {
        this.rules = rules;
        this.reader = reader;
        this.values = values;
    }

    static TableInfo define(TableId id, Catalog catalog) {
        return StateTable.define(
                id,
                List.of(
                        StateTable.column(catalog, "target", TypeRequest.text(StateTable.LONGEST_TARGET), false),
                        StateTable.column(catalog, "name", TypeRequest.text(LONGEST_NAME), false),
                        StateTable.column(catalog, "size", TypeRequest.of(TypeRequest.Kind.BIGINT), false),
                        StateTable.column(catalog, "sha256", TypeRequest.text(64), false),
                        StateTable.column(catalog, "loaded_at", TypeRequest.of(TypeRequest.Kind.INSTANT), false),
                        StateTable.column(catalog, "format_version", TypeRequest.of(TypeRequest.Kind.INTEGER), false),
                        StateTable.column(catalog, "path", TypeRequest.text(0), true),
                        StateTable.column(catalog, "stamp", TypeRequest.text(100), true)));
    }

    @Override
    public Rules rules() {
        return rules;
    }

    @Override
    public List<Entry> named(Collection<String> names) {
        List<Entry> entries = stored("name", names);
        names.stream().map(changes::get).filter(Objects::nonNull).forEach(change -> entries.add(change.entry()));
        return entries;
    }

    @Override
    public List<Entry> matching(Collection<String> paths, Collection<String> hashes) {
        List<Entry> byContent = stored("sha256", hashes);
        byContent.forEach(entry -> seenByContent.add(entry.name()));
        Set<Entry> entries = new LinkedHashSet<>(Lists.concat(stored("path", paths), byContent));
        Set<String> wanted = new HashSet<>(Lists.concat(paths, hashes));
        if (!wanted.isEmpty()) {
            Stream<Entry> own = changes.values().stream().map(Change::entry);
            own.filter(entry -> wanted.contains(entry.path()) || wanted.contains(entry.sha256()))
                    .forEach(entries::add);
        }
        return List.copyOf(entries);
    }

    @Override
    public Map<String, String> archivesOf(Collection<String> hashes) {
        Map<String, String> archives = new HashMap<>();
        values.getAll(hashes.stream().map(INSIDE::concat).toList())
                .forEach((name, archive) -> archives.put(name.substring(INSIDE.length()), archive));
        return archives;
    }

    @Override
    public void forEach(Consumer<Entry> action) {
        for (List<Entry> page = pageAfter("");
                !page.isEmpty();
                page = pageAfter(page.get(page.size() - 1).name())) {
            page.forEach(action);
        }
    }

    @Override
    public void put(@Nullable Entry before, Entry entry, List<String> contents) {
        changes.merge(
                entry.name(),
                before == null ? new Change(null, 0, entry) : new Change(before.sha256(), before.size(), entry),
                (first, later) -> new Change(first.sha256Before(), first.sizeBefore(), entry));
        contents.forEach(hash -> values.overwrite(INSIDE + hash, entry.sha256()));
    }

    @Override
    public void reads(String name, String origin) {
        namesByOrigin.put(origin, name);
    }

    @Override
    public void protect(Entry entry, List<String> names, String advice) {
        if (!names.isEmpty()) {
            protectedFiles
                    .computeIfAbsent(new Rivals(names, advice), unused -> new HashMap<>())
                    .put(KEYS + entry.sha256(), entry.name());
        }
    }

    @Override
    public void refuseNewColumns(EtlException error) {
        newColumnError = error;
    }

    @Override
    public Map<String, String> read() {
        return Collections.unmodifiableMap(namesByOrigin);
    }

    @Override
    public boolean readsAnyAgain() {
        return namesByOrigin.values().stream()
                .map(changes::get)
                .anyMatch(change -> change == null || change.sha256Before() != null);
    }

    @Override
    public boolean isRepeat(String origin) {
        return OriginFiles.find(namesByOrigin, origin)
                .filter(name -> {
                    Change change = changes.get(name);
                    return change == null || change.entry().sha256().equals(change.sha256Before());
                })
                .isPresent();
    }

    /** Starts anew to note the keys of each file that is read, and returns what must be shown the rows. */
    Consumer<Batch> startKeys(int[] keyColumns, Function<List<String>, Map<String, String>> stored) {
        Map<String, String> corrected = new HashMap<>();
        for (String name : namesByOrigin.values()) {
            keys.put(name, new FileKeys(FileKeys.NONE));
            Change change = changes.get(name);
            if (change != null
                    && change.sha256Before() != null
                    && !change.sha256Before().equals(change.entry().sha256())) {
                corrected.put(name, KEYS + change.sha256Before());
            }
        }
        Map<String, String> before = stored.apply(List.copyOf(corrected.values()));
        corrected.forEach((name, valueName) -> keys.put(name, new FileKeys(before.get(valueName))));
        Map<String, Optional<FileKeys>> byOrigin = new HashMap<>();
        Function<String, Optional<FileKeys>> find =
                origin -> OriginFiles.find(namesByOrigin, origin).map(keys::get);
        AtomicLong seen = new AtomicLong();
        return batch -> {
            boolean mayList = seen.addAndGet(batch.size()) <= MOST_LISTED_KEYS;
            for (int row = 0; row < batch.size(); row++) {
                Optional<FileKeys> file =
                        byOrigin.computeIfAbsent(batch.origins().file(row), find);
                if (file.isPresent()) {
                    file.get().add(batch, row, keyColumns, mayList);
                }
            }
        };
    }

    /** Remembers those keys. It refuses a file that has lost some, or that has taken some from a protected one. */
    void putKeys(TableId target, Function<List<String>, Map<String, String>> stored) {
        protectedFiles.forEach((rivals, files) -> refuseSharedKeys(rivals, files, stored));
        keys.forEach((name, own) -> {
            Change change = changes.get(name);
            if (change == null) {
                return;
            }
            own.loss(change.sizeBefore(), change.entry().size()).ifPresent(loss -> {
                throw Errors.badInput(Messages.quote(name) + " has changed and " + loss + ", which would stay in "
                        + target.name()
                        + ". To load all files afresh, drop the table. If they are meant to stay, as where each night's file overwrites the last, leave out onlyNewFiles()."
                        + " Or else see to those rows yourself, and run: delete from " + TABLE + " where target = "
                        + SqlText.literal(target.name()) + " and name = " + SqlText.literal(name) + ".");
            });
            values.overwrite(KEYS + change.entry().sha256(), own.text());
        });
    }

    private void refuseSharedKeys(
            Rivals rivals, Map<String, String> files, Function<List<String>, Map<String, String>> stored) {
        String last = rivals.names().get(rivals.names().size() - 1);
        long[] given = hashes(rivals.names().stream());
        long[] overruled = hashes(
                keys.keySet().stream().dropWhile(name -> !name.equals(last)).skip(1));
        for (List<String> some : Lists.chunks(new TreeSet<>(files.keySet()), KEY_LISTS_AT_ONCE)) {
            new TreeMap<>(stored.apply(some)).forEach((valueName, text) -> {
                for (long hash : FileKeys.listed(text).toArray()) {
                    if (Arrays.binarySearch(given, hash) >= 0 && Arrays.binarySearch(overruled, hash) < 0) {
                        List<String> givers = Lists.filter(
                                rivals.names(), name -> Arrays.binarySearch(hashes(Stream.of(name)), hash) >= 0);
                        throw Errors.badInput(Messages.quote(givers.get(0)) + " would overwrite rows of "
                                + Messages.quote(Objects.requireNonNull(files.get(valueName))) + ", "
                                + rivals.advice());
                    }
                }
            });
        }
    }

    /** Returns the listed keys of some files that this load has read, sorted. */
    private long[] hashes(Stream<String> names) {
        return names.map(keys::get)
                .filter(Objects::nonNull)
                .flatMapToLong(own -> FileKeys.listed(own.text()))
                .sorted()
                .toArray();
    }

    boolean hasChanges() {
        return !changes.isEmpty();
    }

    /** Returns a file that another load has taken since this one looked, if there is one. */
    Optional<String> overtaken(StateTable table) {
        for (List<String> names : Lists.chunks(changes.keySet(), StateTable.MOST_ARGUMENTS)) {
            Map<String, String> now = new HashMap<>();
            select(table, "name", names).forEach(entry -> now.put(entry.name(), entry.sha256()));
            List<String> newBytes = new ArrayList<>();
            for (Change change : names.stream().map(changes::get).toList()) {
                if (!Objects.equals(now.get(change.entry().name()), change.sha256Before())) {
                    return Optional.of(change.entry().name());
                } else if (rules.copies() != Copies.LOAD && change.sha256Before() == null) {
                    newBytes.add(change.entry().sha256());
                }
            }
            for (Entry copy : select(table, "sha256", newBytes)) {
                if (!seenByContent.contains(copy.name()) && !changes.containsKey(copy.name())) {
                    return Optional.of(copy.name());
                }
            }
        }
        return Optional.empty();
    }

    /** A file that was not read keeps the time of its load. */
    void write(StateTable table) {
        Set<String> read = new HashSet<>(namesByOrigin.values());
        List<Entry> loaded = new ArrayList<>();
        List<String> replaced = new ArrayList<>();
        for (Change change : changes.values()) {
            Entry entry = change.entry();
            if (change.sha256Before() != null && !read.contains(entry.name())) {
                table.update(
                        entry.name(),
                        ENTRY.subList(1, ENTRY.size()),
                        valuesOf(entry).subList(1, ENTRY.size()));
                continue;
            } else if (change.sha256Before() != null) {
                replaced.add(entry.name());
            }
            loaded.add(entry);
        }
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        table.delete(replaced);
        table.insert(
                Lists.concat(ENTRY, List.of("loaded_at")), loaded, each -> Lists.concat(valuesOf(each), List.of(now)));
    }

    private static List<Object> valuesOf(Entry entry) {
        String stamp = Objects.requireNonNullElse(entry.stamp(), "");
        return List.of(entry.name(), Objects.requireNonNull(entry.path()), entry.size(), entry.sha256(), stamp);
    }

    /** Returns the entries of earlier loads that this one has not changed, in a list that can grow. */
    private List<Entry> stored(String column, Collection<String> sought) {
        List<Entry> entries =
                new ArrayList<>(sought.isEmpty() ? List.of() : reader.ask(table -> select(table, column, sought)));
        entries.removeIf(entry -> changes.containsKey(entry.name()));
        return entries;
    }

    private List<Entry> pageAfter(String name) {
        return reader.ask(table -> table.page(name, PAGE_ROWS, ENTRY, TrackedFiles::entry));
    }

    private static List<Entry> select(StateTable table, String column, Collection<String> sought) {
        return table.where(column, sought, ENTRY, TrackedFiles::entry);
    }

    private static Entry entry(ResultSet row) throws SQLException {
        String name = row.getString(1);
        String path = row.getString(2);
        long size = row.getLong(3);
        String sha256 = row.getString(4);
        String stamp = row.getString(5);
        return new Entry(name, path, size, sha256, stamp == null || stamp.isEmpty() ? null : stamp);
    }
}
