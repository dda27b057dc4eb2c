package dev.millrace.jdbc.internal.load;

import static dev.millrace.internal.text.Errors.mistake;

import dev.millrace.Column;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.steps.ListItems;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.text.Names;
import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The items of one list bound to their child table.
 *
 * @param source the position of the input's column that holds the lists; -1 if no row has an item
 * @param column the name of that column
 * @param fields the positions, among the fields of the items, of those that are written
 * @param plan the load of rows that have the parent's key, the position if it is wanted, and then those fields
 * @param reference from the child table to the parent's primary key
 */
public record ChildPlan(
        ChildSpec spec,
        int source,
        String column,
        @Nullable ListItems items,
        List<Integer> fields,
        LoadPlan plan,
        ForeignKey reference) {
    private static final List<LoadSpec.Option> INHERITED =
            List.of(LoadSpec.Option.ADD_COLUMNS, LoadSpec.Option.MUST_EXIST, LoadSpec.Option.DEFAULTS_FOR_NULLS);

    /** Binds the scanned items, if the input has their column. A missing table waits for a load that has an item to define it by. */
    static Optional<ChildPlan> of(
            ChildSpec spec, @Nullable ListItems items, LoadPlan parent, Session session, Tables tables) {
        check(spec, parent, tables);
        Schema found = items == null ? Schema.of() : items.schema();
        List<Column> columns = new ArrayList<>();
        for (String key : parent.table().primaryKey()) {
            columns.add(Column.of(spec.parentId().get(columns.size()), parent.typeOf(key)));
        }
        if (spec.position() != null) {
            columns.add(Column.of(spec.position(), Type.INTEGER));
        }
        List<Integer> fields = writtenFields(spec, found);
        fields.forEach(field -> columns.add(found.column(field)));

        LoadSpec load = spec.position() == null ? spec.load() : spec.load().withPrimaryKey(spec.ownColumns());
        for (LoadSpec.Option option : INHERITED) {
            load = parent.spec().has(option) ? load.with(option) : load;
        }
        Planner planner = new Planner(session, tables, load, Schema.of(columns));
        LoadPlan plan = found.size() == 0 ? planner.bind() : planner.plan();
        if (plan.isNew() && found.size() == 0) {
            return Optional.empty();
        }
        plan = plan.isNew() ? withTypesOfKey(plan, parent, session) : plan;
        List<String> parentId = plan.columnNames().subList(0, spec.parentId().size());
        ForeignKey reference =
                new ForeignKey(plan.id(), parentId, parent.id(), parent.table().primaryKey());
        int source = found.size() == 0 ? -1 : ListItems.columnOf(spec.list(), parent.input());
        String column = source < 0 ? spec.list() : parent.input().column(source).name();
        return Optional.of(new ChildPlan(spec, source, column, source < 0 ? null : items, fields, plan, reference));
    }

    /** Tells whether a foreign key is the one by which these children reference their parents. */
    boolean owns(ForeignKey key) {
        return key.child().equals(reference.child()) && reference.childColumns().containsAll(key.childColumns());
    }

    private static void check(ChildSpec spec, LoadPlan parent, Tables tables) {
        List<String> key = parent.table().primaryKey();
        TableId child = tables.idOf(spec.load().table());
        List<TableId> all = Lists.concat(
                List.of(parent.id()),
                Lists.map(
                        parent.spec().children(),
                        other -> tables.idOf(other.load().table())));
        if (key.isEmpty()) {
            throw mistake(
                    spec + " gives each child the primary key of " + parent.name() + ", which has none. Add one.");
        } else if (key.size() != spec.parentId().size()) {
            throw mistake("The primary key of " + parent.name() + " is " + Messages.quoteAll(key)
                    + ", so parentId(...) must name a column of " + spec.load().table() + " for each.");
        } else if (Lists.filter(all, other -> Tables.areAlike(child, other)).size() > 1) {
            throw mistake(spec + " needs a table of its own, and this load writes other rows to "
                    + spec.load().table() + " too.");
        }
        boolean isMissing = parent.input().size() > 0 && ListItems.columnOf(spec.list(), parent.input()) < 0;
        for (int column = 0; isMissing && column < parent.columns().size(); column++) {
            // A misspelt list would become a column of the parent.
            if (parent.from(column).type() == Type.JSON
                    && (parent.isNew()
                            || parent.added().contains(parent.columns().get(column)))) {
                throw mistake(spec + " names no column of the input, which has nested values in "
                        + Messages.quote(parent.from(column).name())
                        + ". Mend the name or, if no row has children, say ensureColumn(name, Type.JSON).");
            }
        }
    }

    /** An item's own field for its parent gives way to the key that the parent has in the table. */
    private static List<Integer> writtenFields(ChildSpec spec, Schema found) {
        Names names = new Names(found.names());
        Names snakeNames = new Names(Planner.snakeForms(found.names()));
        String position = spec.position();
        if (position != null && Math.max(names.find(position), snakeNames.find(position)) >= 0) {
            throw mistake("The items of " + spec + " have a field " + Messages.quote(position)
                    + " already. Leave out position(...), or name another column.");
        }
        List<Integer> fields =
                new ArrayList<>(IntStream.range(0, found.size()).boxed().toList());
        spec.parentId().forEach(name -> fields.removeAll(List.of(names.find(name), snakeNames.find(name))));
        return fields;
    }

    private static LoadPlan withTypesOfKey(LoadPlan created, LoadPlan parent, Session session) {
        LoadPlan plan = created;
        List<String> key = parent.table().primaryKey();
        for (int part = 0; part < key.size(); part++) {
            TableColumn column = parent.table().column(key.get(part));
            ColumnType type = parent.isNew() && column.isIdentity() ? Planner.idType(session) : column.type();
            plan = plan.withChanged(TableColumn.plain(plan.columns().get(part).name(), type, false), false);
        }
        return plan;
    }
}
