package dev.millrace.jdbc.internal.load.mode;

import static dev.millrace.EtlException.Kind.BAD_INPUT;
import static dev.millrace.internal.text.Errors.badInput;
import static dev.millrace.internal.text.Errors.mistake;

import dev.millrace.internal.text.Messages;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.dialect.KeyedStatements;
import dev.millrace.jdbc.internal.dialect.RefusedRow;
import dev.millrace.jdbc.internal.dialect.RowWriter;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.TableStatements;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.dialect.Values;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import dev.millrace.jdbc.internal.load.Load;
import dev.millrace.jdbc.internal.load.LoadPlan;
import dev.millrace.jdbc.internal.load.LoadSpec;
import dev.millrace.jdbc.internal.load.Route;
import dev.millrace.jdbc.internal.load.StagingTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;

/** One replace. It deletes the old rows or, if others reference them, merges by key. It never lets a delete cascade. */
final class Replacement {

    private static final String NO_KEY = "The input lacks the columns of its key, so the rows cannot be matched.";
    private static final String MOVED_VALUE =
            " If the input has that value only once, it has moved to another row, which a"
                    + " table that others reference does not allow: clear it first with execute(...) in the same transaction(...).";

    private final Load load;
    private final Session session;
    private final LoadPlan plan;
    private final Slice slice;
    private final TableStatements sql;
    private final StagePublisher publisher;
    private final List<ForeignKey> references;

    /** The references from rows that stay: those of other tables, and of this one's rows outside the slice. */
    private final List<ForeignKey> fromOutside;

    private LongConsumer guard = rows -> {};

    Replacement(Load load, Slice slice) {
        this.load = load;
        this.session = load.session();
        this.plan = load.plan();
        this.slice = slice;
        this.sql = load.statements();
        this.references = plan.isNew() ? List.of() : plan.references(session);
        this.fromOutside = Lists.filter(references, key -> !key.isSelfReference() || !slice.isWhole());
        this.publisher = new StagePublisher(load);
    }

    Route start() {
        if (plan.columns().isEmpty()) {
            clear();
            return Route.direct(load, batch -> {}, this::checkResult);
        }
        List<String> key = fromOutside.isEmpty() ? List.of() : mergeKey();
        boolean staged = !key.isEmpty() || !slice.isWhole() || publisher.needsStage();
        Optional<StagingTable> staging = staged ? load.tryStage(plan.columns(), key) : Optional.empty();
        if (staging.isPresent()) {
            return Route.staged(session, staging.get(), (stage, rows) -> publish(stage, rows, key));
        }
        String noStage = "Matching the rows needs " + session.traits().stageNeeds() + ".";
        lockUnreferencedRows(key.isEmpty() ? NO_KEY : noStage);
        boolean readersMayWait = !plan.spec().has(LoadSpec.Option.ONLINE) || plan.isNew();
        Optional<RowWriter> truncated =
                slice.isWhole() && readersMayWait && fromOutside.isEmpty() ? load.truncate() : Optional.empty();
        if (truncated.isEmpty()) {
            delete();
        }
        return Route.direct(load, truncated.orElseGet(load::writer), this::checkResult);
    }

    /** Only deletes the old rows. */
    void clear() {
        lockUnreferencedRows("Empty the other table first.");
        delete();
    }

    /** Replaces the rows by those of a filled stage, merging on {@code key} unless that is empty. */
    private long publish(Stage stage, long rows, List<String> key) {
        refuseRowOutside(stage);
        if (key.isEmpty()) {
            lockUnreferencedRows(NO_KEY);
            delete();
        }
        long skipped = key.isEmpty() ? publisher.insert(stage, rows) : merge(stage, rows, key);
        checkResult(rows - skipped);
        return skipped;
    }

    /** Prefers a key that is referenced, so that no reference changes its meaning. */
    private List<String> mergeKey() {
        List<List<String>> keys = Lists.concat(
                Lists.map(references, ForeignKey::parentColumns), plan.table().keys());
        return keys.stream().filter(plan.columnNames()::containsAll).findFirst().orElse(List.of());
    }

    private void lock() {
        session.lock(plan.id());
        session.catalog().prepareDelete(plan.id(), slice, plan.name() + " cannot be replaced");
        guard = session.dialect().guardReplace(session, plan.id(), slice);
        if (slice.isWhole()) {
            load.transaction().discardDeferred(plan.id());
        } else {
            load.transaction().finishDeferred(List.of(plan.id()));
        }
    }

    /** Takes the lock, and makes sure that deleting the old rows can do no harm to others. */
    private void lockUnreferencedRows(String whyNotMerged) {
        lock();
        session.markWritten();
        if (!fromOutside.isEmpty()) {
            StaleRows.awaitChildren(session, plan.id(), slice);
        }
        for (ForeignKey reference : fromOutside) {
            if (session.number(sql.countReferenced(reference, slice), slice.values()) > 0) {
                throw mistake(plan.name() + " cannot be replaced, because rows of "
                        + reference.child().name() + " reference it. " + whyNotMerged);
            }
        }
    }

    private void delete() {
        if (slice.isWhole() && session.traits().references() == Traits.References.EACH_ROW) {
            // Otherwise a row could not go before those of the same table that reference it.
            for (ForeignKey key : Lists.filter(references, ForeignKey::isSelfReference)) {
                plan.table().firstNullable(key.childColumns()).ifPresent(column -> session.update(sql.clear(column)));
            }
        }
        session.update(sql.delete(slice), slice.values());
    }

    private long merge(Stage stage, long rows, List<String> key) {
        lock();
        KeyedStatements keyed = session.statements(plan.id(), key);
        session.first(keyed.repeatedKeys(stage, stage) + " order by " + (key.size() + 1), row -> {
            String repeated = "The key " + Values.quoteFirst(row, key.size()) + " comes more than once, but ";
            String unique = plan.name() + " is unique in " + Messages.quoteAll(key) + ".";
            throw new RefusedRow(row.getLong(key.size() + 1), repeated + unique);
        });
        Slice outside = new Slice(slice.outside(), slice.arguments());
        if (!slice.isWhole() && session.count(plan.id(), keyed.staged(stage).and(outside)) > 0) {
            throw badInput("A new row has the key of a row of " + plan.name() + " that lies outside "
                    + Messages.quote(slice.condition()) + ", which replaceWhere(...) must leave alone.");
        }
        StaleRows.remove(
                load, references, key, keyed.missingFrom(List.of(stage)).and(slice));
        try {
            return publisher.merge(stage, rows, key, assignedColumns(key)).skipped();
        } catch (SqlFailure e) {
            boolean duplicate = session.reasonOf(e) == SqlFailure.Reason.DUPLICATE;
            throw duplicate ? e.of(BAD_INPUT, plan.spec().what(), MOVED_VALUE) : e;
        }
    }

    /** A row that stays must end up as if it were new, except in what identifies it. */
    private List<TableColumn> assignedColumns(List<String> key) {
        Set<String> notReset =
                new HashSet<>(Lists.concat(plan.columnNames(), plan.table().primaryKey()));
        references.forEach(reference -> notReset.addAll(reference.parentColumns()));
        return Lists.concat(
                Lists.filter(
                        plan.columns(),
                        each -> !key.contains(each.name()) || each.type().loose()),
                Lists.filter(plan.table().columns(), each -> !notReset.contains(each.name()) && !each.isGenerated()));
    }

    /** Names the row. This cannot judge a condition on a column that the input lacks; {@link #checkResult} can. */
    private void refuseRowOutside(Stage stage) {
        List<Long> outside = new ArrayList<>();
        if (!slice.isWhole()) {
            String query = sql.stagedOutside(stage, slice);
            session.attempt(() -> session.first(query, row -> outside.add(row.getLong(1)), slice.values()));
        }
        if (!outside.isEmpty()) {
            throw new RefusedRow(outside.get(0), "The row lies " + outsideTheSlice());
        }
    }

    /** Makes sure that the slice holds the new rows, and none of another replace. */
    private void checkResult(long rows) {
        long inside = slice.isWhole() || rows == 0 ? rows : session.count(plan.id(), slice);
        if (inside < rows) {
            throw badInput((rows - inside) + " of the " + rows + " new rows would lie " + outsideTheSlice());
        }
        guard.accept(rows);
    }

    private String outsideTheSlice() {
        return "outside " + Messages.quote(slice.condition()) + ", the part of " + plan.name()
                + " that is being replaced, so a rerun would not replace it. Filter the input, or widen the condition.";
    }
}
