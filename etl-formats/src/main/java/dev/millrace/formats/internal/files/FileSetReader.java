package dev.millrace.formats.internal.files;

import dev.millrace.Schema;
import dev.millrace.formats.internal.input.HeapShare;
import dev.millrace.formats.internal.input.Passwords;
import dev.millrace.formats.internal.read.Feeds;
import dev.millrace.formats.internal.read.Format;
import dev.millrace.formats.internal.read.InputRows;
import dev.millrace.internal.plan.RunServices;
import dev.millrace.internal.plan.Union;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Names;
import dev.millrace.internal.text.StateText;
import dev.millrace.spi.LoadState;
import dev.millrace.spi.LoadedFiles;
import dev.millrace.spi.Reservation;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Opens the inputs of a source, each as its own table, and unites them. */
public final class FileSetReader {

    /** Opens the sources of a run. An engine that reads files elsewhere {@linkplain RunContext#shared shares} its own. */
    @FunctionalInterface
    public interface Opener {
        Rows open(FileSet files, List<Format> known, RunContext context);
    }

    private final FileSet files;
    private final RunContext context;
    private final InputFinder finder;

    /** Takes the formats that an extension may name, for a source that names none itself. */
    public FileSetReader(FileSet files, List<Format> known, RunContext context) {
        this.files = files;
        this.context = context;
        this.finder = new InputFinder(files, known, context);
    }

    public static Rows open(FileSet files, List<Format> known, RunContext context) {
        if (files.location() instanceof Location.Glob glob) {
            Passwords.refuse(glob.pattern());
        } else if (files.location() instanceof Location.OnDisk disk && !Remote.holds(disk.path())) {
            Passwords.refuse(disk.path().toString());
        }
        Opener here = (set, formats, run) -> new FileSetReader(set, formats, run).openHere();
        return RunServices.of(context).shared(Opener.class, () -> here).open(files, known, context);
    }

    public InputFinder finder() {
        return finder;
    }

    public boolean allowsMissingColumns() {
        return files.allowMissingColumns() || RunServices.of(context).allowsMissingColumns();
    }

    /** Notes the files that the finder has passed over. */
    public void notePassedOver() {
        finder.leftOut.note(context);
        finder.choice.loadedBefore.note(context, "loaded before");
        finder.choice.unsettled.note(context, "written too lately for settled(...)");
    }

    private Rows openHere() {
        finder.search(files.location());
        notePassedOver();
        return open(finder.found);
    }

    Rows open(List<InputFinder.Found> all) {
        // Steps that hold rows spill sooner, to leave room for the files.
        Reservation remembered = context.reserve();
        remembered.tryResize(Math.min(remembered.limit(), (long) HeapShare.FILE_BYTES * all.size()));
        Feeds feeds = finder.choice.feeds();
        InputRows inputs = new InputRows(files.options(), allowsMissingColumns(), context, feeds);
        List<Rows> opened = all.stream()
                .map(found -> found.container().guarded(() -> inputs.open(found.input(), found.format())))
                .toList();
        feeds.remember();
        // A file's columns are asked for only now, since later files may settle its dates and numbers.
        return unite(IntStream.range(0, all.size())
                .mapToObj(index -> new Union.Part(
                        all.get(index).input().name(),
                        all.get(index).container().guard(opened.get(index))))
                .toList());
    }

    /** Makes one table of all the inputs that were found. */
    public Rows unite(List<Union.Part> opened) {
        List<Union.Part> parts = new ArrayList<>();
        FileNameList empty = new FileNameList();
        for (Union.Part part : opened) {
            if (part.rows().schema().size() > 0) {
                parts.add(part);
            } else {
                empty.add(part.name());
            }
        }
        empty.note(context, "with no columns");
        if (parts.isEmpty()) {
            return nothing(opened.isEmpty());
        }
        Rows united = Union.of(parts, allowsMissingColumns(), context);
        // A declared column that no file has is misspelt.
        files.options().typing().types().forEach(type -> united.schema().indexOf(type.name()));
        if (united.hasHeader()) {
            context.state()
                    .ifPresent(state -> state.files()
                            .ifPresent(loaded -> rememberColumns(united.schema().names(), state, loaded)));
        }
        return united;
    }

    /** A renamed column is refused among the files of one run. From run to run, it would be added to the table as a new one. */
    private void rememberColumns(List<String> names, LoadState state, LoadedFiles loaded) {
        String key = "columns "
                + StateText.digest(files.location() + " " + files.matching() + " "
                        + files.options().table().name());
        List<String> earlier = StateText.rows(state.get(key).orElse("")).stream()
                .flatMap(List::stream)
                .toList();
        List<String> lost = lacking(names, earlier);
        List<String> gained = lacking(earlier, names);
        if (!lost.isEmpty() && !gained.isEmpty() && !allowsMissingColumns()) {
            loaded.refuseNewColumns(
                    Union.renamed("The last run's input", lost, "a new file in " + files.location(), gained));
        }
        state.put(key, StateText.of(List.of(names)));
    }

    private static List<String> lacking(List<String> present, List<String> sought) {
        Names names = new Names(present);
        return sought.stream().filter(name -> names.findFirst(name) < 0).toList();
    }

    private Rows nothing(boolean noFiles) {
        if (files.allowEmpty() || !finder.choice.loadedBefore.isEmpty() || !finder.choice.unsettled.isEmpty()) {
            Schema declared = files.options().typing().schema();
            return Rows.of(declared == null ? Schema.of() : declared, demand -> () -> null);
        }
        String finding = noFiles
                ? " has no files to read (" + Objects.toString(files.matching(), finder.knownExtensions()) + ")"
                        + finder.leftOut.instead()
                : " is empty: it has no columns";
        throw Errors.badInput(
                files.location() + finding + ". Say allowEmpty() on the source if that is to be expected.");
    }
}
