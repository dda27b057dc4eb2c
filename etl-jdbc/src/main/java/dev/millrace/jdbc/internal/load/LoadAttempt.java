package dev.millrace.jdbc.internal.load;

import dev.millrace.EtlException;
import dev.millrace.internal.table.Batches;
import dev.millrace.internal.text.Errors;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Checkpoint;
import dev.millrace.jdbc.internal.dialect.RefusedRow;
import dev.millrace.jdbc.internal.dialect.RowWriter;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import dev.millrace.jdbc.internal.load.lookup.LookupPlan;
import dev.millrace.jdbc.internal.state.TableState;
import dev.millrace.spi.Batch;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.RunContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attempt to bring rows into their table: it fits them, and sends them along the mode's route, part by part. */
final class LoadAttempt {
    /** What becomes of the rows. */
    enum Effect {
        LOAD,
        /** They are loaded, to be rolled back. No sequence is moved on their account. */
        TRIAL,
        /** No table is written to. A keyed mode counts what would change. */
        COUNT,
        /** They are only fitted. */
        FIT
    }

    private final Load load;
    private final Session session;
    private final LoadPlan plan;
    private final LoadSpec spec;
    private final Effect effect;
    private final RowFitter fitter;
    private final List<ChildTable> children = new ArrayList<>();
    private boolean lookupsLocked;

    /** Is shown the rows where a keyed mode tracks files. */
    private final Consumer<Batch> fileKeys;

    /** Set at the first row, so that readers do not wait while an earlier step sorts or groups. */
    private @Nullable Route route;

    /** The columns that the {@link #route} leaves out. */
    private BitSet absent = new BitSet();

    private long rows;
    private long published;
    private boolean hasPublished;
    private long skipped;
    private long skippedByCopy;

    LoadAttempt(Load whole, Effect effect) {
        this.plan = effect == Effect.TRIAL ? whole.plan().with(LoadSpec.Option.ONLINE) : whole.plan();
        this.spec = plan.spec();
        this.effect = effect == Effect.COUNT && !(spec.mode() instanceof KeyedMode) ? Effect.FIT : effect;
        this.load = switch (effect) {
            case LOAD -> whole;
            case TRIAL -> whole.with(plan).with(RunContext.Purpose.LOAD);
            case COUNT, FIT -> whole.with(RunContext.Purpose.DRY_RUN);
        };
        this.session = load.session();
        this.fitter = new RowFitter(load, this::flush, this::lockLookups);
        while (children.size() < plan.children().size()) {
            children.add(new ChildTable(load, children.size()));
        }
        this.fileKeys = spec.tracksKeys() && load.context().state().orElse(null) instanceof TableState state
                ? state.startKeys(session, plan.keyPositions())
                : batch -> {};
    }

    /** Finds what does not fit in rows that are bad already. */
    void findFaults(Batch batch, BitSet without, RowFaults faults) {
        children.forEach(child -> child.findFaults(batch, faults));
        fitter.findFaults(batch, without, faults);
    }

    RowFitter fitter() {
        return fitter;
    }

    /** Returns the number of rows that were sent. */
    long rows() {
        return rows;
    }

    /** Returns how many of them a trigger has skipped. */
    long skipped() {
        return skipped;
    }

    /** Returns the place, among all rows that were sent, of one that the present route has refused. */
    long positionOf(RefusedRow refused) {
        return refused.row() < 0 ? refused.row() : published + refused.row();
    }

    /**
     * Fits some rows, rejects those that do not fit, and sends the others.
     *
     * @param taken is shown those as they were given, before any of them can be refused
     */
    void write(AbsentColumns.Part part, Consumer<Batch> taken) {
        open(part.absent());
        RowFaults faults = new RowFaults();
        children.forEach(child -> child.findFaults(part.rows(), faults));
        Batch fitted = fitter.fit(part.rows(), absent, faults);
        taken.accept(faults.isEmpty() ? part.rows() : Batches.filter(part.rows(), row -> !faults.has(row)));
        send(fitted);
    }

    /** Takes the {@code count} rows of a table that other processes have filled. */
    void copyFrom(Stage filled, long count) {
        rows = count;

        // Only the writer can fill a truncated table so that older snapshots see rows in it.
        long stored = start(plan.with(LoadSpec.Option.ONLINE)).copier().applyAsLong(filled);
        skippedByCopy = load.showsSkippedRows() ? count - stored : 0;
    }

    /** Publishes what is left. With no rows at all, a mode may still have some to delete. */
    void finish() {
        if (rows == 0 && !load.context().rejectedRows().isEmpty()) {
            checkNotEmptied(spec, rows, "Every row was rejected, which leaves no rows for " + spec.table());
        }
        checkHasRows(spec, rows);
        boolean deletes = spec.replacesRows() || spec.deletesMissing() || spec.oldRows() == LoadMode.OldRows.BY_FILE;
        if (effect != Effect.FIT && (rows > 0 || deletes)) {
            publish(start(plan));
        }
    }

    /** Loads some fitted rows as a part of their own or, if the database refuses one, none of them. */
    Optional<EtlException> tryPart(Batch fitted, BitSet without, Runnable deferredCheck) {
        Checkpoint before = new Checkpoint(session);
        boolean later = hasPublished;
        rows = 0;
        published = 0;
        try {
            open(without);
            send(fitted);
            publish(start(plan));
            deferredCheck.run();
        } catch (EtlException e) {
            closeRoute();
            if (Refusal.of(e, session).isEmpty() || !before.rollback()) {
                throw e;
            }
            hasPublished = later;
            return Optional.of(e);
        }
        before.release();
        return Optional.empty();
    }

    /** Leaves the connection free for a rollback. */
    void close() {
        closeRoute();
        fitter.close();
    }

    static void checkHasRows(LoadSpec spec, long rows) {
        String mirror =
                "There are no rows, so deleteMissing() would take all those of " + spec.table() + " for deleted";
        String replace = "There are no rows to put in place of those of " + spec.table();
        checkNotEmptied(spec, rows, spec.deletesMissing() ? mirror : replace);
    }

    static void checkNotEmptied(LoadSpec spec, long rows, String why) {
        if (rows == 0 && (spec.replacesRows() || spec.deletesMissing()) && !spec.has(LoadSpec.Option.ALLOW_EMPTY)) {
            throw Errors.badInput(why + ". If it is meant to be emptied, add allowEmpty() to the table.");
        }
    }

    private void open(BitSet without) {
        if (route != null && !without.equals(absent)) {
            publish(route);
        }
        absent = without;
        if (effect != Effect.FIT) {
            start(plan);
        }
    }

    private void send(Batch fitted) {
        rows += fitted.size();
        fileKeys.accept(fitted);
        if (route != null && fitted.size() > 0) {
            route.writer().write(AbsentColumns.without(fitted, absent));
        } else {
            children.forEach(child ->
                    child.count(ChildRoute.columnsFrom(fitted, plan.columns().size())));
        }
    }

    /** Makes the table ready for rows, unless it is. A replace may lock and empty it here. */
    private Route start(LoadPlan whole) {
        if (route == null) {
            if (!spec.replacesRows() && effect != Effect.COUNT) {
                // Rows that an earlier replace has yet to delete must not take this load's rows with them.
                load.transaction().finishDeferred(List.of(plan.id()));
            }
            Load part = load.with(whole.part(absent, hasPublished));
            route = children.isEmpty() ? spec.mode().start(part) : new ChildRoute(part, children).start();
        }
        return route;
    }

    /** Publishes the rows that have taken a route. */
    private void publish(Route taken) {
        RowWriter writer = taken.writer();
        writer.flush();
        writer.close();
        long lost = skippedByCopy + (writer.skipped() > 0 && load.showsSkippedRows() ? writer.skipped() : 0);
        skipped += lost + taken.publisher().applyAsLong(rows - published - lost);
        published = rows;
        hasPublished = true;
        route = null;
        if (effect == Effect.LOAD) {
            plan.columns().stream().filter(TableColumn::isIdentity).forEach(this::advanceIdentity);
        }
    }

    private void closeRoute() {
        if (route != null) {
            route.writer().close();
            route = null;
        }
    }

    private void advanceIdentity(TableColumn column) {
        AtomicBoolean moved = new AtomicBoolean();
        Optional<SqlFailure> failure =
                session.attempt(() -> moved.set(session.dialect().advanceIdentity(session, plan.id(), column)));
        if (!moved.get()) {
            load.context()
                    .note("The sequence of " + spec.table() + "." + column.name()
                            + " could not be moved past the loaded values, so its next one may be taken: "
                            + failure.map(SqlFailure::getMessage).orElse("Millrace has no dialect for this database."));
        }
    }

    /** Locks all the lookup tables that can get new values, when the first of them is about to. */
    private void lockLookups() {
        if (lookupsLocked) {
            return;
        }
        lookupsLocked = true;
        List<LookupPlan> growing =
                Lists.filter(plan.lookups(), each -> !each.spec().existingOnly());
        Set<TableId> lookups =
                new TreeSet<>(Lists.map(growing, each -> each.table().id()));
        if (spec.oldRows() != LoadMode.OldRows.KEPT && (route == null || route.isStaged())) {
            // A transaction of several loads may hold one of them and want this target next, so it is waited for first.
            lookups.forEach(table -> session.dialect().lock(session, table, () -> false));
            session.lock(plan.id());
        }
        lookups.forEach(session::lock);
    }

    private void flush() {
        if (route != null) {
            route.writer().flush();
        }
    }
}
