package dev.millrace.jdbc.internal.load;

import dev.millrace.Column;
import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.plan.DatabaseWriter;
import dev.millrace.internal.plan.RowsBefore;
import dev.millrace.internal.plan.RunServices;
import dev.millrace.internal.steps.ListItems;
import dev.millrace.internal.text.Errors;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TypeRequest;
import dev.millrace.jdbc.internal.connect.ConnectionSource;
import dev.millrace.jdbc.internal.connect.Transaction;
import dev.millrace.jdbc.internal.connect.TransactionManager;
import dev.millrace.jdbc.internal.dialect.RefusedRow;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.load.LoadAttempt.Effect;
import dev.millrace.jdbc.internal.state.TableState;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.Demand;
import dev.millrace.spi.LoadState;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.RunContext;
import java.sql.Connection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One load into one table. It opens its transaction only when the sources have been opened, so that a query of the same
 * database has come and gone.
 *
 * <p>Loads cannot wait for each other in a circle, since all take their locks in one order: the target, then the lookup
 * tables by name, then what the target remembers.
 */
public final class TableWriter implements DatabaseWriter {
    private final RunContext context;
    private final TransactionManager transactions;
    private final LoadSpec spec;
    private final Supplier<Transaction> opener;
    private final @Nullable TableState state;
    private final boolean dryRun;

    /** Set when the run first asks about the schema. */
    private @Nullable TableSetup setup;
    /** Set by {@link #extentsFor}, if a column may have to be widened. */
    private @Nullable Extents extents;

    /** Whether the first files of a feed have no row. A table made from their header would hold text for good. */
    private boolean awaitsRows;

    /** Set by {@link #begin}, unless there is neither a column nor a table. */
    private @Nullable RowLoader loader;

    TableWriter(
            RunContext context,
            TransactionManager transactions,
            LoadSpec spec,
            @Nullable TableState state,
            Supplier<Transaction> opener) {
        this.context = context;
        this.transactions = transactions;
        this.spec = spec;
        this.state = state;
        this.opener = opener;
        this.dryRun = context.purpose() == RunContext.Purpose.DRY_RUN;
    }

    @Override
    public Optional<LoadState> state() {
        return Optional.ofNullable(state);
    }

    @Override
    public Demand demand(Schema schema) {
        spec.children().forEach(child -> ListItems.requireParents(child.list(), schema, context));
        LoadPlan guess = setup().planOfTarget(schema);
        // Any value but text for a text column may be converted, or quoted as it was written.
        IntPredicate plain = column -> schema.column(column).type() == Type.TEXT && guess.staysText(column);
        return Demand.of(schema.size(), column -> plain.test(column) ? Demand.Use.VALUE : Demand.Use.SPELLING);
    }

    @Override
    public boolean needsDecimalSizes(Schema schema) {
        Predicate<Column> unsized = column ->
                column.precision().isEmpty() && TypeRequest.keeping(column).isEmpty();
        return schema.columns().stream().anyMatch(column -> column.type() == Type.DECIMAL && unsized.test(column))
                && session().catalog().limits().needsDecimalSizes()
                && transaction()
                        .explaining(() -> !setup().plan(schema).definitions().isEmpty());
    }

    @Override
    public Optional<Consumer<Batch>> measure(Schema schema) {
        int untyped = Lists.filter(schema.columns(), each -> each.inference().vacant())
                .size();
        awaitsRows = untyped > 0
                && 2 * untyped >= schema.size()
                && state().flatMap(LoadState::files).isPresent()
                && setup().planOfTarget(schema).isNew();
        Optional<Consumer<Batch>> own = awaitsRows
                ? Optional.of(batch -> awaitsRows &= batch.size() == 0)
                : extentsFor(schema).map(all -> all::add);
        return spec.children().isEmpty()
                ? own
                : Optional.of(setup().scanOfChildren(schema).andThen(own.orElse(batch -> {})));
    }

    /** Returns what must be given all rows before {@link #begin}, if a column may be too narrow for them. */
    public Optional<Extents> extentsFor(Schema schema) {
        if (spec.has(LoadSpec.Option.WIDEN_COLUMNS) && schema.size() > 0) {
            WiderTypes types = new WiderTypes(session(), setup().planOfTarget(schema));
            extents = transaction().explaining(types::extents).orElse(null);
        }
        return Optional.ofNullable(extents);
    }

    @Override
    public void begin(Schema schema) {
        refusePartialReplace();
        if (awaitsRows) {
            context.count(RowsBefore.FIGURE, 0);
            context.note(spec.table() + " is not created until a file has rows.");
            return;
        }
        step(() -> {
            countOldRows();
            boolean trial = dryRun && mayTry(schema);
            transaction().begin(!dryRun || trial);
            Optional<LoadPlan> guess =
                    schema.size() == 0 ? setup().planForNothing() : Optional.of(setup().plan(schema));
            guess.ifPresent(plan -> start(plan, trial));
        });
    }

    @Override
    public void write(Batch batch) {
        step(() -> loader().write(batch));
    }

    @Override
    public void findFaults(Batch batch, RowFaults faults) {
        loader().findFaults(batch, faults);
    }

    /** Says why the rows must come through {@link #write}, with their origins, if they must. */
    public Optional<String> needsOrigins() {
        if (loader != null && loader.loadsInParts()) {
            return Optional.of("some files lack columns that others have");
        }
        return spec.tracksKeys() ? Optional.of("the keys of each file are tracked") : Optional.empty();
    }

    @Override
    public void prepare() {
        step(() -> {
            publish();

            if (loader != null && state != null) {
                state.write(session(), plan().id(), plan().isNew());
            }
            transaction().finishDeferred();
        });
    }

    @Override
    public void finishDryRun() {
        try {
            step(() -> {
                publish();
                transaction().finishDeferred();
            });
        } catch (EtlException e) {
            // With bad rows, the dry run has more to tell than that the load would fail.
            if (e.kind() != EtlException.Kind.BAD_INPUT
                    || RunServices.of(context).rejectedRows().isEmpty()) {
                throw e;
            }
            context.note("The load would fail. " + e.getMessage());
        }
    }

    @Override
    public void rejectRefusedSoFar() {
        if (loader != null) {
            step(loader::rejectRefusedSoFar);
        }
    }

    @Override
    public void commit() {
        transaction().commit("Nothing was loaded.");
    }

    @Override
    public void abort() {
        boolean undone = loader == null || loader.close();
        if (!dryRun) {
            transactions.failed(spec.what());
        }
        if (setup != null && dryRun && undone) {
            transaction().close();
        } else if (setup != null) {
            transaction().rollback();
        }
    }

    @Override
    public boolean commitsWithMainLoad() {
        return !transaction().isOwner();
    }

    /** Takes the {@code count} rows of a table that other processes have filled, in place of any from {@link #write}. */
    public void copyFrom(Stage filled, long count, LongFunction<Origin> originOfPosition, Supplier<BatchStream> again) {
        loader().copyFrom(filled, count, originOfPosition, again);
    }

    public LoadSpec spec() {
        return spec;
    }

    public ConnectionSource source() {
        return transactions.source();
    }

    public LoadPlan plan() {
        return loader().plan();
    }

    public RowFitter fitter() {
        return loader().fitter();
    }

    /** Returns the load's transaction, which the first call opens. */
    public Transaction transaction() {
        return setup().transaction();
    }

    /** Does a part of the load, and words the database's errors. */
    public void step(Runnable work) {
        try {
            transaction().run(work);
        } catch (RefusedRow e) {
            throw loader == null ? e : loader.located(e);
        }
    }

    /**
     * Counts the table's rows for an expectation. That comes before the transaction: PostgreSQL would keep the count's lock,
     * and two replaces would then wait for each other to truncate. An append counts only when asked, after its last row.
     */
    private void countOldRows() {
        if (context.purpose() != RunContext.Purpose.LOAD && !dryRun) {
            return;
        } else if (spec.oldRows() == LoadMode.OldRows.KEPT) {
            RowsBefore.of(context)
                    .countOnDemand(() -> step(() -> {
                        long added = loader == null
                                ? 0
                                : loader.attempt().rows() - loader.attempt().skipped();
                        context.count(RowsBefore.FIGURE, countRows() - added);
                    }));
        } else if (RunServices.of(context).hasExpectations()) {
            context.count(RowsBefore.FIGURE, countRows());
        }
    }

    private long countRows() {
        Session session = session();
        return session.tables()
                .locate(spec.table())
                .map(table -> {
                    session.prepareFor(List.of(), spec.slice().values());
                    return session.count(table, spec.slice());
                })
                .orElse(0L);
    }

    /** Makes the tables ready for rows. A dry run only says how it would, and writes if it may make a {@code trial}. */
    private void start(LoadPlan guess, boolean trial) {
        Session session = session();
        LoadPlan plan = dryRun ? setup().describe(guess, extents) : setup().define(setup().widen(guess, extents));
        session.prepareFor(plan.written(), spec.slice().values());
        Effect effect = !dryRun ? Effect.LOAD : trial && mayWrite(plan) ? Effect.TRIAL : Effect.COUNT;
        for (ChildPlan child : plan.children()) {
            if (effect == Effect.COUNT && !child.plan().isNew()) {
                context.note("The dry run could not try the constraints of "
                        + child.plan().name() + ", since it may not load the rows and roll them back.");
            }
        }
        if (!dryRun) {
            plan.tables().forEach(table -> transaction().watchDefinition(table.id()));
        }
        loader = new RowLoader(new Load(RunServices.of(context), transaction(), plan), effect);
    }

    private void publish() {
        if (loader == null) {
            LoadAttempt.checkHasRows(spec, 0);
            return;
        }
        loader.finish();
        if (state != null) {
            state.putKeys(session(), plan().id());
        }
        long rows = loader.attempt().rows();
        long skipped = loader.attempt().skipped();
        if (skipped > 0) {
            String trigger = "A trigger or rule of " + spec.table() + " skipped ";
            LoadAttempt.checkNotEmptied(
                    spec, rows - skipped, trigger + "every row, so none would take the place of the old ones");
            context.filtered(skipped);
            context.note(trigger + skipped + " of the " + rows
                    + " rows, or sent them elsewhere. They do not count as written.");
        }
    }

    /** Tells whether a dry run can load the rows and roll them back. It never defines anything, since that may commit. */
    private boolean mayTry(Schema schema) {
        return schema.size() > 0
                && session().traits().savepoints() != Traits.Savepoints.NONE
                && !transaction().hasDeferred()
                && !session().withConnection(Connection::isReadOnly)
                && setup().isDefined(setup().plan(schema), extents);
    }

    /** MariaDB refuses an insert that lacks a required column even if it has no rows. */
    private boolean mayWrite(LoadPlan plan) {
        Session session = session();
        String insert = session.statements().insertNothing(plan.id(), plan.columns());
        return session.attempt(() -> session.update(insert))
                .map(session::isAboutData)
                .orElse(true);
    }

    private RowLoader loader() {
        return Objects.requireNonNull(loader);
    }

    private void refusePartialReplace() {
        String call = state().flatMap(LoadState::partialBecause).orElse(null);
        if (call != null && spec.deletesMissing()) {
            throw spec.partial(call);
        } else if (call != null && spec.replacesRows()) {
            throw Errors.retryable("Under " + call + " the input has left out rows, which replacing " + spec.table()
                    + " would delete. Run again when all of it can be read, or use replaceByFile() or upsert(...).");
        }
    }

    private TableSetup setup() {
        if (setup == null) {
            setup = new TableSetup(context, opener.get(), spec, state);
        }
        return setup;
    }

    private Session session() {
        return transaction().session();
    }
}
