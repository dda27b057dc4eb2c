package dev.millrace.jdbc.internal.load.mode;

import static java.util.function.Predicate.not;

import dev.millrace.internal.text.Messages;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.dialect.RefusedRow;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.load.Load;
import dev.millrace.jdbc.internal.load.LoadPlan;
import dev.millrace.jdbc.internal.load.Route;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Checks the keys of a filled stage, and inserts or merges its rows, which may reference each other in any order. */
final class StagePublisher {
    /** How many rows a merge inserted, and how many a trigger kept it from inserting or updating. */
    record Counts(long inserted, long skipped) {}

    private final Session session;
    private final LoadPlan plan;

    private final List<String> rowKey;
    /** The columns by which rows reference others of the table, and that can be null until those are there. */
    private final Set<String> selfReferences = new HashSet<>();

    StagePublisher(Load load) {
        this.session = load.session();
        this.plan = load.plan();
        this.rowKey = plan.rowKey();
        List<String> nullWhenLeftOut = TableColumn.names(Lists.filter(
                plan.columns(),
                column -> column.nullable() && !column.fillsItself() && !rowKey.contains(column.name())));
        if (!plan.isNew() && !rowKey.isEmpty() && !nullWhenLeftOut.isEmpty()) {
            for (ForeignKey reference : session.catalog().selfReferences(plan.id())) {
                selfReferences.addAll(Lists.filter(reference.childColumns(), not(reference.parentColumns()::contains)));
            }
            selfReferences.retainAll(nullWhenLeftOut);
        }
    }

    /** Tells whether a row might reach the table before the one that it references, unless the rows are staged. */
    boolean needsStage() {
        // A lookup, or a caller who shares the connection, splits one bulk load into several.
        boolean checkedAtTheEnd = session.traits().references() == Traits.References.EACH_LOAD
                && plan.lookups().isEmpty()
                && !session.isJoined();
        return !selfReferences.isEmpty() && !checkedAtTheEnd;
    }

    /** Inserts all of the staged {@code rows}, and returns how many a trigger skipped. */
    long insert(Stage stage, long rows) {
        long inserted = publish(stage, part -> Route.insert(session, plan.id(), part, List.of()));
        return session.catalog().showsSkippedRows(plan.id()) ? rows - inserted : 0;
    }

    /**
     * Updates some columns of the rows whose keys are staged, and inserts the other staged rows in their order. No key is
     * staged twice, and the table is locked. A column that is not staged gets its default.
     */
    Counts merge(Stage stage, long rows, List<String> keys, List<TableColumn> columns) {
        List<TableColumn> assigned = new ArrayList<>();
        for (TableColumn column : columns) {
            if (column.generation() == TableColumn.Generation.FIXED_IDENTITY) {
                session.first(session.statements(plan.id(), keys).differences(stage, column), row -> {
                    throw changedIdentity(plan, column, row.getLong(1));
                });
            } else {
                assigned.add(column);
            }
        }
        boolean showsSkips = session.catalog().showsSkippedRows(plan.id());
        return publish(stage, part -> {
            List<TableColumn> now =
                    Lists.filter(assigned, column -> part.equals(stage) || !selfReferences.contains(column.name()));
            // Two statements, since "insert or update" wants every required column even for a row that it only updates.
            long updated = !now.isEmpty() ? update(part, keys, now) : showsSkips ? rows - countNew(part, keys) : 0;
            // MariaDB refuses an insert that lacks a required column even if it has no rows.
            boolean onlyUpdates = updated == rows || (!plan.lacking().isEmpty() && countNew(part, keys) == 0);
            long inserted = onlyUpdates ? 0 : Route.insert(session, plan.id(), part, keys);
            return new Counts(inserted, showsSkips ? Math.max(0, rows - updated - inserted) : 0);
        });
    }

    static RefusedRow collision(LoadPlan plan, TableColumn column, long row, String given, String other) {
        return new RefusedRow(
                row,
                plan.name() + "." + column.name() + " takes the key " + Messages.quote(given)
                        + " as the same as " + Messages.quote(other)
                        + ", so one would overwrite the other. Spell them alike, or give the column a binary collation.");
    }

    static RefusedRow changedIdentity(LoadPlan plan, TableColumn column, long row) {
        return new RefusedRow(
                row,
                "The row would change " + plan.name() + "." + column.name()
                        + ", but the database cannot update that identity column. Drop it from the input.");
    }

    /** If the database refuses a row whose parent is still to come, the rows go in without those references, which are then set. */
    private <T> T publish(Stage stage, Function<Stage, T> write) {
        if (selfReferences.isEmpty()) {
            return write.apply(stage);
        }
        // The rows are tried as they are first, since a check or a trigger may mind a reference that is null for a
        // moment.
        List<T> result = new ArrayList<>();
        if (session.attemptRows(() -> result.add(write.apply(stage))).isPresent()) {
            Predicate<TableColumn> references = column -> selfReferences.contains(column.name());
            result.add(write.apply(stage.only(references.negate())));
            update(stage, rowKey, stage.only(references).columns());
        }
        return result.get(0);
    }

    private long countNew(Stage stage, List<String> keys) {
        return session.number(session.statements(plan.id(), keys).countNew(stage));
    }

    private long update(Stage stage, List<String> keys, List<TableColumn> columns) {
        session.markWritten();
        return session.update(session.statements().updateFromStage(plan.id(), stage, keys, columns));
    }
}
