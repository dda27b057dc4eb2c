package dev.millrace.jdbc.internal.load;

import dev.millrace.Column;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.steps.ListItems;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.typing.Feed;
import dev.millrace.jdbc.internal.catalog.ColumnChange;
import dev.millrace.jdbc.internal.catalog.Definition;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.connect.SchemaChanges;
import dev.millrace.jdbc.internal.connect.Transaction;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Statements;
import dev.millrace.jdbc.internal.dialect.Tables;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import dev.millrace.jdbc.internal.state.TableState;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Inference;
import dev.millrace.spi.RunContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Creates and alters what a load needs before its first row. */
final class TableSetup {

    private final RunContext context;
    private final Transaction transaction;
    private final Session session;
    private final Tables tables;
    private final LoadSpec spec;
    private final @Nullable TableState state;

    /** The items of the lists of children whose columns the input has, once they have been scanned. */
    private final Map<ChildSpec, ListItems> items = new LinkedHashMap<>();

    TableSetup(RunContext context, Transaction transaction, LoadSpec spec, @Nullable TableState state) {
        this.context = context;
        this.transaction = transaction;
        this.session = transaction.session();
        this.tables = session.tables();
        this.spec = spec;
        this.state = state;
    }

    Transaction transaction() {
        return transaction;
    }

    LoadPlan plan(Schema input) {
        LoadPlan plan = withChildren(planOfTarget(input));
        if (state != null && state.files().isPresent()) {
            if (!plan.added().isEmpty()) {
                state.checkNewColumns();
            }
            refuseAmbiguousColumns(plan);
            plan.children().forEach(child -> refuseAmbiguousColumns(child.plan()));
        }
        return plan;
    }

    /** Returns the plan of the target alone. */
    LoadPlan planOfTarget(Schema input) {
        return transaction.explaining(() -> new Planner(session, tables, spec, input).plan());
    }

    /** Returns the plan for an input with no columns, which can only empty a table; none if there is no table. */
    Optional<LoadPlan> planForNothing() {
        Optional<TableInfo> table = tables.find(spec.table());
        if (table.isEmpty() || !spec.deletesMissing()) {
            return table.map(found -> withChildren(LoadPlan.withoutInput(spec, found)));
        }
        List<Column> keys = Lists.map(
                new LinkedHashSet<>(spec.keys()),
                key -> Column.of(key, Type.TEXT).withInference(Inference.VACANT));
        LoadSpec bare = LoadSpec.of(spec.table(), spec.mode());
        bare = spec.has(LoadSpec.Option.ALLOW_EMPTY) ? bare.with(LoadSpec.Option.ALLOW_EMPTY) : bare;
        return Optional.of(new Planner(session, tables, bare, Schema.of(keys)).plan());
    }

    /** Returns what must be shown all rows before the children can be planned. */
    Consumer<Batch> scanOfChildren(Schema input) {
        for (ChildSpec child : Lists.filter(spec.children(), each -> ListItems.columnOf(each.list(), input) >= 0)) {
            items.put(child, new ListItems(child.list(), input));
        }
        return batch -> items.forEach(
                (child, lists) -> lists.scan(batch.column(ListItems.columnOf(child.list(), input)), batch.origins()));
    }

    /** Tells whether the rows of a plan can be loaded with no table created or altered. */
    boolean isDefined(LoadPlan plan, @Nullable Extents extents) {
        return plan.definitions().isEmpty() && changes(plan, extents).isEmpty();
    }

    /** Reports the statements that {@link #widen} and {@link #define} would run, and returns the plan that would then hold. */
    LoadPlan describe(LoadPlan plan, @Nullable Extents extents) {
        Statements sql = session.statements();
        for (Definition missing : missing(plan)) {
            if (missing.creates()) {
                context.plan(sql.createTable(missing.table(), Lists.map(missing.foreignKeys(), sql::foreignKey)));
            } else {
                sql.addColumns(missing.table().id(), missing.added()).forEach(context::plan);
            }
        }
        LoadPlan wider = plan;
        for (ColumnChange change : changes(plan, extents)) {
            session.dialect().changeColumn(session, change).forEach(context::plan);
            wider = wider.withChanged(change.changed(), change.needsNoValues());
        }
        return wider;
    }

    /** Widens the columns that are too narrow for the input, and returns the plan that then holds. */
    LoadPlan widen(LoadPlan guess, @Nullable Extents extents) {
        if (changes(guess, extents).isEmpty()) {
            return guess;
        }
        // Another load may have widened a column further meanwhile.
        underDefinitionLock(guess, () -> {
            for (ColumnChange change : changes(again(guess), extents)) {
                transaction.schemaChanges().changeColumn(change);
                String types = " from " + change.column().type().sql() + " to "
                        + change.type().sql() + ".";
                context.note(
                        "Widened the column " + Messages.quote(change.column().name()) + " of " + spec.table() + types);
            }
            return true;
        });
        return again(guess);
    }

    /** Defines what is missing, and returns the plan that then holds. */
    LoadPlan define(LoadPlan guess) {
        List<LoadPlan> defined = new ArrayList<>();
        if (!missing(guess).isEmpty()) {
            // Another load may be creating the same tables.
            underDefinitionLock(guess, () -> {
                LoadPlan seen = again(guess);
                boolean needed = !missing(seen).isEmpty();
                defined.add(needed ? create(lockOthers(seen)) : seen);
                return needed;
            });
        }
        LoadPlan plan = defined.isEmpty() ? guess : defined.get(0);
        if (hasMetadataLocks() && session.hasWritten()) {
            // Another load's DDL may be waiting for this very transaction, so its lock is not waited for.
            holdDefinitions(plan);
        } else if (hasMetadataLocks()) {
            underDefinitionLock(plan, () -> {
                holdDefinitions(plan);
                return false;
            });
        }
        SchemaChanges changes = transaction.schemaChanges();
        changes.addLateKeys(plan.table(), plan.lookupKeys());
        plan.children().forEach(child -> changes.addLateKeys(child.plan().table(), List.of(child.reference())));
        return plan;
    }

    /** Tomorrow's file may settle such a column, but by then it has been created as text, or its rows have been rejected. */
    private static void refuseAmbiguousColumns(LoadPlan plan) {
        Predicate<TableColumn> needsType = target ->
                plan.isNew() || plan.added().contains(target) || target.type().typeFor(Type.TEXT) != Type.TEXT;
        for (int index = 0; index < plan.input().size(); index++) {
            Column column = plan.input().column(index);
            if (Feed.couldSettle(column) && plan.destinations(index).stream().anyMatch(needsType)) {
                throw Errors.badInput(
                        "The column " + Messages.quote(column.name()) + " has "
                                + column.inference().whyText()
                                + ", and no earlier file has settled that. Say it on the source, or type(...) if the column is text.");
            }
        }
    }

    private LoadPlan withChildren(LoadPlan parent) {
        List<ChildPlan> children = new ArrayList<>();
        for (ChildSpec child : spec.children()) {
            ChildPlan.of(child, items.get(child), parent, session, tables).ifPresent(children::add);
        }
        return parent.withChildren(children);
    }

    private List<ColumnChange> changes(LoadPlan plan, @Nullable Extents extents) {
        return extents == null ? List.of() : new WiderTypes(session, plan).changes(extents);
    }

    /** Tells whether DDL waits for every transaction that has used its table, and later statements wait behind it. */
    private boolean hasMetadataLocks() {
        return session.traits().ddlCommits() && session.traits().writers() == Traits.Writers.LOCKED_BY_DATABASE;
    }

    /**
     * Runs work that tells whether it has run DDL, and keeps the lock while that has yet to commit. With metadata locks it
     * is not the target's own lock, which the loads that the DDL waits for may have yet to take.
     */
    private void underDefinitionLock(LoadPlan plan, BooleanSupplier work) {
        TableId lock = hasMetadataLocks()
                ? plan.id().sibling("definition of " + plan.id().name())
                : plan.id();
        session.dialect()
                .lock(
                        session,
                        lock,
                        () -> work.getAsBoolean() && !session.traits().ddlCommits());
    }

    /**
     * On MariaDB and MySQL, DDL deadlocks with a load that has used one of two related tables and then wants the other. So
     * a load takes the writer's lock on all its tables' definitions at the start, which EXPLAIN does.
     */
    private void holdDefinitions(LoadPlan plan) {
        for (TableInfo table : plan.tables()) {
            String insert =
                    session.statements().insert(table.id(), table.columns().subList(0, 1), 1);
            session.attempt(() -> session.update("explain " + insert, new Object[1]));
        }
    }

    private LoadPlan create(LoadPlan plan) {
        List<Definition> missing = missing(plan);
        try {
            missing.forEach(transaction.schemaChanges()::define);
        } catch (SqlFailure e) {
            // Where DDL commits, another session may have created one of the tables first.
            LoadPlan now = session.traits().ddlCommits() && !e.isConnectionLost() ? again(plan) : plan;
            if (size(missing(now)) >= size(missing)) {
                throw e;
            }
            return create(now);
        }
        noteColumns(plan);
        plan.children().forEach(child -> noteColumns(child.plan()));
        return plan;
    }

    private static int size(List<Definition> missing) {
        return missing.stream()
                .mapToInt(each -> Math.max(1, each.added().size()))
                .sum();
    }

    /** DDL that rolls back keeps others from a new table, and from the parent of a new foreign key, until the commit. */
    private LoadPlan lockOthers(LoadPlan plan) {
        Set<TableId> others = new TreeSet<>(
                Lists.map(missing(plan), missing -> missing.table().id()));
        others.remove(plan.id());
        if (plan.isNew()) {
            plan.lookups().forEach(lookup -> others.add(lookup.table().id()));
        }
        if (others.isEmpty() || session.traits().ddlCommits()) {
            return plan;
        }
        others.forEach(session::lock);
        return again(plan);
    }

    /** Plans anew from what the database now has. */
    private LoadPlan again(LoadPlan plan) {
        tables.forget();
        return plan.input().size() == 0 || !plan.spec().equals(spec) ? plan : plan(plan.input());
    }

    private List<Definition> missing(LoadPlan plan) {
        return Lists.concat(state == null ? List.of() : state.missing(tables, session.catalog()), plan.definitions());
    }

    private void noteColumns(LoadPlan plan) {
        for (TableColumn column : plan.added()) {
            context.note("Added the column " + Messages.quote(column.name()) + " to " + plan.name() + ".");
        }
        for (int column = 0; column < plan.columns().size(); column++) {
            String name = plan.nameOf(column);
            if (session.catalog().truncate(name).length() < name.stripTrailing().length()) {
                String stored = Messages.quote(plan.columns().get(column).name());
                context.note("The column " + Messages.quote(name) + " is named " + stored + ", since "
                        + session.traits().name() + " keeps no more.");
            }
        }
    }
}
