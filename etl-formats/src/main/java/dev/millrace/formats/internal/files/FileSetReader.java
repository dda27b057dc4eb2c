package dev.millrace.formats.internal.files;

import dev.millrace.EtlException;
import dev.millrace.Schema;
import dev.millrace.formats.internal.read.Format;
import dev.millrace.formats.internal.read.InputRows;
import dev.millrace.internal.plan.Union;
import dev.millrace.internal.text.Messages;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.Demand;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Opens the inputs of a source, each as its own table, and unites them. */
public final class FileSetReader {
    private static final int MOST_NAMED = 50;

    private final FileSet files;
    private final RunContext context;
    private final InputFinder finder;

    /** Takes the formats that an extension may name, for a source that names none itself. */
    public FileSetReader(FileSet files, List<Format> known, RunContext context) {
        this.files = files;
        this.context = context;
        this.finder = new InputFinder(files, known, context);
    }

    public Rows open() {
        finder.search(files.location());
        note(finder.unknown, "of no format that this source reads");
        note(finder.alreadyLoaded, "loaded before");
        boolean allowMissingColumns = files.allowMissingColumns() || context.allowsMissingColumns();
        List<Union.Part> parts = new ArrayList<>();
        List<String> empty = new ArrayList<>();
        for (InputFinder.Found found : finder.found) {
            Rows rows = unchanged(
                    found.container(),
                    () -> InputRows.open(found.input(), found.format(), files.options(), allowMissingColumns, context));
            if (rows.schema().size() == 0) {
                empty.add(found.input().name());
            } else {
                parts.add(new Union.Part(found.input().name(), new UnchangedRows(rows, found.container())));
            }
        }
        note(empty, "with no columns");
        if (parts.isEmpty()) {
            return nothing();
        }
        Rows united = Union.of(parts, allowMissingColumns, context);
        // A declared column that no file has is misspelt.
        files.options().typing().types().forEach(type -> united.schema().indexOf(type.name()));
        return united;
    }

    private Rows nothing() {
        if (files.allowEmpty() || !finder.alreadyLoaded.isEmpty()) {
            Schema declared = files.options().typing().schema();
            return Rows.of(declared == null ? Schema.of() : declared, demand -> () -> null);
        }
        String finding = finder.found.isEmpty()
                ? " has no files to read (" + finder.knownExtensions() + ")"
                        + (finder.unknown.isEmpty() ? "" : ", only " + list(finder.unknown))
                : " is empty: it has no columns";
        throw new EtlException(
                files.location() + finding + ". Say allowEmpty() on the source if that is to be expected.");
    }

    private void note(List<String> names, String why) {
        if (!names.isEmpty()) {
            context.note("Passed over " + names.size() + (names.size() == 1 ? " file " : " files ") + why + ": "
                    + list(names) + ".");
        }
    }

    private static String list(List<String> names) {
        return names.stream()
                        .limit(MOST_NAMED)
                        .map(name -> Messages.oneLine(name, 1000))
                        .collect(Collectors.joining(", "))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }

    /** Where a file has changed, that is the cause of whatever else went wrong. */
    private static <T extends @Nullable Object> T unchanged(DiskFile file, Supplier<T> work) {
        try {
            return work.get();
        } catch (EtlException e) {
            file.checkUnchanged();
            throw e;
        }
    }

    /** Rows that fail if their file is not as it was found, before they are read and after. */
    private record UnchangedRows(Rows rows, DiskFile file) implements Rows {
        @Override
        public Schema schema() {
            return rows.schema();
        }

        @Override
        public boolean hasHeader() {
            return rows.hasHeader();
        }

        @Override
        public BatchStream read(Demand demand) {
            file.checkUnchanged();
            BatchStream batches = rows.read(demand);
            return () -> {
                Optional<Batch> batch = unchanged(file, () -> Optional.ofNullable(batches.next()));
                if (batch.isEmpty()) {
                    file.checkUnchanged();
                }
                return batch.orElse(null);
            };
        }
    }
}
