package dev.millrace.jdbc.internal.load.mode;

import static java.time.ZoneOffset.UTC;

import dev.millrace.Type;
import dev.millrace.internal.text.Errors;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.Validity;
import dev.millrace.jdbc.internal.dialect.KeyedStatements;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Values;
import dev.millrace.jdbc.internal.load.LoadPlan;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Ends and begins the versions of one load into a history table, all at one instant. */
final class Versions implements Comparison.Publisher {
    private final Session session;
    private final LoadPlan plan;
    private final KeyedStatements sql;
    private final Validity validity;
    private final Values.Cell time;

    /** The clock is read once the table is locked, so that loads which take turns keep their order. */
    Versions(Session session, LoadPlan plan, KeyedStatements sql, Validity validity, @Nullable Instant asOf) {
        this.session = session;
        this.plan = plan;
        this.sql = sql;
        this.validity = validity;
        this.time = asStored(Objects.requireNonNullElseGet(asOf, Instant::now));
    }

    @Override
    public void check(List<Comparison.Found> touched) {
        Optional<String> later = session.first(
                sql.latestAfter(validity), row -> Objects.requireNonNullElse(row.getString(1), ""), time, time);
        if (later.isPresent() && !later.get().isEmpty()) {
            throw Errors.mistake(plan.name() + " has a history up to " + later.get()
                    + ", and this load is as of " + time.vector().get(0)
                    + ". Time cannot run backwards: load the days in their order, or give a later asOf(...).");
        }
        for (Comparison.Found keys : touched) {
            String begun = sql.begunAt(keys.stage(), validity);
            Optional<String> key = session.first(
                    begun, row -> Values.quoteFirst(row, plan.keys().size()), time);
            if (key.isPresent()) {
                throw Errors.mistake("The version of the key " + key.get() + " in "
                        + plan.name() + " began at " + time.vector().get(0)
                        + ", and this load would end it at the same time. Give a later asOf(...).");
            }
        }
    }

    @Override
    public long remove(Comparison.Found keys) {
        session.markWritten();
        return session.update(sql.close(keys.stage()), time);
    }

    @Override
    public StagePublisher.Counts write(Comparison.Found changes) {
        long closed = remove(changes);
        List<String> carried = carriedColumns();
        long opened = carried.isEmpty() ? 0 : open(changes, carried, time, time);
        // MariaDB refuses an insert that lacks a required column even if it has no rows.
        opened += opened == changes.count() ? 0 : open(changes, List.of(), time);
        long skipped = session.catalog().showsSkippedRows(plan.id()) ? changes.count() - opened : 0;
        return new StagePublisher.Counts(Math.max(0, changes.count() - skipped - closed), skipped);
    }

    private long open(Comparison.Found changes, List<String> carried, Object... times) {
        List<String> primaryKey = plan.table().primaryKey();
        String id = primaryKey.size() == 1 && plan.lacking().containsAll(primaryKey) ? primaryKey.get(0) : null;
        String numbered = id != null && plan.table().column(id).type().type() == Type.INTEGER ? id : null;
        long last = numbered == null ? 0 : session.max(plan.id(), numbered);
        return session.update(sql.open(changes.stage(), validity, numbered, last, carried), times);
    }

    /** A new version keeps what the input does not give, except for what the database makes up or holds unique. */
    private List<String> carriedColumns() {
        Set<String> others = new HashSet<>(plan.columnNames());
        others.addAll(List.of(validity.from().name(), validity.to().name()));
        plan.table().keys().stream().filter(key -> key.size() == 1).forEach(others::addAll);
        return TableColumn.names(plan.table().columns().stream()
                .filter(column -> !column.isGenerated() && !others.contains(column.name()))
                .toList());
    }

    /** Cuts an instant to what the columns hold, since a database would round it, perhaps into the future. */
    private Values.Cell asStored(Instant instant) {
        Type type = validity.from().type().typeFor(Type.INSTANT);
        String misfit = null;
        for (ChronoUnit unit : List.of(ChronoUnit.MICROS, ChronoUnit.MILLIS, ChronoUnit.SECONDS)) {
            Instant cut = instant.truncatedTo(unit);
            Values.Cell cell = Values.Cell.of(type == Type.INSTANT ? cut : LocalDateTime.ofInstant(cut, UTC), type);
            misfit = misfit(validity.from(), cell);
            misfit = misfit != null ? misfit : misfit(validity.to(), cell);
            if (misfit == null) {
                return cell;
            }
        }
        throw Errors.mistake("The time of the load, " + instant + ", " + misfit + ". Give another with asOf(...).");
    }

    private @Nullable String misfit(TableColumn column, Values.Cell cell) {
        return column.type().misfit(cell.vector(), plan.name() + "." + column.name());
    }
}
