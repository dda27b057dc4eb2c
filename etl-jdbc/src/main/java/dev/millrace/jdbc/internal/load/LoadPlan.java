package dev.millrace.jdbc.internal.load;

import dev.millrace.Column;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.jdbc.internal.catalog.Definition;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.catalog.TableName;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.load.lookup.DimensionTable;
import dev.millrace.jdbc.internal.load.lookup.LookupPlan;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The input bound to its target. Making one changes nothing.
 *
 * @param table the target as it will be
 * @param isNew whether it has to be created
 * @param added the columns to add to it, if it exists
 * @param keys the stored names of the mode's keys
 * @param isLaterPart whether earlier rows of the same load have been published; see {@link LoadMode#loadsInParts}
 */
public record LoadPlan(
        LoadSpec spec,
        Schema input,
        TableInfo table,
        boolean isNew,
        List<TableColumn> added,
        Mapping mapping,
        List<String> keys,
        List<LookupPlan> lookups,
        List<ChildPlan> children,
        boolean isLaterPart)
        implements Serializable {

    /**
     * Which of the input's columns goes where.
     *
     * @param sources the positions of those that go into the target, or whose ids do
     * @param names what each of them is called once lookups have swapped it
     * @param columns the column of the target for each of them
     */
    record Mapping(List<Integer> sources, List<String> names, List<TableColumn> columns) implements Serializable {}

    /** Returns the plan for an input with no columns. */
    static LoadPlan withoutInput(LoadSpec spec, TableInfo table) {
        Mapping none = new Mapping(List.of(), List.of(), List.of());
        return new LoadPlan(spec, Schema.of(), table, false, List.of(), none, List.of(), List.of(), List.of(), false);
    }

    /** Returns the plan for rows that have been fitted, and are written without some columns. */
    LoadPlan part(BitSet absent, boolean later) {
        List<Integer> kept = IntStream.range(0, columns().size())
                .filter(at -> !absent.get(at))
                .boxed()
                .toList();
        Mapping some = new Mapping(
                Lists.map(kept, this::source), Lists.map(kept, this::nameOf), Lists.map(kept, columns()::get));
        return new LoadPlan(spec, input, table, isNew && !later, added, some, keys, lookups, children, later);
    }

    public LoadPlan withoutColumns() {
        BitSet all = new BitSet();
        all.set(0, columns().size());
        return part(all, isLaterPart);
    }

    /** Returns the plan for rows that have been fitted, and are written with one more column, which the input lacks. */
    LoadPlan withColumn(TableColumn more) {
        List<String> names = Lists.concat(mapping.names(), List.of(more.name()));
        Mapping all = new Mapping(mapping.sources(), names, Lists.concat(columns(), List.of(more)));
        return new LoadPlan(spec, input, table, isNew, added, all, keys, lookups, children, isLaterPart);
    }

    /** Returns the plan for a table in which a column has another type. One that had no values counts as added. */
    LoadPlan withChanged(TableColumn column, boolean hadNoValues) {
        TableInfo changed = table.with(column);
        Mapping same = new Mapping(mapping.sources(), mapping.names(), changed.columns(columnNames()));
        List<TableColumn> fresh = hadNoValues ? Lists.concat(added, List.of(column)) : added;
        return new LoadPlan(spec, input, changed, isNew, fresh, same, keys, lookups, children, isLaterPart);
    }

    LoadPlan with(LoadSpec.Option option) {
        LoadSpec changed = spec.with(option);
        return new LoadPlan(changed, input, table, isNew, added, mapping, keys, lookups, children, isLaterPart);
    }

    LoadPlan withChildren(List<ChildPlan> bound) {
        return new LoadPlan(spec, input, table, isNew, added, mapping, keys, lookups, bound, isLaterPart);
    }

    public TableId id() {
        return table.id();
    }

    /** Returns the target's name as the user wrote it, for messages. */
    public TableName name() {
        return spec.table();
    }

    /** Returns the columns of the target that the rows give, in the rows' order. */
    public List<TableColumn> columns() {
        return mapping.columns();
    }

    public List<String> columnNames() {
        return TableColumn.names(columns());
    }

    /** Returns the positions of the keys among the {@link #columns}. */
    public int[] keyPositions() {
        return keys.stream().mapToInt(columnNames()::indexOf).toArray();
    }

    /** Returns a key that finds every row of the input again, or none. */
    public List<String> rowKey() {
        List<String> neverNull = TableColumn.names(Lists.filter(columns(), column -> !column.nullable()));
        return !keys.isEmpty()
                ? keys
                : table.keys().stream()
                        .filter(neverNull::containsAll)
                        .findFirst()
                        .orElse(List.of());
    }

    /** Returns the position in the input of one of the {@link #columns}. */
    public int source(int column) {
        return mapping.sources().get(column);
    }

    /** Returns the input's column for one of the {@link #columns}. */
    public Column from(int column) {
        return input.column(source(column));
    }

    /** Returns the type in which the values of a column of a key are written and read. */
    public Type typeOf(String key) {
        int column = columnNames().indexOf(key);
        Type given = column < 0
                ? Type.INTEGER
                : lookupAt(column)
                        .map(DimensionTable::idType)
                        .orElse(from(column).type());
        return table.column(key).type().typeFor(given);
    }

    /** Returns what the user calls one of the {@link #columns}. */
    String nameOf(int column) {
        return mapping.names().get(column);
    }

    Optional<LookupPlan> lookupAt(int column) {
        return lookups.stream().filter(each -> each.input() == source(column)).findFirst();
    }

    /** Returns the name of the column that gets the ids of a lookup. */
    String idColumn(LookupPlan lookup) {
        return columns().get(mapping.sources().indexOf(lookup.input())).name();
    }

    /** Returns the foreign keys to the table, but for those of the children that the load replaces first. */
    public List<ForeignKey> references(Session session) {
        return Lists.filter(
                session.catalog().references(id()), key -> children.stream().noneMatch(child -> child.owns(key)));
    }

    /** Returns the columns of the input from which some of the {@link #columns} are made. */
    BitSet sourcesOf(BitSet some) {
        BitSet needed = new BitSet();
        some.stream().map(this::source).forEach(needed::set);
        some.stream()
                .forEach(column ->
                        lookupAt(column).ifPresent(lookup -> lookup.inputs().forEach(needed::set)));
        return needed;
    }

    /** Returns the columns into which the values of a column of the input go, in the target or in dimensions. */
    List<TableColumn> destinations(int source) {
        List<TableColumn> all = new ArrayList<>();
        for (LookupPlan lookup : Lists.filter(lookups, each -> each.inputs().contains(source))) {
            all.add(lookup.values().get(lookup.inputs().indexOf(source)));
        }
        int column = mapping.sources().indexOf(source);
        return column < 0 || lookupAt(column).isPresent()
                ? all
                : Lists.concat(all, List.of(columns().get(column)));
    }

    /** Tells whether a column of the input goes only into text columns. A list of children may go into any. */
    boolean staysText(int source) {
        List<TableColumn> targets = destinations(source);
        return !targets.isEmpty()
                && targets.stream().allMatch(target -> target.type().type() == Type.TEXT);
    }

    /** Returns the columns that get the input's values or their ids. */
    public List<TableColumn> written() {
        List<TableColumn> all = new ArrayList<>(columns());
        lookups.forEach(lookup -> all.addAll(lookup.written()));
        children.forEach(child -> all.addAll(child.plan().columns()));
        return all;
    }

    /** Returns the tables that get rows: those of the lookups by name, the target, and those of the children. */
    List<TableInfo> tables() {
        List<TableInfo> all = new ArrayList<>(Lists.map(lookups, LookupPlan::table));
        all.sort(Comparator.comparing(TableInfo::id));
        all.add(table);
        children.forEach(child -> all.add(child.plan().table()));
        return all;
    }

    /** Returns the columns that a new row needs and that the input lacks. */
    public List<String> lacking() {
        Set<String> given = new HashSet<>(columnNames());
        List<TableColumn> required =
                Lists.filter(table.columns(), column -> !column.nullable() && !column.fillsItself());
        return Lists.filter(TableColumn.names(required), name -> !given.contains(name));
    }

    /** Returns what has to be created or altered before the first row, with each table after those that it references. */
    List<Definition> definitions() {
        Set<Definition> all = new LinkedHashSet<>();
        Lists.filter(lookups, LookupPlan::isNew)
                .forEach(lookup -> all.add(Definition.create(lookup.table(), List.of())));
        all.addAll(ownDefinition(lookupKeys()));
        children.forEach(child -> all.addAll(child.plan().ownDefinition(List.of(child.reference()))));
        return List.copyOf(all);
    }

    /** Returns the foreign keys to the lookup tables that a created target gets. */
    List<ForeignKey> lookupKeys() {
        return Lists.map(
                lookups,
                lookup -> new ForeignKey(
                        id(),
                        List.of(idColumn(lookup)),
                        lookup.table().id(),
                        List.of(lookup.id().name())));
    }

    private List<Definition> ownDefinition(List<ForeignKey> foreignKeys) {
        return isNew || !added.isEmpty() ? List.of(new Definition(table, added, foreignKeys)) : List.of();
    }
}
