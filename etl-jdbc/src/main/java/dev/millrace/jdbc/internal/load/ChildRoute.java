package dev.millrace.jdbc.internal.load;

import dev.millrace.Column;
import dev.millrace.Origin;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.table.Batches;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.dialect.IdentityInsert;
import dev.millrace.jdbc.internal.dialect.KeyedStatements;
import dev.millrace.jdbc.internal.dialect.RowWriter;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.load.ChildTable.ParentSource;
import dev.millrace.jdbc.internal.load.ChildTable.Parents;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchBuilder;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.Spool;
import dev.millrace.spi.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A mode's route for rows that have children. It is given each row's lists after its columns, keeps them until the parents
 * are published, and then writes the children.
 *
 * <p>A parent's primary key is in the input, or is the column's default, or is sought by another key of the input, or else is
 * told by the insert that generates it.
 */
final class ChildRoute {

    private final Load load;
    private final Session session;
    private final LoadPlan plan;
    private final List<ChildTable> children;
    private final List<String> primaryKey;
    private final List<String> given;

    /** For each row that was sent, its lists and then a key. */
    private final RowLog log;

    ChildRoute(Load load, List<ChildTable> children) {
        this.load = load;
        this.session = load.session();
        this.plan = load.plan();
        this.children = children;
        this.primaryKey = plan.table().primaryKey();
        this.given = plan.columnNames();
        this.log = new RowLog(load.context());
    }

    Route start() {
        boolean isKeyed = !plan.keys().isEmpty();
        if (plan.input().size() == 0 || (!isKeyed && given.containsAll(primaryKey))) {
            return withKeyOfInput(primaryKey, () -> this::asLogged);
        }
        List<String> key = plan.rowKey();
        // Before the first write, after which an H2 file needs a second connection for a stage.
        Optional<StagingTable> stage =
                key.isEmpty() ? Optional.empty() : load.tryStage(plan.table().columns(key), key);
        if (stage.isPresent()) {
            return withKeyOfInput(key, () -> matched(stage.get(), key));
        } else if (isKeyed) {
            throw Errors.mistake(plan.spec().what() + " is refused: an upsert with children(...) needs "
                    + session.traits().stageNeeds() + ".");
        }
        TableColumn id = plan.table().column(primaryKey.get(0));
        if (primaryKey.size() > 1 || given.isEmpty() || !id.fillsItself() || id.isComputed()) {
            throw Errors.mistake("children(...) cannot tell the primary key of a new row of " + plan.name()
                    + ". Give the input " + Messages.quoteAll(primaryKey) + ".");
        }
        return id.isIdentity() ? withIdentity(id) : withDefault(id);
    }

    /** Deletes the children of the rows that a replace covers, and starts the mode's own route. */
    private Route startMode(LoadPlan own) {
        if (isReplacing()) {
            Slice slice = plan.spec().slice();
            String parents = " from " + session.quote(plan.id()) + " where " + slice.inside();
            session.lock(plan.id());
            children.forEach(child -> child.delete(slice.isWhole() ? null : parents, slice.arguments()));
        }
        return plan.spec().mode().start(load.with(own));
    }

    private boolean isReplacing() {
        return plan.spec().replacesRows() && !plan.isLaterPart();
    }

    private Route withKeyOfInput(List<String> key, Supplier<ParentSource> published) {
        Route route = startMode(plan);
        RowWriter writer = route.writer().writingBy(batch -> {
            log(batch, Lists.map(key, column -> batch.column(given.indexOf(column))));
            route.writer().write(own(batch));
        });
        return thenChildren(route, writer, published);
    }

    private Route withDefault(TableColumn id) {
        Route route = startMode(plan.withColumn(id));
        ColumnDefault ids = new ColumnDefault(session, plan.withColumn(id), given.size(), route.writer()::flush);
        RowWriter writer = route.writer().writingBy(batch -> {
            Vector keys = ids.fill(Vector.ofNulls(plan.typeOf(id.name()), batch.size()), new RowFaults());
            log(batch, List.of(keys));
            route.writer().write(own(batch).withColumn(given.size(), keys));
        });
        return thenChildren(route, writer, () -> this::asLogged);
    }

    /** A replace is given no column, so it only deletes. */
    private Route withIdentity(TableColumn id) {
        Route route = isReplacing() ? startMode(plan.withoutColumns()) : Route.nowhere(load);
        IdentityInsert insert = new IdentityInsert(session, plan.id(), plan.columns(), id, plan.typeOf(id.name()));
        return thenChildren(route, batch -> log(batch, List.of(insert.write(own(batch)))), () -> this::asLogged);
    }

    /** Returns a route with another writer, which writes the children once it has published the parents. */
    private Route thenChildren(Route route, RowWriter writer, Supplier<ParentSource> published) {
        return new Route(route.isStaged(), writer, route.copier(), rows -> {
            long skipped = route.publisher().applyAsLong(rows);
            ParentSource parents = published.get();
            for (ChildTable child : children) {
                if (load.isDryRun()) {
                    parents.forEach(some -> child.count(some.lists()));
                } else {
                    child.write(parents);
                }
            }
            return skipped;
        });
    }

    private void asLogged(Consumer<Parents> action) {
        log.forEach((batch, first) ->
                action.accept(new Parents(keyOf(batch), batch, Batches.sequence(first, batch.size()))));
    }

    /** Seeks the rows of the logged keys, and under an upsert deletes their children. Of the rows with one key, the last has the children. */
    private ParentSource matched(StagingTable staging, List<String> key) {
        Stage stage = staging.stage();
        staging.fill(writer -> log.forEach((batch, first) -> writer.write(keyOf(batch))));
        KeyedStatements sql = session.statements(plan.id(), key);
        if (!load.isDryRun() && !plan.keys().isEmpty()) {
            children.forEach(child -> child.delete(sql.stagedRows(stage), List.of()));
        }
        Spool found = load.isDryRun()
                ? spool(sql.lastPositions(stage), List.of())
                : spool(sql.lastPositionsWith(stage, primaryKey), primaryKey);
        staging.drop();
        return action -> join(found.read(), action);
    }

    /** Keeps the result of a query for a position and some columns of the table. */
    private Spool spool(String query, List<String> key) {
        List<Column> columns = new ArrayList<>(List.of(Column.of("0", Type.INTEGER)));
        key.forEach(name -> columns.add(Column.of(String.valueOf(columns.size()), plan.typeOf(name))));
        BatchBuilder pending = new BatchBuilder(Schema.of(columns));
        Spool spool = load.context().newSpool();
        session.forEach(query, row -> {
            @Nullable Object[] values = new Object[columns.size()];
            for (int at = 0; at < values.length; at++) {
                values[at] = session.values().read(row, at + 1, columns.get(at).type());
            }
            pending.append(Origin.UNKNOWN, values);
            if (pending.isFull()) {
                spool.write(pending.build());
            }
        });
        spool.write(pending.build());
        return spool;
    }

    /** Pairs rows of ascending positions and primary keys with the logged lists. */
    private void join(BatchStream found, Consumer<Parents> action) {
        Deque<Batch> next = new ArrayDeque<>();
        Runnable advance = () -> Optional.ofNullable(found.next()).ifPresent(next::add);
        advance.run();
        log.forEach((batch, first) -> {
            while (!next.isEmpty()) {
                Batch keys = next.remove();
                IntPredicate inside = row -> keys.column(0).getLong(row) < first + batch.size();
                Batch here = Batches.filter(keys, inside);
                int[] rows = new int[here.size()];
                Arrays.setAll(rows, row -> (int) (here.column(0).getLong(row) - first));
                action.accept(new Parents(columnsFrom(here, 1), batch.filter(rows, rows.length), here.column(0)));
                if (here.size() < keys.size()) {
                    next.add(Batches.filter(keys, inside.negate()));
                    return;
                }
                advance.run();
            }
        });
    }

    static Batch columnsFrom(Batch batch, int first) {
        return Batches.select(batch, IntStream.range(first, batch.width()).toArray());
    }

    private void log(Batch sent, List<Vector> key) {
        Batch logged = columnsFrom(sent, given.size());
        for (Vector column : key) {
            logged = logged.withColumn(logged.width(), column);
        }
        log.add(logged);
    }

    private Batch keyOf(Batch logged) {
        return columnsFrom(logged, children.size());
    }

    private Batch own(Batch sent) {
        return sent.withColumns(sent.columns(given.size()));
    }
}
