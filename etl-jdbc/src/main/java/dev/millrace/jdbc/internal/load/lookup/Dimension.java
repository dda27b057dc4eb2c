package dev.millrace.jdbc.internal.load.lookup;

import dev.millrace.internal.text.Errors;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import dev.millrace.spi.Reservation;
import dev.millrace.spi.RunContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives the values of one lookup table their ids. It asks the database about sets of values, and caches the answers. It
 * also reads the table page by page, some rows for each value that it has asked about, so that a small table is soon
 * whole in memory and a large one is not read for the sake of a few values.
 */
public final class Dimension implements Ids {
    private static final int MOST_NOTES = 20;
    private static final int MOST_ATTEMPTS = 5;

    private static final int ROWS_READ_A_VALUE = 128;
    /** A lookup may cache this much whatever the budget says, since it would otherwise ask again for every batch. */
    private static final long ALWAYS_ALLOWED_BYTES = 1 << 20;

    private final RunContext context;
    private final DimensionTable table;
    private final boolean dryRun;
    private final Reservation memory;
    private final Set<String> notes = new HashSet<>();
    /** The rows that have been read or added, under their own values. */
    private KnownValues rows = new KnownValues();
    /** All the rows of each value that the database has been asked about. */
    private KnownValues answers = new KnownValues();

    private Scan scan = Scan.UNDER_WAY;
    private @Nullable Object lastIdRead;
    private long rowsRead;
    private long valuesAsked;
    private boolean locked;
    private long lastId;

    private enum Scan {
        UNDER_WAY,
        COMPLETE,
        TOO_LARGE
    }

    public Dimension(RunContext context, DimensionTable table) {
        this.context = context;
        this.table = table;
        this.dryRun = context.purpose() == RunContext.Purpose.DRY_RUN;
        this.memory = context.reserve();
    }

    @Override
    public void find(Collection<Match> values) {
        if (!fits()) {
            forget(Scan.TOO_LARGE);
        }
        search(values);
    }

    @Override
    public void add(Collection<Match> values) {
        Runnable insert = () -> {
            long added = 0;
            for (List<Match> some : table.inParts(List.copyOf(values))) {
                added += insertUnknown(some);
            }
            context.count("added to " + table.name(), added);
        };
        if (dryRun) {
            lastId = lastId == 0 && isInDatabase() ? table.lastId() : lastId;
            insert.run();
            return;
        }
        for (int attempt = 1; ; attempt++) {
            if (!locked || attempt > 1) {
                // Other loads may have added values while this one did not hold the lock.
                table.lock();
                locked = true;
                forget(scan == Scan.TOO_LARGE ? scan : Scan.UNDER_WAY);
            }
            // A lookup with another scope may have added rows to the same table.
            lastId = table.lastId();
            // A writer that does not heed our lock may take an id or a value first.
            Optional<SqlFailure> failure = table.attempt(insert);
            if (failure.isEmpty()) {
                return;
            } else if (attempt == MOST_ATTEMPTS || !failure.get().state().startsWith("23")) {
                throw table.refusal(failure.get());
            }
        }
    }

    @Override
    public void close() {
        forget(Scan.UNDER_WAY);
    }

    /** Gives some values their rows, and returns those that have none. */
    private List<Match> search(Collection<Match> values) {
        if (isInDatabase()) {
            boolean ignoreCase = values.stream().anyMatch(match -> match.ignoreCase);
            valuesAsked += values.stream().filter(this::isInDoubt).count();
            scanTo(ignoreCase || !table.comparesValuesExactly() ? Long.MAX_VALUE : ROWS_READ_A_VALUE * valuesAsked);
            if (ignoreCase && scan != Scan.COMPLETE) {
                throw Errors.mistake(
                        "A lookup with ignoreCase() holds its whole table in memory, and " + table.name()
                                + " is too large for that. Raise the heap or memoryBudget(...), or use lowerCase(...) instead.");
            }
            ask(values.stream().filter(this::isInDoubt));
        }
        return recall(values);
    }

    /** As {@link #search}, from what is in memory. */
    private List<Match> recall(Collection<Match> values) {
        for (Match match : values) {
            List<Entry> answered = answers.find(match.value, false);
            List<Entry> read = rows.find(match.value, match.ignoreCase);
            match.rows = read.size() > answered.size() ? read : answered;
        }
        return values.stream().filter(match -> match.rows.isEmpty()).toList();
    }

    /** Only the database knows which texts its collation takes as equal. */
    private boolean isInDoubt(Match match) {
        return (scan != Scan.COMPLETE || table.isLoose())
                && answers.find(match.value, false).isEmpty();
    }

    private void scanTo(long mostRows) {
        while (scan == Scan.UNDER_WAY && rowsRead <= mostRows) {
            List<Entry> page = table.pageAfter(lastIdRead);
            for (Entry entry : page) {
                rows.put(entry);
                lastIdRead = entry.id();
            }
            rowsRead += page.size();
            if (!fits()) {
                forget(Scan.TOO_LARGE);
            } else if (page.size() < DimensionTable.PAGE_ROWS) {
                scan = Scan.COMPLETE;
            }
        }
    }

    private void ask(Stream<Match> values) {
        table.find(values.map(match -> match.value).toList(), (value, entry) -> {
            if (scan != Scan.TOO_LARGE) {
                rows.put(entry);
            }
            answers.alias(value, entry);
            if (table.isLoose()) {
                compareSpellings(value, entry.value());
            }
        });
    }

    /** A collation may be meant to unite spellings. A binary one is not, and yet some ignore trailing spaces. */
    private void compareSpellings(Object value, Object stored) {
        String same = table.name() + " takes " + Ids.quote(value) + " and " + Ids.quote(stored) + " as the same value";
        if (!spelling(stored).equals(spelling(value))) {
            note(same + ", by its collation.");
        } else if (table.isMeantToBeExact() && !KnownValues.key(stored).equals(KnownValues.key(value))) {
            throw Errors.badInput(same + ", since it ignores trailing spaces. Use trim(...), or spell them alike.");
        }
    }

    /** Adds those of some values that the table lacks, gives all their rows, and counts the new ones. */
    private int insertUnknown(List<Match> values) {
        List<Match> unknown = search(values);
        List<Entry> fresh = newEntries(table.isLoose() && isInDatabase() ? table.firstOfEach(unknown) : unknown);
        if (dryRun || !table.generatesIds()) {
            fresh.forEach(rows::put);
        }
        if (!dryRun) {
            table.insert(fresh);
            // These are the values with generated ids, and those that the collation takes for another new one.
            ask(recall(unknown).stream());
        }
        List<Match> lost = recall(unknown);
        if (!dryRun && !lost.isEmpty()) {
            throw Errors.failed(Ids.quote(lost.get(0).value) + " was added to " + table.name()
                    + " but cannot be found there. Does a trigger change it?");
        }
        return fresh.size();
    }

    private List<Entry> newEntries(List<Match> unknown) {
        List<Entry> fresh = new ArrayList<>();
        KnownValues taken = new KnownValues();
        for (Match match : unknown) {
            Object value = match.value;
            if (taken.find(value, match.ignoreCase).isEmpty()) {
                for (KnownValues others : List.of(rows, taken)) {
                    others.find(value, true).stream()
                            .limit(1)
                            .forEach(similar -> note("The new value " + Ids.quote(value) + " of " + table.name()
                                    + " differs only in case from " + Ids.quote(similar.value())
                                    + ". If they are the same, keep one of the rows and use ignoreCase()."));
                }
                boolean ownId = !table.generatesIds() || (dryRun && table.hasWholeIds());
                Entry entry = new Entry(value, ownId ? table.idAfter(lastId++, value) : null);
                taken.put(entry);
                fresh.add(entry);
            }
        }
        return fresh;
    }

    /** A {@code char(n)} column pads its values. */
    private static List<String> spelling(Object value) {
        return Ids.parts(value).stream()
                .map(part -> Ids.quote(part instanceof String text ? text.stripTrailing() : part))
                .toList();
    }

    private boolean isInDatabase() {
        return !(dryRun && table.isNew());
    }

    private boolean fits() {
        long bytes = rows.bytes() + answers.bytes();
        return bytes <= ALWAYS_ALLOWED_BYTES || memory.tryResize(bytes);
    }

    private void forget(Scan next) {
        rows = new KnownValues();
        answers = new KnownValues();
        memory.close();
        scan = next;
        lastIdRead = null;
        rowsRead = 0;
    }

    private void note(String sentence) {
        if (notes.size() < MOST_NOTES && notes.add(sentence)) {
            context.note(sentence);
        }
    }
}
