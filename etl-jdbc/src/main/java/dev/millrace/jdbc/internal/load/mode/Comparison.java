package dev.millrace.jdbc.internal.load.mode;

import dev.millrace.internal.text.Errors;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.KeyedStatements;
import dev.millrace.jdbc.internal.dialect.RowWriter;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import dev.millrace.jdbc.internal.load.Load;
import dev.millrace.jdbc.internal.load.LoadPlan;
import dev.millrace.jdbc.internal.load.Route;
import dev.millrace.jdbc.internal.load.StagingTable;
import dev.millrace.spi.RunContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stages the input of a keyed mode, and finds by sets what differs from the table. A dry run only counts that. */
final class Comparison {
    /**
     * Some rows, or some keys, in a stage.
     *
     * @param count how many there are; no key comes twice
     */
    record Found(StagingTable table, long count) {
        Stage stage() {
            return table.stage();
        }
    }

    /** What a mode makes of the differences. */
    interface Publisher {
        /** Refuses differences that cannot be published, also in a dry run. It is given the changed and the missing keys. */
        default void check(List<Found> touched) {}

        /** Takes the keys that the input lacks out of the table, and returns how many rows that concerned. */
        long remove(Found keys);

        /** Writes the rows that are new or differ. */
        StagePublisher.Counts write(Found changes);
    }

    private final Load load;
    private final Session session;
    private final LoadPlan plan;
    private final KeyedStatements sql;
    private final boolean deletesMissing;

    /** The columns to which a dry run's table does not give the values that the load would find. */
    private final List<String> notStored;

    Comparison(Load load, KeyedStatements sql) {
        this.load = load;
        this.session = load.session();
        this.plan = load.plan();
        this.sql = sql;
        this.deletesMissing = plan.spec().deletesMissing();
        this.notStored = load.isDryRun() ? TableColumn.names(plan.isNew() ? plan.columns() : plan.added()) : List.of();
    }

    /** Returns the way through a stage, unless there can be none. The mode is asked for its publisher after the last row. */
    Optional<Route> route(Supplier<Publisher> publisher) {
        StagingTable all = tryStage(deletesMissing ? plan.keys() : List.of());
        // Now, since after the first write an H2 file needs a second connection for a stage.
        StagingTable changes = all == null ? null : tryStage(plan.keys());
        if (all == null || changes == null) {
            return Optional.empty();
        }
        SeenKeys keys = new SeenKeys(load.context(), plan);
        Route staged = Route.staged(
                session, all, (stage, rows) -> publish(new Found(all, rows), keys.finish(rows), changes, publisher));
        RowWriter writer = staged.writer().writingBy(batch -> {
            staged.writer().write(batch);
            keys.add(batch);
        });
        return Optional.of(new Route(true, writer, staged.copier(), staged.publisher()));
    }

    /** Returns the route of a load that cannot do without a stage. A dry run then gives no counts. */
    Route refuse(String call) {
        String need = call + " needs " + session.traits().stageNeeds();
        if (!load.isDryRun()) {
            throw Errors.mistake(plan.spec().what() + " is refused: " + need + ".");
        }
        load.context().note("The dry run could not count the changes: " + need + ".");
        return Route.nowhere(load);
    }

    static void report(RunContext context, long inserted, long updated, long unchanged) {
        context.count("inserted", inserted);
        context.count("updated", updated);
        context.count("unchanged", unchanged);
    }

    private @Nullable StagingTable tryStage(List<String> indexed) {
        try {
            return load.tryStage(plan.columns(), indexed).orElse(null);
        } catch (SqlFailure e) {
            // A dry run may be made on a server that only reads.
            if (load.isDryRun() && session.reasonOf(e) == SqlFailure.Reason.OTHER) {
                return null;
            }
            throw e;
        }
    }

    private long publish(Found all, boolean keysAreDistinct, StagingTable spare, Supplier<Publisher> mode) {
        if (!load.isDryRun()) {
            session.lock(plan.id());
        }
        boolean exists = plan.keys().stream().noneMatch(notStored::contains);
        boolean hasRows = exists && session.exists(sql.currentRows());
        Found differing = hasRows ? changesAmong(all.stage(), spare) : all;
        Found changes = keysAreDistinct ? differing : lastOfEachKey(all.stage(), differing);
        Optional<Found> missing =
                deletesMissing && hasRows ? new MissingKeys(load, sql).find(all.stage()) : Optional.empty();
        Publisher publisher = mode.get();
        if (exists) {
            Stream<Found> touched = Stream.concat(Stream.of(changes), missing.stream());
            publisher.check(
                    touched.filter(found -> hasRows && found.count() > 0).toList());
        }
        if (deletesMissing) {
            load.context()
                    .count(
                            "deleted",
                            missing.map(keys -> load.isDryRun() ? keys.count() : publisher.remove(keys))
                                    .orElse(0L));
            missing.ifPresent(keys -> keys.table().drop());
        }
        StagePublisher.Counts counts = write(publisher, changes, hasRows);
        spare.drop();
        long updated = changes.count() - counts.inserted() - counts.skipped();
        report(load.context(), counts.inserted(), updated, all.count() - changes.count());
        return counts.skipped();
    }

    private Found changesAmong(Stage all, StagingTable into) {
        refuseCollisions(all, plan.id());
        long count = session.update(sql.copyChanges(all, notStored, into.stage()));
        into.analyze();
        return new Found(into, count);
    }

    /** Drops the changes that a later row of the input overrules. Only their keys are grouped, which are usually few. */
    private Found lastOfEachKey(Stage all, Found changes) {
        if (changes.count() == 0 || !session.exists(sql.repeatedKeys(all, changes.stage()))) {
            return changes;
        }
        StagingTable last = load.keyStage(plan.keys());
        session.update(sql.copyRepeatedKeys(all, changes.stage(), last.stage()));
        last.analyze();
        refuseCollisions(changes.stage(), last.stage().id());
        long overruled = session.update(sql.deleteEarlierRows(changes.stage(), last.stage()));
        last.drop();
        return new Found(changes.table(), changes.count() - overruled);
    }

    /** Refuses a staged key that the database takes as the same as one of another table, where it is spelt differently. */
    private void refuseCollisions(Stage stage, TableId other) {
        for (TableColumn key : Lists.filter(
                plan.table().columns(plan.keys()), each -> each.type().loose())) {
            session.first(session.statements(other, plan.keys()).differences(stage, key), row -> {
                throw StagePublisher.collision(plan, key, row.getLong(1), row.getString(2), row.getString(3));
            });
        }
    }

    private StagePublisher.Counts write(Publisher publisher, Found changes, boolean hasRows) {
        if (changes.count() == 0) {
            return new StagePublisher.Counts(0, 0);
        } else if (load.isDryRun()) {
            return new StagePublisher.Counts(
                    hasRows ? session.number(sql.countNew(changes.stage())) : changes.count(), 0);
        }
        return hasRows
                ? session.dialect().inKeyOrder(session, () -> publisher.write(changes))
                : publisher.write(changes);
    }
}
