package dev.millrace.formats.internal.files;

import dev.millrace.EtlException;
import dev.millrace.RecordIterator;
import dev.millrace.formats.internal.input.FileNames;
import dev.millrace.formats.internal.input.HeapShare;
import dev.millrace.formats.internal.read.Feeds;
import dev.millrace.formats.internal.read.Format;
import dev.millrace.internal.plan.RunServices;
import dev.millrace.internal.text.Errors;
import dev.millrace.spi.BatchSource;
import dev.millrace.spi.LoadState;
import dev.millrace.spi.LoadedFiles;
import dev.millrace.spi.RunContext;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Chooses the files of a listing that a run reads: those that have settled and, where files are tracked, are new. */
public final class FileChoice {
    final FileNameList loadedBefore = new FileNameList();
    final FileNameList unsettled = new FileNameList();

    private final FileSet files;
    private final List<Format> known;
    private final RunContext context;
    private final Instant start = Instant.now();
    private String root = "";

    FileChoice(FileSet files, List<Format> known, RunContext context) {
        this.files = files;
        this.known = known;
        this.context = context;
    }

    /** Returns the files to read, in order. */
    public List<StoredFile> of(FileListing all) {
        root = all.root();
        FileListing listing = files.settled().isZero() ? all : settled(all);
        LoadedFiles loaded = tracked().orElse(null);
        String location = files.location().toString();
        List<StoredFile> chosen = loaded == null
                ? everyFile(listing)
                : new FileTracker(listing, loaded, location, this::hasRows, loadedBefore, context).choose();
        if (!unsettled.isEmpty()) {
            if (RunServices.of(context).isJoined()) {
                throw Errors.retryable("A join needs all of " + location + ", but " + unsettled
                        + " may still be being written. Run again when it has settled.");
            }
            context.state().ifPresent(state -> state.markPartial("settled(...)"));
        }
        return chosen;
    }

    /** Returns what the source's files are known to have in common, with what earlier runs have learnt if they are tracked. */
    public Feeds feeds() {
        return tracked().isPresent() ? new Feeds(context.state().orElseThrow(), root) : new Feeds(null, "");
    }

    /** Tells whether to read what can be read only once. It has no path, so its bytes alone tell it from another. */
    boolean admitsStream(DiskFile copy, DiskListing disk) throws IOException {
        if (!files.settled().isZero()) {
            throw Errors.mistake("settled(...) goes by the time at which a file was last written, and " + copy.name()
                    + " is a stream. Leave it out.");
        }
        LoadedFiles loaded = tracked().orElse(null);
        if (loaded == null) {
            return true;
        }
        if (loaded.rules().changes() == LoadedFiles.Changes.REPLACE_ROWS
                || loaded.rules().copies() == LoadedFiles.Copies.LOAD) {
            throw Errors.mistake((loaded.rules().copies() == LoadedFiles.Copies.LOAD
                            ? "SameFile.BY_PATH"
                            : loaded.rules().call())
                    + " tells files by their paths, and " + copy.name() + " is a stream. Save it as a file.");
        }
        String name = "stream-" + Fingerprint.sha256(copy)
                + (files.location() instanceof Location.Streams ? FileNames.suffix(copy.name()) : "");
        if (!loaded.named(List.of(name)).isEmpty()) {
            loadedBefore.add(copy.name());
            return false;
        }
        return !of(disk.of("", new DiskFile(copy.file(), copy.name(), name, context)))
                .isEmpty();
    }

    private Optional<LoadedFiles> tracked() {
        return context.state().flatMap(LoadState::files);
    }

    private List<StoredFile> everyFile(FileListing listing) {
        List<StoredFile> all = new ArrayList<>();
        listing.forEach(file -> {
            all.add(file);
            HeapShare.checkFiles(all.size(), 0, files.location().toString());
        });
        all.sort(Comparator.comparing(file -> file.relative));
        return all;
    }

    /** Looks in a run of its own, so that this one's report says nothing of it. */
    private boolean hasRows(StoredFile file, Set<Integer> inputs) {
        BatchSource some = look -> {
            FileSetReader reader = new FileSetReader(files.allowingEmpty().allowingMissingColumns(), known, look);
            reader.finder().add(file);
            return reader.open(inputs.stream().map(reader.finder().found::get).toList());
        };
        try (RecordIterator rows = some.records()) {
            return rows.hasNext();
        } catch (EtlException e) {
            if (e.kind() != EtlException.Kind.BAD_INPUT) {
                throw e;
            }
            // A file whose first row is bad is not empty.
            return true;
        }
    }

    /** Returns a listing without the files that were written too lately. */
    private FileListing settled(FileListing all) {
        Consumer<Consumer<StoredFile>> lister = action -> {
            unsettled.clear();
            all.forEach(file -> {
                if (Duration.between(file.modified, start).compareTo(files.settled()) < 0) {
                    unsettled.add(file.name());
                } else {
                    action.accept(file);
                }
            });
        };
        return new FileListing(all.root(), all.covers(), lister, all.hasher());
    }
}
