package dev.millrace.formats.internal.files;

import dev.millrace.internal.text.Errors;
import dev.millrace.spi.LoadedFiles;
import dev.millrace.spi.LoadedFiles.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the files among those that have arrived whose bytes are known under another path, packed or not. */
final class CopyFinder {
    private final FileListing listing;
    private final LoadedFiles loaded;
    private final NavigableMap<String, HashedFile> arrivals;
    private final BiPredicate<StoredFile, Set<Integer>> hasRows;

    /** The entries that are or hold the bytes with a hash. */
    private final Map<String, List<Entry>> known = new HashMap<>();

    CopyFinder(
            FileListing listing,
            LoadedFiles loaded,
            NavigableMap<String, HashedFile> arrivals,
            BiPredicate<StoredFile, Set<Integer>> hasRows) {
        this.listing = listing;
        this.loaded = loaded;
        this.arrivals = arrivals;
        this.hasRows = hasRows;
    }

    /**
     * Refuses copies, or takes them out of the arrivals and returns them. A copy whose original has gone is that file, moved,
     * and comes with its entry. Any other gets no entry, so that it is judged afresh should the original change.
     */
    List<HashedFile> takeOut() {
        if (loaded.rules().copies() == LoadedFiles.Copies.LOAD) {
            return List.of();
        }
        FileTracker.chunks(arrivals.values().stream()
                        .flatMap(file -> Stream.concat(
                                Stream.of(file.fingerprint().sha256()), file.fingerprint().contents().stream()))
                        .distinct()
                        .toList())
                .forEach(this::lookUp);
        Map<String, String> firstWith = new HashMap<>();
        List<HashedFile> copies = new ArrayList<>();
        for (HashedFile file : arrivals.values()) {
            if (isCopy(file, firstWith)) {
                copies.add(file);
            } else {
                file.fingerprint()
                        .inputs()
                        .forEach(hash -> firstWith.putIfAbsent(hash, file.file().name()));
            }
        }
        return copies.isEmpty() ? copies : settle(copies);
    }

    private void lookUp(List<String> hashes) {
        Map<String, String> archives = loaded.archivesOf(hashes);
        Set<String> sought = new LinkedHashSet<>(hashes);
        sought.addAll(archives.values());
        Map<String, List<Entry>> found =
                loaded.matching(List.of(), sought).stream().collect(Collectors.groupingBy(Entry::sha256));
        for (String hash : hashes) {
            List<Entry> entries = Stream.of(hash, archives.getOrDefault(hash, ""))
                    .flatMap(key -> found.getOrDefault(key, List.of()).stream())
                    .toList();
            if (!entries.isEmpty()) {
                known.put(hash, entries);
            }
        }
    }

    /** Returns the entries, other than a file's own, with the file's bytes or with those of one of its inputs. */
    private Stream<Entry> originals(HashedFile file, String input) {
        return Stream.of(file.fingerprint().sha256(), input)
                .flatMap(hash -> known.getOrDefault(hash, List.of()).stream())
                .filter(entry -> !entry.equals(file.before()));
    }

    private boolean isCopy(HashedFile file, Map<String, String> firstWith) {
        List<String> inputs = file.fingerprint().inputs();
        NavigableMap<Integer, String> repeated = new TreeMap<>();
        for (int index = 0; index < inputs.size(); index++) {
            String other = originals(file, inputs.get(index))
                    .findFirst()
                    .map(entry -> Objects.requireNonNullElse(entry.path(), entry.name()))
                    .orElse(firstWith.get(inputs.get(index)));
            if (other != null) {
                repeated.put(index, other);
            }
        }
        boolean skips = loaded.rules().copies() == LoadedFiles.Copies.SKIP;
        boolean whole = repeated.size() == inputs.size();
        if (skips && whole && file.before() == null) {
            return true;
        }
        // The files of days with no rows are all alike, and do no harm.
        if (repeated.isEmpty() || !hasRows.test(file.file(), repeated.keySet())) {
            return false;
        }
        String finding = file.file().name()
                + (whole ? " has the same content as " : " holds a file with the same content as ")
                + repeated.firstEntry().getValue();
        throw Errors.badInput(finding
                + (!skips
                        ? ", so its rows would be loaded twice. If it is that file, moved or copied, say onlyNewFiles(SameFile.BY_CONTENT) to pass over it; if they are two, say onlyNewFiles(SameFile.BY_PATH) to load both."
                        : whole
                                ? ", but was loaded with other content. Put that back, or move the file out of the folder."
                                : ", and new files too. Unpack it, so that those can be loaded alone."));
    }

    private List<HashedFile> settle(List<HashedFile> copies) {
        Set<String> present = unchangedAmong(known.values().stream()
                .flatMap(List::stream)
                .map(Entry::path)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet()));
        Set<Entry> moved = new HashSet<>();
        List<HashedFile> settled = new ArrayList<>();

        for (HashedFile copy : copies) {
            arrivals.remove(copy.file().relative);
            List<String> inputs = copy.fingerprint().inputs();
            Entry same = originals(copy, inputs.get(0))
                    .filter(entry -> !present.contains(entry.path()) && !moved.contains(entry))
                    .filter(entry -> entry.sha256().equals(copy.fingerprint().sha256())
                            || inputs.equals(List.of(entry.sha256())))
                    .findFirst()
                    .orElse(null);
            if (same != null) {
                moved.add(same);
                copy.taking(same).putInto(loaded, same.name());
            }
            settled.add(copy.taking(same));
        }
        // A file at the old path of one that has moved is new, and no correction of it.
        arrivals.replaceAll((relative, file) -> moved.contains(file.before()) ? file.taking(null) : file);

        return settled;
    }

    private Set<String> unchangedAmong(Set<String> paths) {
        Set<String> present = new HashSet<>();
        if (!paths.isEmpty()) {
            listing.forEach(file -> {
                String path = listing.root() + file.relative;
                if (paths.contains(path) && !arrivals.containsKey(file.relative)) {
                    present.add(path);
                }
            });
        }
        return present;
    }
}
