package dev.millrace.jdbc.internal.copy;

import static dev.millrace.internal.text.Errors.mistake;

import dev.millrace.Source;
import dev.millrace.Type;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.text.Names;
import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.dialect.Catalog;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Tables;
import dev.millrace.jdbc.internal.dialect.Traits;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The target's tables as a copy will leave them. Making one changes nothing. An existing table stays as it is. */
final class CopyPlan {
    private static final int LONGEST_NAME = 55;

    /** The tables that have to be created. */
    final Set<TableId> created = new LinkedHashSet<>();

    /** The foreign keys of the created tables. */
    final List<ForeignKey> foreignKeys = new ArrayList<>();

    /** For each created table, the names of its indexes by their columns. */
    final Map<TableId, Map<List<String>, String>> indexes = new LinkedHashMap<>();

    /** A sentence for each thing that the created tables lack. */
    final List<String> leftOut = new ArrayList<>();

    private final Session session;
    private final Catalog catalog;
    private final Tables tables;
    private final ColumnTypes types;
    private final Map<TableId, SourceTable> sources = new LinkedHashMap<>();
    private final Map<TableId, TableInfo> definitions = new HashMap<>();

    CopyPlan(Traits source, Session target, List<SourceTable> copied) {
        this.session = target;
        this.catalog = target.catalog();
        this.tables = new Tables(catalog);
        this.types = new ColumnTypes(source, target);
        copied.forEach(this::addTable);
        created.forEach(table -> source(table).foreignKeys().forEach(key -> addForeignKey(table, key)));
        // A parent's column may itself take its type from another, so this is repeated.
        for (int round = 0; round < foreignKeys.size(); round++) {
            if (foreignKeys.stream().filter(this::takeParentsTypes).toList().isEmpty()) {
                break;
            }
        }
        sources.keySet().stream().filter(table -> !created.contains(table)).forEach(this::noteMissingForeignKeys);
        created.forEach(this::addIndexes);
        created.forEach(this::addIdentity);
    }

    SourceTable source(TableId table) {
        return Objects.requireNonNull(sources.get(table));
    }

    References references() {
        List<ForeignKey> keys = new ArrayList<>(foreignKeys);
        sources.keySet().stream()
                .filter(table -> !created.contains(table))
                .forEach(table -> keys.addAll(catalog.references(table)));
        return new References(List.copyOf(sources.keySet()), keys);
    }

    TableInfo definition(TableId table) {
        return Objects.requireNonNull(definitions.get(table));
    }

    /** Returns the source's rows, in the columns that the target takes values for. */
    Source rows(TableId table) {
        String advice = " Add the column there, or drop the table, which the copy then creates anew.";
        List<TableColumn> columns = new ArrayList<>(source(table).info().columns());
        columns.removeIf(column ->
                tables.requireColumn(definition(table), column.name(), advice).isComputed());
        return source(table).rows(columns);
    }

    /** Returns a name for something of a table. Most databases want it to be the only one in the schema. */
    String nameIn(TableId table, String name) {
        String own = Names.fold(name).startsWith(Names.fold(table.name()) + "_") ? name : table.name() + "_" + name;
        boolean fits = own.getBytes(StandardCharsets.UTF_8).length <= LONGEST_NAME;
        return catalog.storedName(fits ? own : "n" + Integer.toHexString(own.hashCode()) + "_" + own);
    }

    private void addTable(SourceTable table) {
        TableId id = tables.idOf(table.targetName());
        Optional<TableInfo> existing = tables.find(table.targetName());
        if (sources.keySet().stream().anyMatch(other -> Tables.areAlike(other, id))) {
            throw mistake(
                    "Two of the tables would be copied to " + id.name() + ". Name only one of them in copyTo(...).");
        }
        sources.put(id, table);
        definitions.put(id, existing.orElseGet(() -> define(table, id)));
        if (existing.isEmpty()) {
            created.add(id);
        }
    }

    private TableInfo define(SourceTable table, TableId id) {
        TableInfo definition = define(table, id, false);
        if (!catalog.holdsLengths(definition) && !types.keepsTypes()) {
            leftOut.add(
                    "The lengths of the text columns of " + table.name() + ", with which its rows would be too wide.");
            definition = define(table, id, true);
        }
        Predicate<TableColumn> hasDefault = column -> column.defaultSql() != null && !column.isGenerated();
        Predicate<TableColumn> isNoKey = column -> !table.info().primaryKey().equals(List.of(column.name()));
        leaveOut("The defaults of ", table, hasDefault, ".");
        leaveOut("The expressions of ", table, TableColumn::isComputed, ", whose values were copied.");
        leaveOut("The identities of ", table, isNoKey.and(TableColumn::isIdentity), ", which are not the primary key.");
        leaveOut(
                "The types of ",
                table,
                column -> types.becomesText(table, column),
                ", whose values were copied as text.");
        return definition;
    }

    private TableInfo define(SourceTable table, TableId id, boolean roomy) {
        TableInfo source = table.info();
        List<TableColumn> columns = new ArrayList<>();
        for (TableColumn column : source.columns()) {
            int keyColumns = source.keys().stream()
                    .filter(key -> key.contains(column.name()))
                    .mapToInt(List::size)
                    .max()
                    .orElse(0);
            ColumnType type = types.of(table, column, keyColumns, roomy);
            columns.add(TableColumn.plain(catalog.storedName(table.plain(column.name())), type, column.nullable()));
        }
        Stream<List<String>> unique = source.uniqueKeys().stream().map(key -> stored(table, key));
        return new TableInfo(
                id,
                columns,
                stored(table, source.primaryKey()),
                unique.distinct().toList());
    }

    private void addForeignKey(TableId child, ForeignKey key) {
        String reason = " was not copied.";
        for (TableId parent : sources.keySet()) {
            if (Tables.areAlike(source(parent).info().id(), key.parent())) {
                List<String> to = columnsOf(parent, key.parentColumns());
                if (definition(parent).keys().stream().map(Set::copyOf).anyMatch(Set.copyOf(to)::equals)) {
                    foreignKeys.add(
                            new ForeignKey("", child, columnsOf(child, key.childColumns()), parent, to, key.options()));
                    return;
                }
                reason = " has no such key.";
            }
        }
        leftOut.add("The foreign key of " + source(child).name() + " " + Messages.quoteAll(key.childColumns())
                + ", since " + key.parent().name() + reason);
    }

    /** Where DDL commits, a first copy that was killed may have left a table without them. */
    private void noteMissingForeignKeys(TableId table) {
        List<List<String>> present = Lists.map(catalog.foreignKeys(table), ForeignKey::childColumns);
        for (ForeignKey key : source(table).foreignKeys()) {
            if (!present.contains(columnsOf(table, key.childColumns()))) {
                leftOut.add("The foreign key of " + source(table).name() + " " + Messages.quoteAll(key.childColumns())
                        + ", since the table exists without it.");
            }
        }
    }

    /** MariaDB and SQL Server want the two ends of a foreign key to be of one type. Tells whether that changed any. */
    private boolean takeParentsTypes(ForeignKey key) {
        boolean changed = false;
        List<TableColumn> parents = definition(key.parent()).columns(key.parentColumns());
        for (int place = 0; place < parents.size() && !types.keepsTypes(); place++) {
            TableInfo child = definition(key.child());
            TableColumn column = child.column(key.childColumns().get(place));
            ColumnType wanted = parents.get(place).type();
            // A text that is itself part of a key has only its share of that key's length.
            boolean texts = wanted.type() == Type.TEXT && column.type().type() == Type.TEXT;
            if (!(texts && child.isInKey(column)) && !column.type().sql().equals(wanted.sql())) {
                definitions.put(child.id(), child.with(column.withType(wanted)));
                changed = true;
            }
        }
        return changed;
    }

    private void addIndexes(TableId id) {
        SourceTable table = source(id);
        Map<List<String>, String> kept = new LinkedHashMap<>();
        table.indexes().forEach((name, named) -> {
            List<String> columns = columnsOf(id, named);
            String index = "The index " + Messages.quote(name) + " of " + table.name();
            if (columns.isEmpty()) {
                leftOut.add(index + ", which is no plain index of columns.");
            } else if (!types.canIndex(definition(id).columns(columns))) {
                leftOut.add(index + ", whose columns are too long for one in "
                        + session.traits().name() + ".");
            } else {
                kept.putIfAbsent(columns, nameIn(id, table.plain(name)));
            }
        });
        // Without an index, the next copy would search the whole child for each row that it deletes from the parent.
        for (ForeignKey key : foreignKeys) {
            List<String> columns = key.childColumns();
            Stream<List<String>> indexed = Stream.concat(definition(id).keys().stream(), kept.keySet().stream());
            if (key.child().equals(id) && indexed.noneMatch(other -> Collections.indexOfSubList(other, columns) == 0)) {
                kept.put(columns, nameIn(id, String.join("_", columns) + "_ref"));
            }
        }
        indexes.put(id, kept);
    }

    private void addIdentity(TableId id) {
        TableInfo source = source(id).info();
        if (source.primaryKey().size() == 1
                && source.column(source.primaryKey().get(0)).isIdentity()) {
            TableInfo target = definition(id);
            TableColumn column = target.column(target.primaryKey().get(0));
            definitions.put(id, target.with(column.withType(session.catalog().identity(column.type()))));
        }
    }

    /** Returns the stored names of some columns; none unless the table has them all. */
    private List<String> columnsOf(TableId table, List<String> wanted) {
        List<TableColumn> found = new ArrayList<>();
        wanted.forEach(name -> tables.column(definition(table), name).ifPresent(found::add));
        return found.size() == wanted.size() ? TableColumn.names(found) : List.of();
    }

    private List<String> stored(SourceTable table, List<String> names) {
        return names.stream().map(table::plain).map(catalog::storedName).toList();
    }

    private void leaveOut(String what, SourceTable table, Predicate<TableColumn> test, String end) {
        List<String> columns =
                TableColumn.names(table.info().columns().stream().filter(test).toList());
        if (!columns.isEmpty()) {
            leftOut.add(what + table.name() + " " + Messages.quoteAll(columns) + end);
        }
    }
}
