package dev.millrace.jdbc.internal.load;

import dev.millrace.Type;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableConstraint;
import dev.millrace.jdbc.internal.catalog.TableConstraint.Reference;
import dev.millrace.jdbc.internal.catalog.TableConstraint.Required;
import dev.millrace.jdbc.internal.dialect.Catalog;
import dev.millrace.jdbc.internal.dialect.Checkpoint;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.RefusedRow;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import dev.millrace.jdbc.internal.dialect.SqlText;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import dev.millrace.jdbc.internal.load.constraint.ConstraintQueries;
import dev.millrace.jdbc.internal.load.constraint.Violations;
import dev.millrace.jdbc.internal.load.lookup.LookupPlan;
import dev.millrace.spi.Batch;
import dev.millrace.spi.LoadedFiles;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stages the rows of a load beside their table, and has queries find those that its constraints refuse. */
final class QuerySearch {

    /** Fewer than the parameters that the databases with a stage take. */
    private static final int MOST_FILES = 30_000;

    private final Load load;
    private final Session session;
    private final LoadPlan plan;
    private final List<TableConstraint> all = new ArrayList<>();

    /** Those of which the values of all columns are known before a row is written. */
    private final List<TableConstraint> queried;

    /** The input's columns that every row gives. */
    private final List<String> given;

    QuerySearch(Load load, BitSet sometimesAbsent) {
        this.load = load;
        this.session = load.session();
        this.plan = load.plan();
        Catalog catalog = session.catalog();
        this.given = plan.part(sometimesAbsent, false).columnNames();
        if (!given.isEmpty() && (load.context().purpose() == RunContext.Purpose.LOAD || load.isDryRun())) {
            all.addAll(
                    plan.isNew() ? catalog.keys(plan.table()) : catalog.constraints(plan.table(), load.commitsAlone()));
        }
        if (plan.table().isUniqueIn(plan.keys()) && !plan.lacking().isEmpty()) {
            all.add(new Required(plan.lacking()));
        }
        List<TableConstraint> known = Lists.filter(all, constraint -> isKnown(constraint) && !holdsAnyway(constraint));
        List<String> triggers = known.isEmpty() || plan.isNew() ? List.of() : catalog.triggers(plan.id());
        this.queried = Lists.filter(known, each -> triggers.stream().noneMatch(trigger -> mayChange(trigger, each)));
    }

    List<TableConstraint> constraints() {
        return all;
    }

    boolean hasQueries() {
        return !queried.isEmpty();
    }

    /** See {@link Dialect#deferredCheck}. In a larger transaction, a later write may yet satisfy such a constraint. */
    Runnable deferredCheck() {
        return load.commitsAlone() && !plan.isNew() ? session.dialect().deferredCheck(session, plan.id()) : () -> {};
    }

    /** Returns the input's columns that the queries read. */
    BitSet columns() {
        BitSet columns = new BitSet();
        List<String> names = plan.columnNames();
        staged().stream().mapToInt(names::indexOf).filter(column -> column >= 0).forEach(columns::set);
        return columns;
    }

    /**
     * Returns what the queries find among the rows of a log, or nothing if there can be no stage.
     *
     * @param complete whether the log has all rows, so that no row's parent is still to come
     */
    Optional<Violations> find(RowLog log, boolean complete) {
        if (queried.isEmpty() || log.rows() == 0) {
            return Optional.of(Violations.none());
        }
        Slice deleted = deletedRows();
        if (log.rows() > Integer.MAX_VALUE
                || (deleted != null && deleted.arguments().size() > MOST_FILES)) {
            return Optional.empty();
        }
        List<StagingTable> stages = new ArrayList<>();
        Function<List<String>, Stage> newStage = indexed -> {
            Optional<StagingTable> made = load.tryStage(plan.table().columns(staged()), indexed);
            stages.add(made.orElseThrow(() -> new SqlFailure("There can be no stage", "42501")));
            return made.get().stage();
        };
        ConstraintQueries.OldRows oldRows =
                new ConstraintQueries.OldRows(deleted, plan.keys(), plan.spec().deletesMissing());
        Checkpoint before = new Checkpoint(session);
        Optional<Violations> found;
        try {
            Stage stage = newStage.apply(List.of());
            fill(stages.get(0), log);
            ConstraintQueries queries = new ConstraintQueries(session, plan.table(), oldRows, stage, newStage);
            found = Optional.of(queries.find(
                    Lists.filter(queried, each -> complete || ownParents(each).isEmpty())));
            before.release();
        } catch (RefusedRow | SqlFailure e) {
            // A stage has the domains of its table, and a server that only reads makes none.
            if ((e instanceof SqlFailure failure && session.reasonOf(failure).isAboutLocks()) || !before.rollback()) {
                throw e;
            }
            found = Optional.empty();
        }
        stages.forEach(StagingTable::drop);
        return found;
    }

    /** New values of lookups get the ids of a dry run, which no row of the table has. */
    private void fill(StagingTable staging, RowLog log) {
        BitSet others = columns();
        others.flip(0, plan.columns().size());
        List<String> names = plan.columnNames();
        Runnable restoreCounts = load.context().markCounts();
        try {
            staging.fill(writer -> {
                RowFitter fitter = new RowFitter(load.with(RunContext.Purpose.DRY_RUN), writer::flush, () -> {});
                log.forEach((batch, first) -> {
                    Batch fitted = RowLoader.fitAgain(fitter, batch, others);
                    List<Vector> values = Lists.map(
                            staging.stage().columns(),
                            column -> names.contains(column.name())
                                    ? fitted.column(names.indexOf(column.name()))
                                    : Vector.ofNulls(column.type().typeFor(Type.TEXT), fitted.size()));
                    writer.write(fitted.withColumns(values.toArray(Vector[]::new)));
                });
                fitter.close();
            });
        } finally {
            restoreCounts.run();
        }
    }

    private List<String> staged() {
        Set<String> columns = new LinkedHashSet<>(queried.isEmpty() ? List.of() : plan.keys());
        queried.forEach(constraint -> columns.addAll(Lists.concat(constraint.columns(), ownParents(constraint))));
        return List.copyOf(columns);
    }

    /** Returns the old rows that go before the new ones come, if any do. */
    private @Nullable Slice deletedRows() {
        if (plan.isNew() || plan.spec().replacesRows()) {
            return plan.isNew() ? Slice.WHOLE : plan.spec().slice();
        } else if (plan.spec().oldRows() != LoadMode.OldRows.BY_FILE) {
            return null;
        }
        Set<String> names = new TreeSet<>(load.files().read().values());
        TableColumn column = session.tables().requireColumn(plan.table(), LoadedFiles.NAME_COLUMN, "");
        return names.isEmpty() || plan.added().contains(column)
                ? null
                : Slice.among(session.quote(column.name()), names);
    }

    private boolean isKnown(TableConstraint constraint) {
        return constraint instanceof Required
                || (constraint.columns().stream().anyMatch(given::contains)
                        && constraint.columns().stream().allMatch(name -> given.contains(name) || staysNull(name))
                        && given.containsAll(ownParents(constraint)));
    }

    /** A trigger may change the columns that its text names. */
    private static boolean mayChange(String trigger, TableConstraint constraint) {
        List<String> columns = constraint instanceof Required required ? required.lacking() : constraint.columns();
        return trigger.isEmpty() || columns.stream().anyMatch(column -> SqlText.hasWord(trigger, column));
    }

    private boolean staysNull(String name) {
        return plan.keys().isEmpty()
                && !plan.table().column(name).fillsItself()
                && !plan.columnNames().contains(name);
    }

    /** An upsert repeats none of its keys, and a lookup adds the values that its table lacks. */
    private boolean holdsAnyway(TableConstraint constraint) {
        if (constraint instanceof TableConstraint.Unique unique) {
            return !plan.keys().isEmpty()
                    && plan.table().keys().contains(unique.columns())
                    && unique.columns().containsAll(plan.keys())
                    && unique.terms().stream().noneMatch(term -> term.endsWith(")"));
        }
        List<LookupPlan> growing =
                Lists.filter(plan.lookups(), each -> !each.spec().existingOnly());
        return constraint instanceof Reference
                && !Collections.disjoint(constraint.columns(), Lists.map(growing, plan::idColumn));
    }

    /** Returns the columns that a foreign key to its own table references; none for any other constraint. */
    private static List<String> ownParents(TableConstraint constraint) {
        return constraint instanceof Reference reference && reference.key().isSelfReference()
                ? reference.key().parentColumns()
                : List.of();
    }
}
