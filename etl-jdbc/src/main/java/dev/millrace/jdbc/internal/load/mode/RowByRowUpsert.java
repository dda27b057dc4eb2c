package dev.millrace.jdbc.internal.load.mode;

import dev.millrace.Column;
import dev.millrace.Type;
import dev.millrace.internal.steps.group.Deduplicator;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.dialect.RefusedRow;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Values;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import dev.millrace.jdbc.internal.load.Load;
import dev.millrace.jdbc.internal.load.LoadPlan;
import dev.millrace.jdbc.internal.load.Route;
import dev.millrace.jdbc.internal.load.RowLog;
import dev.millrace.spi.Batch;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Vector;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** An upsert for a user who may not create even a temporary table. A dry run only reads. */
final class RowByRowUpsert {
    private final Session session;
    private final LoadPlan plan;
    private final boolean dryRun;
    private final List<Integer> keys = new ArrayList<>();
    private final List<Integer> updated = new ArrayList<>();

    /** The columns that the table has. That of a dry run may lack some. */
    private final List<Integer> stored = new ArrayList<>();

    private final String select;
    private final String update;
    private final String insert;
    private final boolean showsSkips;
    /** The place of the row at hand among all that were given. */
    private long position;

    private long inserted;
    private long changed;
    private long skipped;

    private RowByRowUpsert(Session session, LoadPlan plan, boolean dryRun) {
        this.session = session;
        this.plan = plan;
        this.dryRun = dryRun;
        for (int index = 0; index < plan.columns().size(); index++) {
            TableColumn column = plan.columns().get(index);
            if (plan.keys().contains(column.name())) {
                keys.add(index);
            } else if (column.generation() != TableColumn.Generation.FIXED_IDENTITY) {
                updated.add(index);
            }
            if (!dryRun || !(plan.isNew() || plan.added().contains(column))) {
                stored.add(index);
            }
        }
        this.select = session.statements(plan.id()).selectRow(names(stored), names(keys));
        this.update = session.statements(plan.id()).updateRow(names(updated), names(keys));
        this.insert = session.statements().insert(plan.id(), plan.columns(), 1);
        this.showsSkips = !dryRun && session.catalog().showsSkippedRows(plan.id());
    }

    static Route route(Load load) {
        load.context()
                .note(load.plan().name() + " was upserted row by row, which is slow. A faster way needs "
                        + load.session().traits().stageNeeds() + ".");
        RowLog log = new RowLog(load.context());
        ToLongFunction<Stage> noCopier = shared -> {
            throw load.needsStage();
        };
        return new Route(
                true,
                log::add,
                noCopier,
                rows -> new RowByRowUpsert(load.session(), load.plan(), load.isDryRun())
                        .publish(load.context(), log, rows));
    }

    /** Writes only the last row of each key, as a stage would, and returns how many a trigger skipped. */
    private long publish(RunContext context, RowLog log, long rows) {
        if (!dryRun) {
            session.lock(plan.id());
            session.markWritten();
        }
        List<Column> keyColumns = Lists.map(plan.keys(), key -> Column.of(key, plan.typeOf(key)));
        new Deduplicator(context, plan.keyPositions(), keyColumns, this::write)
                .beforeLast(log.read())
                .forEach(batch -> {});
        Comparison.report(context, inserted, changed - inserted - skipped, rows - changed);
        return skipped;
    }

    private Batch write(Batch batch, boolean[] overruled) {
        for (int row = 0; row < batch.size(); row++, position++) {
            try {
                if (!overruled[row]) {
                    upsert(batch, row);
                }
            } catch (SqlFailure e) {
                throw session.isAboutData(e) ? new RefusedRow(position, e) : e;
            }
        }
        return batch;
    }

    private void upsert(Batch batch, int row) {
        List<Boolean> same = stored.isEmpty()
                ? List.of()
                : session.list(select, old -> isSame(batch, row, old), cells(keys, batch, row));
        if (same.contains(true)) {
            return;
        }
        changed++;
        Object[] values = cells(same.isEmpty() ? stored : Lists.concat(updated, keys), batch, row);
        long count = dryRun ? 1 : session.update(same.isEmpty() ? insert : update, values);
        if (showsSkips && count == 0) {
            skipped++;
        } else if (same.isEmpty()) {
            inserted++;
        }
    }

    private boolean isSame(Batch batch, int row, ResultSet old) throws SQLException {
        boolean same = true;
        for (int index = 0, place = 1; index < batch.width(); index++) {
            TableColumn column = plan.columns().get(index);
            Vector values = batch.column(index);
            if (place > stored.size() || stored.get(place - 1) != index) {
                same &= values.isNull(row);
                continue;
            }
            boolean isKey = plan.keys().contains(column.name());
            if ((!isKey || column.type().loose()) && !holds(old, place, column, values.type(), values.get(row))) {
                if (isKey) {
                    throw StagePublisher.collision(plan, column, position, values.getString(row), old.getString(place));
                } else if (column.generation() == TableColumn.Generation.FIXED_IDENTITY) {
                    throw StagePublisher.changedIdentity(plan, column, position);
                }
                same = false;
            }
            place++;
        }
        return same;
    }

    /** Tells whether a stored value is what the database would make of a given one. */
    private boolean holds(ResultSet old, int place, TableColumn column, Type type, @Nullable Object given)
            throws SQLException {
        if (given instanceof Double number && old.getObject(place) instanceof Float single) {
            return single.equals(number.floatValue());
        }
        Object value;
        try {
            value = session.values().read(old, place, type);
        } catch (BadValueException e) {
            return false;
        }
        if (given instanceof BigDecimal number && value instanceof BigDecimal other) {
            return number.compareTo(other) == 0;
        } else if (given instanceof String text && value instanceof String other) {
            return switch (column.type().name()) {
                case "uuid", "uniqueidentifier" -> text.replace("-", "").equalsIgnoreCase(other.replace("-", ""));
                case "char", "nchar", "character" -> text.stripTrailing().equals(other.stripTrailing());
                default -> text.equals(other);
            };
        }
        return Objects.deepEquals(given, value);
    }

    private List<String> names(List<Integer> columns) {
        return TableColumn.names(columns.stream().map(plan.columns()::get).toList());
    }

    private static Object[] cells(List<Integer> columns, Batch batch, int row) {
        return Lists.map(columns, column -> new Values.Cell(batch.column(column), row))
                .toArray();
    }
}
