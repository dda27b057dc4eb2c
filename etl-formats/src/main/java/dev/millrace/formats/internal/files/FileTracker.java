package dev.millrace.formats.internal.files;

import dev.millrace.formats.internal.input.HeapShare;
import dev.millrace.internal.plan.RunServices;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.spi.LoadedFiles;
import dev.millrace.spi.LoadedFiles.Entry;
import dev.millrace.spi.RunContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the files of a listing that a target has yet to load. It asks about some thousands at a time, and holds only those
 * that are new or have changed. A file whose size and times are as they were recorded is not opened.
 */
final class FileTracker {
    /** The files that one query asks about. It is large, since each query may open a connection. */
    private static final int CHUNK = 2700;

    /** Where each file of the run was read from, since several of its sources may list one. */
    private record Readers(Map<String, String> byPath) {}

    private final FileListing listing;
    private final LoadedFiles loaded;
    private final Map<String, String> readers;
    private final String location;
    private final FileNameList passedOver;
    private final CopyFinder copies;
    private final RunContext context;

    /** The files that are new or have changed, by their paths below the folder. */
    private final NavigableMap<String, HashedFile> arrivals = new TreeMap<>();

    /** The files to read, by their entries' names. */
    private final Map<String, Chosen> chosen = new TreeMap<>();

    private record Chosen(String name, StoredFile file, String rank) {}

    private final FileOrder order;

    /** Takes a test of whether some inputs of a file, by their positions, have any row. */
    FileTracker(
            FileListing listing,
            LoadedFiles loaded,
            String location,
            BiPredicate<StoredFile, Set<Integer>> hasRows,
            FileNameList passedOver,
            RunContext context) {
        this.listing = listing;
        this.context = context;
        this.loaded = loaded;
        this.location = location;
        this.passedOver = passedOver;
        this.order = new FileOrder(loaded.rules().changes() == LoadedFiles.Changes.READ_AGAIN);
        this.copies = new CopyFinder(listing, loaded, arrivals, hasRows);
        this.readers = RunServices.of(context)
                .shared(Readers.class, () -> new Readers(new HashMap<>()))
                .byPath();
    }

    /** Returns the files to read, in order, and tells the target of them. */
    List<StoredFile> choose() {
        inChunks(this::findNewAndChanged);
        for (HashedFile copy : copies.takeOut()) {
            passedOver.add(copy.file().name());
            if (copy.before() != null) {
                order.add(rank(copy.file().relative, copy.before()), true);
            }
        }
        arrivals.values().forEach(file -> order.add(rank(file), false));
        Optional<HashedFile> changed = arrivals.values().stream()
                .filter(file -> file.before() != null)
                .min(Comparator.comparing(FileTracker::rank, order));
        if (changed.isPresent() && loaded.rules().changes() == LoadedFiles.Changes.REFUSE) {
            throw Errors.badInput(Messages.quote(changed.get().file().relative)
                    + " has changed since it was loaded, and appending it again would repeat its rows."
                    + " Use replaceByFile() or upsert(...), or put the new rows in a new file.");
        }
        chunks(List.copyOf(arrivals.values())).forEach(this::admit);
        if (loaded.rules().changes() == LoadedFiles.Changes.READ_AGAIN
                && !listing.root().isEmpty()) {
            readLaterFilesAgain();
            changed.ifPresent(file -> requireLaterFiles(file, "has changed", order));
            arrivals.values().stream()
                    .filter(file -> !order.date(rank(file)).isEmpty())
                    .min(Comparator.comparing(FileTracker::rank, order))
                    .ifPresent(file -> requireLaterFiles(file, "comes late", Comparator.comparing(order::date)));
            protectLaterFiles();
        }
        List<Chosen> ordered = inOrder();
        for (Chosen file : ordered) {
            loaded.reads(file.name(), file.file().name());
            readers.put(pathOf(file.file()), location);
        }
        return ordered.stream().map(Chosen::file).toList();
    }

    private List<Chosen> inOrder() {
        return chosen.values().stream()
                .sorted(Comparator.comparing(Chosen::rank, order).thenComparing(file -> file.file().relative))
                .toList();
    }

    static <T> Stream<List<T>> chunks(List<T> all) {
        return IntStream.iterate(0, from -> from < all.size(), from -> from + CHUNK)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + CHUNK)));
    }

    private void inChunks(Consumer<List<StoredFile>> action) {
        List<StoredFile> chunk = new ArrayList<>();
        listing.forEach(file -> {
            chunk.add(file);
            if (chunk.size() == CHUNK) {
                action.accept(chunk);
                chunk.clear();
            }
        });
        action.accept(chunk);
    }

    private String pathOf(StoredFile file) {
        return listing.root() + file.relative;
    }

    /** Returns the entries of some files, by their paths below the folder. An entry with no path is found by its name. */
    private Map<String, Entry> entriesOf(List<StoredFile> files) {
        Map<String, Entry> named = new HashMap<>();
        loaded.named(files.stream()
                        .flatMap(file -> Stream.of(file.relative, FullPaths.inAscii(file.relative)))
                        .distinct()
                        .toList())
                .forEach(entry -> named.put(entry.name(), entry));
        Map<String, Entry> found = new HashMap<>();
        Map<String, String> sought = new HashMap<>();
        for (StoredFile file : files) {
            Entry entry = named.get(file.relative);
            if (entry != null && pathOf(file).equals(entry.path())) {
                found.put(file.relative, entry);
            } else {
                sought.put(pathOf(file), file.relative);
            }
        }
        for (Entry entry : loaded.matching(sought.keySet(), List.of())) {
            Optional.ofNullable(sought.remove(entry.path())).ifPresent(relative -> found.put(relative, entry));
        }
        for (String relative : sought.values()) {
            Stream.of(relative, FullPaths.inAscii(relative))
                    .map(named::get)
                    .filter(entry -> entry != null && entry.path() == null)
                    .findFirst()
                    .ifPresent(entry -> found.put(relative, named.remove(entry.name())));
        }
        return found;
    }

    private void findNewAndChanged(List<StoredFile> files) {
        Map<String, Entry> entries = entriesOf(files);
        List<StoredFile> unsure = new ArrayList<>();
        List<@Nullable String> stamps = new ArrayList<>();
        for (StoredFile file : files) {
            Entry entry = entries.get(file.relative);
            String stamp = listing.root().isEmpty() ? null : Stamps.of(file);
            if (entry != null && readers.containsKey(pathOf(file))) {
                share(file, entry);
            } else if (entry != null && stamp != null && stamp.equals(entry.stamp()) && file.size() == entry.size()) {
                passOver(file, entry);
            } else {
                unsure.add(file);
                stamps.add(stamp);
            }
        }
        List<Fingerprint> fingerprints =
                unsure.isEmpty() ? List.of() : listing.hasher().apply(unsure);
        for (int index = 0; index < unsure.size(); index++) {
            StoredFile file = unsure.get(index);
            Entry entry = entries.get(file.relative);
            HashedFile seen = new HashedFile(file, pathOf(file), fingerprints.get(index), stamps.get(index), entry);
            if (entry != null && entry.sha256().equals(seen.fingerprint().sha256())) {
                seen.putInto(loaded, entry.name());
                passOver(file, entry);
            } else {
                arrivals.put(file.relative, seen);
                HeapShare.checkFiles(arrivals.size(), 0, location);
            }
        }
    }

    /** Lets two sources of the same path both read a file, as for two of its tables. Any other overlap is refused. */
    private void share(StoredFile file, Entry entry) {
        String other = readers.get(pathOf(file));
        if (!location.equals(other)) {
            throw Errors.mistake("The sources " + other + " and " + location + " both read " + file.name()
                    + ", whose rows would be loaded twice. Narrow one of them with Sources.glob(...).");
        }
        chosen.put(entry.name(), new Chosen(entry.name(), file, rank(file.relative, entry)));
    }

    private void passOver(StoredFile file, Entry entry) {
        passedOver.add(file.name());
        order.add(rank(file.relative, entry), true);
    }

    private static String rank(HashedFile file) {
        return file.before() == null ? file.file().relative : rank(file.file().relative, file.before());
    }

    /** Returns the path by which a file is ordered. One that has been moved keeps the place that it had. */
    private static String rank(String relative, Entry entry) {
        return entry.name().endsWith("/" + relative) || entry.name().equals(FullPaths.inAscii(relative))
                ? relative
                : entry.name();
    }

    private void admit(List<HashedFile> files) {
        Map<String, String> names = HashedFile.names(files, loaded);
        for (HashedFile file : files) {
            String name = Objects.requireNonNull(names.get(file.path()));
            file.putInto(loaded, name);
            chosen.put(name, new Chosen(name, file.file(), rank(file)));
        }
    }

    /** Reads the loaded files that sort after a new or changed one again, so that their rows still win. */
    private void readLaterFilesAgain() {
        String first = chosen.values().stream().map(Chosen::rank).min(order).orElse(null);
        if (first == null || !order.isBeforeLoaded(first)) {
            return;
        }
        passedOver.clear();
        int before = chosen.size();
        inChunks(files -> {
            Map<String, Entry> entries = entriesOf(files);
            for (StoredFile file : files) {
                Entry entry = entries.get(file.relative);
                if (entry != null && order.compare(rank(file.relative, entry), first) > 0) {
                    chosen.putIfAbsent(entry.name(), new Chosen(entry.name(), file, rank(file.relative, entry)));
                    HeapShare.checkFiles(chosen.size(), 0, location);
                } else if (entry == null || !chosen.containsKey(entry.name())) {
                    passedOver.add(file.name());
                }
            }
        });
        HashedFile arrival = arrivals.get(first);
        if (chosen.size() > before && arrival != null && arrival.before() == null && order.hasYearLast(first)) {
            throw Errors.badInput(
                    Messages.quote(first)
                            + " sorts before files that are loaded, whose rows would win, but a date that ends in its year"
                            + " does not show which file is later. Name the files with yyyy-mm-dd or, if this is the latest, move the loaded ones out of the folder.");
        } else if (chosen.size() > before) {
            context.note("Read " + (chosen.size() - before) + " of the loaded files again, since they come after "
                    + Messages.quote(first) + " and the last row of a key must win.");
        }
    }

    private void requireLaterFiles(HashedFile file, String finding, Comparator<String> age) {
        String first = rank(file);
        FileNameList missing = new FileNameList();
        forEachUnread((entry, rank) -> {
            if (age.compare(rank, first) > 0) {
                missing.add(entry.name());
            }
        });
        if (!missing.isEmpty()) {
            throw Errors.badInput(Messages.quote(file.file().relative) + " " + finding
                    + ", and its rows would overwrite those of later files that are not there to be read again: "
                    + missing + ". Put them back. If this file is to win, delete their rows from "
                    + loaded.rules().place() + ".");
        }
    }

    /**
     * A file of an earlier source, or with a lower number in its name, may be older than a loaded one or merely of another
     * shop. That matters only where they share a key, which the target finds out.
     */
    private void protectLaterFiles() {
        List<String> ofEarlierSources = loaded.read().values().stream()
                .filter(name -> !chosen.containsKey(name))
                .toList();
        Map<List<String>, List<FileOrder.Numbered>> undated = inOrder().stream()
                .filter(file -> order.date(file.rank()).isEmpty())
                .map(file -> FileOrder.Numbered.of(file.name(), file.rank()))
                .collect(Collectors.groupingBy(FileOrder.Numbered::texts));
        if (ofEarlierSources.isEmpty() && undated.isEmpty()) {
            return;
        }
        String otherSource =
                "which would win in a fresh load, since its source comes later. Read all the files with one source, which orders them"
                        + " by the dates in their paths. If the last to arrive is to win, load each source with its own pipeline.";
        String gone = "which comes after it and is not there to be read again. Put that back, or delete its row from "
                + loaded.rules().place() + " if it is not to win.";
        forEachUnread((entry, rank) -> {
            FileOrder.Numbered later = FileOrder.Numbered.of(entry.name(), rank);
            loaded.protect(entry, ofEarlierSources, otherSource);
            loaded.protect(entry, later.earlierAmong(undated.getOrDefault(later.texts(), List.of())), gone);
        });
    }

    /** Goes through the source's loaded files that this run does not read, each with the path by which it is ordered. */
    private void forEachUnread(BiConsumer<Entry, String> action) {
        loaded.forEach(entry -> {
            String path = entry.path();
            if (path != null && path.startsWith(listing.root()) && !chosen.containsKey(entry.name())) {
                String relative = path.substring(listing.root().length());
                if (listing.covers().test(relative)) {
                    action.accept(entry, rank(relative, entry));
                }
            }
        });
    }
}
