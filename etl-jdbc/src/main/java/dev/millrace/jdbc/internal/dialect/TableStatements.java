package dev.millrace.jdbc.internal.dialect;

import static dev.millrace.jdbc.internal.dialect.Statements.field;
import static dev.millrace.jdbc.internal.dialect.Statements.fields;
import static dev.millrace.jdbc.internal.dialect.Statements.match;
import static dev.millrace.jdbc.internal.dialect.Statements.named;

import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;

/**
 * The statements with which the modes compare and change the rows of one table. They are the same on every database.
 * One that is given a {@link Slice} takes its arguments.
 */
public record TableStatements(Statements sql, TableId table) {
    private static final String CHILD = "millrace_child";
    private static final String IN_NO_NAME = "\0";

    /** Selects some columns of all rows. Money would come as text in the server's locale. */
    public String selectAll(List<TableColumn> columns) {
        StringJoiner list = new StringJoiner(", ", "select ", " from " + sql.quote(table));
        for (TableColumn column : columns) {
            String name = sql.quote(column.name());
            list.add(column.type().name().equals("money") ? "cast(" + name + " as decimal(23,4)) as " + name : name);
        }
        return list.toString();
    }

    /** The table is in the current schema, which SQLite would not let the statement name. */
    public String createIndex(String name, List<String> columns) {
        return "create index " + sql.quote(name) + " on " + sql.quote(table.name()) + " (" + sql.quoteAll(columns)
                + ")";
    }

    /** Takes a definition such as {@code check (n > 0)}. */
    public String addConstraint(String name, String definition) {
        return "alter table " + sql.quote(table) + " add constraint " + sql.quote(name) + " " + definition;
    }

    public String dropConstraint(String name) {
        return "alter table " + sql.quote(table) + " drop constraint " + sql.quote(name);
    }

    /** Selects the values of one of the table's foreign keys that no row of its parent has. */
    public String orphans(ForeignKey key) {
        List<Field<Object>> values =
                key.childColumns().stream().map(column -> field(CHILD, column)).toList();
        Condition whole = DSL.and(values.stream().map(Field::isNotNull).toList());
        Condition points = match(key.parent().name(), key.parentColumns(), CHILD, key.childColumns());
        Condition hasParent =
                DSL.exists(DSL.selectOne().from(named(key.parent())).where(points));
        return sql.render(DSL.select(values).from(named(table).as(CHILD)).where(whole.andNot(hasParent)));
    }

    public String count(Slice slice) {
        return "select count(*) from " + sql.quote(table) + " where " + slice.inside();
    }

    public String delete(Slice slice) {
        return "delete from " + sql.quote(table) + " where " + slice.inside();
    }

    public String rowsWithValue(String... columns) {
        return sql.render(DSL.selectOne()
                .from(named(table))
                .where(DSL.or(
                        fields(List.of(columns)).stream().map(Field::isNotNull).toList())));
    }

    public String dropColumns(List<String> columns) {
        return sql.render(DSL.alterTable(named(table)).dropColumns(fields(columns)));
    }

    /** Sets a column to null in every row. */
    public String clear(String column) {
        return sql.render(DSL.update(named(table)).set(Map.of(field(column), DSL.inline((Object) null))));
    }

    /** Selects some columns of the row whose keys are the arguments. */
    public String selectRow(List<String> columns, List<String> keys) {
        return sql.render(DSL.select(fields(columns)).from(named(table)).where(areArguments(keys)));
    }

    /** Updates one row. The arguments are the columns' values, and then the keys. */
    public String updateRow(List<String> columns, List<String> keys) {
        Map<Field<Object>, Field<Object>> values = new LinkedHashMap<>();
        columns.forEach(column -> values.put(field(column), parameter()));
        return sql.render(DSL.update(named(table)).set(values).where(areArguments(keys)));
    }

    /** Selects the positions of the staged rows that lie outside a slice, whose condition may name the table. */
    public String stagedOutside(Stage stage, Slice slice) {
        String position = sql.quote(stage.position());
        return "select " + position + " from " + sql.quote(stage.id()) + " " + sql.quote(table.name()) + " where "
                + slice.outside() + " order by " + position;
    }

    /** Deletes the rows of a slice that none of some foreign keys, of which there is at least one, references. */
    public String deleteUnreferenced(Slice slice, List<ForeignKey> references) {
        List<Condition> free = Lists.map(references, key -> isReferenced(key).not());
        return within(slice, DSL.deleteFrom(named(table))::where, DSL.and(free));
    }

    /** Selects, in order, some columns of the rows of a slice that a foreign key references. */
    public String referenced(Slice slice, ForeignKey reference, List<String> columns) {
        return within(slice, DSL.select(fields(columns)).from(named(table))::where, isReferenced(reference))
                + " order by " + sql.quoteAll(columns);
    }

    /** Counts the rows of a slice that a foreign key references. */
    public String countReferenced(ForeignKey reference, Slice slice) {
        return within(slice, DSL.selectCount().from(named(table))::where, isReferenced(reference));
    }

    /**
     * Renders a statement whose rows must be in a slice and meet a condition, which is slower to test and so comes second. The slice
     * goes in as text afterwards, since jOOQ would read its braces and question marks as a template.
     */
    private String within(Slice slice, Function<Condition, QueryPart> where, Condition more) {
        return sql.render(where.apply(DSL.condition(IN_NO_NAME).and(more)))
                .replace("(" + IN_NO_NAME + ")", slice.inside());
    }

    /** A row's reference to itself does not count. */
    private Condition isReferenced(ForeignKey reference) {
        Condition points = match(table.name(), reference.parentColumns(), CHILD, reference.childColumns());
        Condition itself = match(table.name(), reference.parentColumns(), CHILD, reference.parentColumns());
        return DSL.exists(DSL.selectOne()
                .from(named(reference.child()).as(CHILD))
                .where(reference.isSelfReference() ? points.and(itself.not()) : points));
    }

    private static Condition areArguments(List<String> keys) {
        return DSL.and(keys.stream().map(key -> field(key).eq(parameter())).toList());
    }

    /** No constant, since the first value has jOOQ load all its data types, which a plain load can do without. */
    private static Field<Object> parameter() {
        return DSL.val((Object) null);
    }
}
