package dev.millrace.jdbc.internal.load;

import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.session.SqlFailure;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jooq.Field;

/**
 * Publishes a stage into a table whose rows may reference each other, in whatever order they came. Where the database
 * refuses a row because its parent is still to come, the rows go in without those references, which are then set.
 */
final class SelfReferences {
    private final Dialect dialect;
    private final LoadPlan plan;
    private final TableId table;
    private final List<String> key;
    private final Set<String> canWait = new HashSet<>();

    SelfReferences(Dialect dialect, LoadPlan plan) {
        this.dialect = dialect;
        this.plan = plan;
        this.table = plan.table().id();
        this.key = plan.keys().isEmpty() ? wholeKey(plan) : plan.keys();
        List<String> nullWhenLeftOut = TableColumn.names(plan.columns().stream()
                .filter(column -> column.nullable() && !column.fillsItself() && !key.contains(column.name()))
                .toList());
        if (!plan.isNew() && !key.isEmpty() && !nullWhenLeftOut.isEmpty()) {
            for (ForeignKey reference : dialect.catalog().selfReferences(plan.table())) {
                reference.childColumns().stream()
                        .filter(column -> !reference.parentColumns().contains(column))
                        .filter(nullWhenLeftOut::contains)
                        .forEach(canWait::add);
            }
        }
    }

    /** Tells whether the rows have to be staged. A lookup interrupts the statement that writes them. */
    boolean needStage() {
        return !canWait.isEmpty()
                && !(dialect.checksReferencesAfterLastRow() && plan.lookups().isEmpty());
    }

    void insert(Stage stage) {
        publish(stage, part -> {
            dialect.insertStaged(table, part);
            return 0;
        });
    }

    /** Does a {@link Dialect#merge}. */
    long merge(Stage stage, List<String> keys, Map<String, Field<Object>> updates) {
        return publish(stage, part -> {
            Map<String, Field<Object>> now = new LinkedHashMap<>(updates);
            now.keySet().removeIf(column -> !part.equals(stage) && canWait.contains(column));
            return dialect.merge(table, part, keys, now);
        });
    }

    private long publish(Stage stage, ToLongFunction<Stage> write) {
        if (canWait.isEmpty()) {
            return write.applyAsLong(stage);
        }
        // As they are first, since a check or a trigger may mind a reference that is missing for a moment.
        AtomicLong inserted = new AtomicLong();
        SqlFailure failure =
                dialect.attempt(() -> inserted.set(write.applyAsLong(stage))).orElse(null);
        if (failure == null) {
            return inserted.get();
        } else if (!dialect.isAboutData(failure)) {
            throw failure;
        }
        Predicate<TableColumn> waits = column -> canWait.contains(column.name());
        inserted.set(write.applyAsLong(new Stage(
                stage.id(), stage.columns().stream().filter(waits.negate()).toList())));
        Map<String, Field<Object>> references = new StagedKeys(dialect, stage, key).assignments(waits);
        dialect.session().update(dialect.statements().updateFromStage(table, stage, key, references));
        return inserted.get();
    }

    /** Returns a key that finds every row of the input again, or none. */
    private static List<String> wholeKey(LoadPlan plan) {
        List<String> neverNull = TableColumn.names(
                plan.columns().stream().filter(column -> !column.nullable()).toList());
        return plan.table().keys().stream()
                .filter(neverNull::containsAll)
                .findFirst()
                .orElse(List.of());
    }
}
