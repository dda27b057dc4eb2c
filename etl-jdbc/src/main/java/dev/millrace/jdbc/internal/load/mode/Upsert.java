package dev.millrace.jdbc.internal.load.mode;

import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.dialect.Catalog;
import dev.millrace.jdbc.internal.dialect.KeyedStatements;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import dev.millrace.jdbc.internal.load.KeyedMode;
import dev.millrace.jdbc.internal.load.Load;
import dev.millrace.jdbc.internal.load.LoadPlan;
import dev.millrace.jdbc.internal.load.Route;
import java.util.List;
import java.util.Optional;

/** Updates the rows that differ from the input's rows of the same keys, and inserts the others. Where a key comes twice, the last row wins. */
public record Upsert(List<String> keys, boolean deletesMissing) implements KeyedMode {
    @Override
    public Rules rules() {
        return new Rules("upsert into", OldRows.MATCHED, keys, Slice.WHOLE);
    }

    @Override
    public boolean loadsInParts() {
        return !deletesMissing;
    }

    @Override
    public KeyedMode deletingMissing() {
        return new Upsert(keys, true);
    }

    @Override
    public int furtherKeyColumns() {
        return 0;
    }

    @Override
    public TableInfo define(TableInfo plain, List<String> storedKeys, Catalog catalog) {
        return plain;
    }

    @Override
    public void check(LoadPlan plan, Catalog catalog) {
        if (!plan.table().isUniqueIn(plan.keys())) {
            List<String> partial = catalog.partialIndexes(plan.id());
            String has = partial.isEmpty()
                    ? " has none that covers all rows"
                    : " has only " + Messages.quoteAll(partial) + ", with a WHERE or an expression";
            throw Errors.mistake("upsert(...) needs a primary key or unique index on " + Messages.quoteAll(plan.keys())
                    + ", and " + plan.name() + has + ". Add one, or let an upsert create the table.");
        }
    }

    @Override
    public Route start(Load load) {
        KeyedStatements sql =
                load.session().statements(load.plan().id(), load.plan().keys());
        Comparison comparison = new Comparison(load, sql);
        Optional<Route> staged = comparison.route(() -> new Merge(load, sql));
        return staged.orElseGet(
                () -> deletesMissing ? comparison.refuse("deleteMissing()") : RowByRowUpsert.route(load));
    }

    private record Merge(Load load, KeyedStatements sql) implements Comparison.Publisher {
        /** No delete cascades. A row that is still referenced has until the commit to be freed. */
        @Override
        public long remove(Comparison.Found keys) {
            Session session = load.session();
            LoadPlan plan = load.plan();
            session.catalog()
                    .prepareDelete(plan.id(), Slice.WHOLE, "deleteMissing() cannot delete from " + plan.name());
            return StaleRows.remove(
                    load, session.catalog().references(plan.id()), plan.keys(), sql.staged(keys.stage()));
        }

        @Override
        public StagePublisher.Counts write(Comparison.Found changes) {
            List<String> keys = load.plan().keys();
            List<TableColumn> updated = Lists.filter(load.plan().columns(), column -> !keys.contains(column.name()));
            return new StagePublisher(load).merge(changes.stage(), changes.count(), keys, updated);
        }
    }
}
