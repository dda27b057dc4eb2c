package dev.millrace.jdbc.internal.copy;

import dev.millrace.EtlException;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.jdbc.internal.catalog.Definition;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.connect.SchemaChanges;
import dev.millrace.jdbc.internal.connect.Transaction;
import dev.millrace.jdbc.internal.connect.TransactionManager;
import dev.millrace.jdbc.internal.dialect.Dialect.Cycles;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import dev.millrace.jdbc.internal.dialect.TableStatements;
import dev.millrace.jdbc.internal.dialect.Tables;
import dev.millrace.jdbc.internal.dialect.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;

/**
 * What a copy does in the target around its loads. No order of tables suits a cycle of foreign keys, so those are
 * deferred for the whole copy or else switched off for single loads that delete nothing. The copy then checks them itself.
 */
final class TargetTables {

    static final String AFRESH = " If the old rows are in the way, drop the tables and copy them afresh.";

    private final Transaction transaction;
    private final Session session;
    private final Cycles cycles;
    private final CopyPlan plan;
    private final References references;
    private final List<ForeignKey> cyclic;

    /** Where cycles cannot be deferred, a column of some of their keys that can be set to null before the delete. */
    private final Map<ForeignKey, String> cleared = new LinkedHashMap<>();

    /** The tables whose old rows cannot all be deleted first, and are matched by key. */
    private final List<TableId> merged;

    private final Map<TableId, LongConsumer> guards = new HashMap<>();
    private Runnable resume = () -> {};

    TargetTables(Transaction transaction, CopyPlan plan) {
        this.transaction = transaction;
        this.session = transaction.session();
        this.cycles = session.dialect().cycles(session);
        this.plan = plan;
        this.references = plan.references();
        this.cyclic = references.cyclic();
        List<TableId> referenced = new ArrayList<>();
        references.keys().stream()
                .filter(key -> !references.tables().contains(key.child()))
                .forEach(key -> referenced.add(key.parent()));
        if (cycles == Cycles.UNCHECKED) {
            cyclic.forEach(key -> plan.definition(key.child())
                    .firstNullable(key.childColumns())
                    .ifPresent(column -> cleared.put(key, column)));
            references.without(cleared.keySet()).cyclic().forEach(key -> referenced.add(key.parent()));
        }
        referenced.removeAll(plan.created);
        this.merged = references.withAncestors(referenced);
    }

    List<TableId> parentsFirst() {
        return references.parentsFirst();
    }

    boolean isMerged(TableId table) {
        return merged.contains(table);
    }

    /** Tells whether a table is loaded with its foreign keys off. A load itself sees to a nullable reference to its own table. */
    boolean isUnchecked(TableId table) {
        return cycles == Cycles.UNCHECKED
                && cyclic.stream()
                        .anyMatch(key ->
                                key.child().equals(table) && !(key.isSelfReference() && cleared.containsKey(key)));
    }

    /** Creates the missing tables, and empties the others unless they are merged. */
    void prepare() {
        List<String> mutual = cyclic.stream()
                .filter(key -> !key.isSelfReference())
                .map(key -> key.child().name())
                .distinct()
                .toList();
        if (cycles == Cycles.REFUSED && !mutual.isEmpty()) {
            throw Errors.mistake(
                    "The tables " + Messages.quoteAll(mutual) + " reference each other, and on "
                            + session.traits().name()
                            + " a copy cannot put off checking that. Create them there without one of those foreign keys, and add it after the copy.");
        }
        references.tables().stream().sorted().forEach(session::lock);
        for (TableId table : plan.created) {
            List<ForeignKey> inline = new ArrayList<>(plan.foreignKeys);
            inline.removeIf(key ->
                    session.statements().addsForeignKeys() || !key.child().equals(table));
            transaction.schemaChanges().define(Definition.create(plan.definition(table), inline));
        }
        if (session.traits().ddlCommits()) {
            constrain();
        }
        if (isDeferred()) {
            suspend(cyclic.stream().map(ForeignKey::child).distinct().toList());
        }
        empty();
    }

    void suspend(List<TableId> tables) {
        resume = session.dialect().suspendForeignKeys(session, tables);
    }

    void resume() {
        resume.run();
    }

    /** Makes sure that a table which was emptied has none of the rows of another copy or replace. */
    void filled(TableId table, long rows) {
        guards.getOrDefault(table, merged -> {}).accept(rows);
    }

    /** Deletes the rows that the merges have left, and checks what the database has not. */
    void finish() {
        try {
            transaction.finishDeferred(references.tables());
        } catch (EtlException e) {
            throw e.kind() != EtlException.Kind.BAD_INPUT ? e : Errors.badInput(e.getMessage() + AFRESH);
        }
        references.keys().stream().filter(key -> isDeferred()).forEach(this::check);
        for (TableId table : references.tables()) {
            if (isDeferred() || isUnchecked(table)) {
                session.catalog().foreignKeys(table).stream()
                        .filter(key -> !isDeferred() || isOutside(key.parent()))
                        .forEach(this::check);
            }
        }
        if (isDeferred()) {
            resume();
        }
        if (!session.traits().ddlCommits()) {
            constrain();
        }
    }

    private boolean isDeferred() {
        return cycles == Cycles.DEFERRED && !cyclic.isEmpty();
    }

    private boolean isOutside(TableId table) {
        return references.tables().stream().noneMatch(copied -> Tables.areAlike(copied, table));
    }

    /** Indexes and foreign keys are quicker made after the rows, but where DDL commits they have to come first. */
    private void constrain() {
        SchemaChanges changes = transaction.schemaChanges();
        plan.indexes.forEach((table, indexes) -> indexes.forEach((columns, name) ->
                changes.constrain(table, session.statements(table).createIndex(name, columns), List.of())));
        Set<String> taken = new HashSet<>();
        for (ForeignKey key : session.statements().addsForeignKeys() ? plan.foreignKeys : List.<ForeignKey>of()) {
            String words = String.join("_", key.childColumns()) + "_fkey";
            String name = plan.nameIn(
                    key.child(), taken.add(key.child() + words) ? words : words + plan.foreignKeys.indexOf(key));
            String definition =
                    session.statements().foreignKey(key) + (isDeferred() && cyclic.contains(key) ? " deferrable" : "");
            TableStatements sql = session.statements(key.child());
            changes.constrain(key.child(), sql.addConstraint(name, definition), List.of(sql.dropConstraint(name)));
        }
    }

    private void empty() {
        List<TableId> childrenFirst = references.without(cleared.keySet()).parentsFirst();
        Collections.reverse(childrenFirst);
        childrenFirst.removeIf(this::isMerged);
        childrenFirst.forEach(table -> guards.put(table, session.dialect().guardReplace(session, table, Slice.WHOLE)));
        childrenFirst.removeAll(plan.created);
        for (TableId table : childrenFirst) {
            session.catalog().prepareDelete(table, Slice.WHOLE, table.name() + " cannot be replaced");
            session.markWritten();
        }
        cleared.forEach((key, column) -> {
            if (childrenFirst.contains(key.child())) {
                session.update(session.statements(key.child()).clear(column));
            }
        });
        childrenFirst.forEach(table -> session.update(session.statements(table).delete(Slice.WHOLE)));
    }

    private void check(ForeignKey key) {
        String orphans = session.statements(key.child()).orphans(key);
        session.first(orphans, row -> Values.quoteFirst(row, key.childColumns().size()))
                .ifPresent(values -> {
                    throw Errors.badInput("A row of " + key.child().name() + " has "
                            + String.join(", ", key.childColumns()) + " " + values + ", which "
                            + key.parent().name() + " lacks. Mend it in the source. " + TransactionManager.UNCHANGED);
                });
    }
}
