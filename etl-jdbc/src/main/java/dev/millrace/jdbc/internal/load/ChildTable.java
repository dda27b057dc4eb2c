package dev.millrace.jdbc.internal.load;

import dev.millrace.EtlException;
import dev.millrace.Type;
import dev.millrace.internal.plan.RunServices;
import dev.millrace.internal.steps.ListItems;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.dialect.Checkpoint;
import dev.millrace.jdbc.internal.dialect.InsertWriter;
import dev.millrace.jdbc.internal.dialect.RefusedRow;
import dev.millrace.jdbc.internal.dialect.RowWriter;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import dev.millrace.jdbc.internal.dialect.TableStatements;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Fault;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks, deletes and writes the children of one list. What is wrong with a child is a fault of its parent's row. */
final class ChildTable {
    private static final int MOST_FAULTS_TOLD = 10;

    /**
     * Rows that the parent table has.
     *
     * @param keys the columns of their primary key
     * @param lists their values in the column of each {@link ChildPlan}
     * @param positions their places among the rows that took the route
     */
    record Parents(Batch keys, Batch lists, Vector positions) {}

    /** Hands over the parents of a load, as often as it is asked. */
    interface ParentSource {
        void forEach(Consumer<Parents> action);
    }

    /** Children as rows of the plan's input, each with its place in its list and its parent's place in the route. */
    private record Rows(Batch batch, ListItems.Piece piece, Vector parentPositions) {}

    private final RunServices context;
    private final Session session;
    private final ChildPlan child;
    private final int index;
    private final LoadPlan plan;
    private final RowFitter fitter;
    private final BitSet parentId = new BitSet();
    private final BitSet allButParentId = new BitSet();
    private Runnable flush = () -> {};
    private @Nullable ViolationReporter reporter;

    /** Takes the children at one {@code index} among those of the parent's plan. */
    ChildTable(Load parent, int index) {
        this.context = parent.context();
        this.session = parent.session();
        this.child = parent.plan().children().get(index);
        this.index = index;
        this.plan = child.plan();
        this.fitter = new RowFitter(parent.with(plan), () -> flush.run(), () -> {});
        parentId.set(0, child.spec().parentId().size());
        allButParentId.set(parentId.length(), plan.columns().size());
    }

    /** Makes a bad row of each parent that has a child which does not fit. */
    void findFaults(Batch parents, RowFaults faults) {
        ListItems items = child.items();
        if (items == null) {
            return;
        }
        Map<Integer, List<Fault>> byParent = new HashMap<>();
        items.read(parents.column(child.source()), parents.origins(), piece -> {
            RowFaults found = new RowFaults();
            fitter.findFaults(rowsOf(piece, new Vector[parentId.length()]), parentId, found);
            found.byRow().forEach((row, own) -> {
                List<Fault> all = byParent.computeIfAbsent(piece.parents()[row], unused -> new ArrayList<>());
                own.stream()
                        .limit(MOST_FAULTS_TOLD - all.size())
                        .forEach(fault -> all.add(ofParent(fault, piece.positions()[row])));
            });
        });
        byParent.forEach((row, all) -> {
            Fault first = all.get(0);
            String messages = String.join("; ", Lists.map(all, Fault::message));
            faults.add(row, new Fault(first.column(), first.code(), first.reason(), messages));
        });
    }

    /** Counts the children of some parents, and writes none. */
    void count(Batch lists) {
        ListItems items = child.items();
        if (items != null) {
            items.read(lists.column(index), lists.origins(), piece -> report(piece.parents().length));
        }
    }

    /** Deletes the children of the parents that the FROM and WHERE clauses of a query give, or with none all. No delete cascades. */
    void delete(@Nullable String parents, List<@Nullable Object> arguments) {
        Slice rows = parents == null
                ? Slice.WHOLE
                : new Slice(session.statements().referencesAny(child.reference(), parents), arguments);
        TableStatements sql = session.statements(plan.id());
        String refusal = "The old rows of " + plan.name() + " cannot be replaced";
        session.catalog().prepareDelete(plan.id(), rows, refusal);
        session.markWritten();
        for (ForeignKey reference : session.catalog().references(plan.id())) {
            if (!reference.isSelfReference()
                    && session.number(sql.countReferenced(reference, rows), rows.values()) > 0) {
                throw Errors.mistake(
                        refusal + ": rows of " + reference.child().name()
                                + " reference them. Delete those first, in the same transaction(...), or upsert the children in a load of their own.");
            }
        }
        session.update(
                parents == null ? sql.delete(rows) : session.statements().deleteReferencing(child.reference(), parents),
                rows.values());
    }

    /** Writes the children of some parents. */
    void write(ParentSource parents) {
        if (child.items() == null) {
            return;
        }
        Checkpoint before = new Checkpoint(session);
        try {
            try {
                report(send(parents, session.writer(plan.id(), plan.columns())));
            } catch (SqlFailure e) {
                if (Refusal.of(e, session).isEmpty() || !before.rollback()) {
                    throw e;
                }
                // A bulk path may not say which row it refused, where inserts do.
                before = new Checkpoint(session);
                session.markWritten();
                report(send(parents, new InsertWriter(session, plan.id(), plan.columns(), 1)));
            }
        } catch (RefusedRow e) {
            throw before.rollback()
                    ? blame(e, parents)
                    : new EtlException(e.kind(), plan.name() + " refused a row: " + e.getMessage(), e.getCause());
        }
        before.release();
    }

    private long send(ParentSource parents, RowWriter writer) {
        long[] sent = {0};
        flush = writer::flush;
        try (writer) {
            forEach(parents, rows -> {
                RowFaults misfits = new RowFaults();
                fitter.findFaults(rows.batch(), allButParentId, misfits);
                misfits.byRow().forEach((row, faults) -> {
                    throw new RefusedRow(sent[0] + row, faults.get(0).reason() + ".");
                });
                writer.write(fitter.fit(rows.batch()));
                sent[0] += rows.batch().size();
            });
            writer.flush();
            boolean skipped = writer.skipped() > 0 && session.catalog().showsSkippedRows(plan.id());
            return sent[0] - (skipped ? writer.skipped() : 0);
        }
    }

    /** Turns the refusal of a child into that of its parent. */
    private RefusedRow blame(RefusedRow refused, ParentSource parents) {
        List<RefusedRow> ofParent = new ArrayList<>();
        long[] row = {refused.row()};
        forEach(parents, rows -> {
            int at = (int) row[0];
            if (row[0] >= 0 && row[0] < rows.batch().size()) {
                long parent = rows.parentPositions().getLong(at);
                Fault fault = Refusal.of(refused, session)
                        .map(refusal -> reporter().faultOf(rows.batch(), at, refusal))
                        .orElse(null);
                ofParent.add(
                        fault == null
                                ? new RefusedRow(parent, String.valueOf(refused.getMessage()), refused.getCause())
                                : new RefusedRow(
                                        parent, ofParent(fault, rows.piece().positions()[at]), refused));
            }
            row[0] -= rows.batch().size();
        });
        return ofParent.isEmpty() ? refused : ofParent.get(0);
    }

    private void forEach(ParentSource parents, Consumer<Rows> action) {
        ListItems items = Objects.requireNonNull(child.items());
        parents.forEach(some ->
                items.read(some.lists().column(index), some.lists().origins(), piece -> {
                    int size = piece.parents().length;
                    if (size > 0) {
                        @Nullable
                        Vector[] keys = some.keys().take(piece.parents(), size).columns(parentId.length());
                        action.accept(new Rows(
                                rowsOf(piece, keys), piece, some.positions().take(piece.parents(), size)));
                    }
                }));
    }

    private Batch rowsOf(ListItems.Piece piece, @Nullable Vector[] keys) {
        List<@Nullable Vector> columns = new ArrayList<>(Arrays.asList(keys));
        if (child.spec().position() != null) {
            columns.add(Vector.ofLongs(Type.INTEGER, piece.positions().length, piece.positions(), null));
        }
        child.fields().forEach(field -> columns.add(piece.fields().column(field)));
        return piece.fields().withColumns(columns.toArray(Vector[]::new));
    }

    private Fault ofParent(Fault fault, long position) {
        String place =
                "item " + position + (fault.column() == null ? "" : ", field " + Messages.quote(fault.column())) + ": ";
        return new Fault(child.column(), fault.code(), place + fault.reason(), place + fault.message());
    }

    private ViolationReporter reporter() {
        if (reporter == null) {
            reporter = new ViolationReporter(context, plan, session.catalog().constraints(plan.table(), false));
        }
        return reporter;
    }

    private void report(long rows) {
        context.count("added to " + plan.name(), rows);
    }
}
