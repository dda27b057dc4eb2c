package dev.millrace.jdbc.internal.load;

import static dev.millrace.internal.text.Errors.mistake;

import dev.millrace.Column;
import dev.millrace.EtlException;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.steps.ListItems;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.text.Names;
import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.catalog.TableName;
import dev.millrace.jdbc.internal.catalog.TypeRequest;
import dev.millrace.jdbc.internal.dialect.Catalog;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Tables;
import dev.millrace.jdbc.internal.load.lookup.LookupPlan;
import dev.millrace.jdbc.internal.load.lookup.LookupSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Matches the input's columns to the target's, defines those that are missing, and finds the user's mistakes. */
final class Planner {
    private static final Pattern LOWER_CAMEL_CASE = Pattern.compile("\\p{Ll}[\\p{L}\\p{N}]*");

    /** Every database can index a key of this many characters. */
    private static final int LONGEST_KEY = 750;

    private final Session session;
    private final String database;
    private final Catalog catalog;
    private final Tables tables;
    private final LoadSpec spec;
    private final Schema input;
    private final List<LookupPlan> lookups = new ArrayList<>();
    /** The positions of the columns that go into the target. The other members count only these. */
    private final List<Integer> sources = new ArrayList<>();

    private final Names names;
    private final Names snakeNames;
    private final Map<Integer, TypeRequest> requested = new HashMap<>();

    Planner(Session session, Tables tables, LoadSpec spec, Schema input) {
        this.session = session;
        this.database = session.traits().name();
        this.catalog = session.catalog();
        this.tables = tables;
        this.spec = spec;
        this.input = input;
        List<String> swapped = new ArrayList<>(input.names());
        for (LookupSpec lookup : spec.lookups()) {
            LookupPlan plan = LookupPlan.of(lookup, input, lookups, tables, catalog);
            if (lookups.stream().anyMatch(other -> other.input() == plan.input())) {
                throw mistake("Two lookups swap the column " + Messages.quote(lookup.column()) + ".");
            } else if (plan.isNew() && spec.has(LoadSpec.Option.MUST_EXIST)) {
                throw mustExist(tables, lookup.table());
            } else if (plan.isNew() && Tables.areAlike(plan.table().id(), tables.idOf(spec.table()))) {
                throw mistake("The lookup of " + Messages.quote(lookup.column()) + " is in " + spec.table()
                        + ", which this load creates. Give the lookup a table of its own.");
            }
            lookups.add(plan);
            swapped.set(plan.input(), lookup.idColumn());
        }
        for (int column = 0; column < input.size(); column++) {
            if (isWritten(column)) {
                sources.add(column);
            }
        }
        this.names = new Names(sources.stream().map(swapped::get).toList());
        this.snakeNames = new Names(snakeForms(names.list()));
        spec.types().forEach((name, type) -> requested.put(position(name), type));
    }

    /** A list of children is not written here, and a column that helps a lookup to find its id only if the table has a place for it. */
    private boolean isWritten(int column) {
        if (spec.children().stream().anyMatch(child -> ListItems.columnOf(child.list(), input) == column)) {
            if (lookups.stream().anyMatch(lookup -> lookup.inputs().contains(column))) {
                throw mistake("A lookup cannot swap "
                        + Messages.quote(input.column(column).name()) + ", which holds children.");
            }
            return false;
        } else if (lookups.stream().anyMatch(lookup -> lookup.input() == column)
                || lookups.stream().noneMatch(lookup -> lookup.inputs().contains(column))) {
            return true;
        }
        String snake = snakeForms(input.names()).get(column);
        return tables.find(spec.table())
                .flatMap(table -> columnOf(table, input.column(column).name(), snake))
                .isPresent();
    }

    private Optional<TableColumn> columnOf(TableInfo table, String name, String snakeName) {
        return tables.column(table, name).or(() -> tables.column(table, snakeName));
    }

    static EtlException mustExist(Tables tables, TableName table) {
        return tables.missing(table, "mustExist() forbids creating it");
    }

    /** Binds the columns, whether or not they are enough for a new row. */
    LoadPlan bind() {
        List<Integer> keys = positions(spec.keys());
        List<Integer> primaryKey = positions(spec.primaryKey());
        Optional<TableInfo> existing = tables.find(spec.table());
        if (existing.isEmpty() && spec.has(LoadSpec.Option.MUST_EXIST)) {
            throw mustExist(tables, spec.table());
        }
        LoadPlan plan = existing.map(table -> match(table, keys))
                .orElseGet(
                        () -> define(!primaryKey.isEmpty() ? primaryKey : keys.isEmpty() ? idOfParents() : keys, keys));
        checkDistinct(plan.columns());
        return plan;
    }

    LoadPlan plan() {
        LoadPlan plan = bind();
        Optional<String> tooWide =
                plan.definitions().isEmpty() ? Optional.empty() : catalog.whyTooWide(plan.table(), database);
        if (tooWide.isPresent()) {
            throw mistake(spec.table() + " would have " + tooWide.get() + ". Use select(...) or unpivot(...).");
        } else if (plan.keys().isEmpty() && !plan.lacking().isEmpty()) {
            // With keys, a load may only update.
            throw mistake(spec.table() + " needs a value for " + Messages.quoteAll(plan.lacking())
                    + ", which the input lacks. The input's columns are " + Messages.quoteAll(names.list())
                    + ".");
        } else if (spec.mode() instanceof KeyedMode keyed) {
            keyed.check(plan, catalog);
        }
        return plan;
    }

    /** Children need a primary key. It is the column {@code id}, which is generated if the input lacks it. */
    private List<Integer> idOfParents() {
        return spec.children().isEmpty() || names.find("id") < 0 ? List.of() : List.of(names.find("id"));
    }

    static ColumnType idType(Session session) {
        return session.catalog().typeFor(TypeRequest.of(TypeRequest.Kind.BIGINT), 1);
    }

    private TableInfo withGeneratedId(TableInfo table) {
        ColumnType type = session.catalog().identity(idType(session));
        TableColumn id = new TableColumn(catalog.storedName("id"), type, false, TableColumn.Generation.IDENTITY, null);
        return new TableInfo(table.id(), Lists.concat(List.of(id), table.columns()), List.of(id.name()), List.of());
    }

    private List<Integer> positions(List<String> columns) {
        return columns.stream().map(this::position).distinct().toList();
    }

    /** An option may call a column as the input does, or as the table does. */
    private int position(String name) {
        return names.find(name) < 0 && snakeNames.find(name) >= 0 ? snakeNames.find(name) : names.require(name);
    }

    /** Turns the names that a Java record gives, such as {@code carId}, into {@code car_id} where no other column takes that. */
    static List<String> snakeForms(List<String> names) {
        UnaryOperator<String> snake = name -> LOWER_CAMEL_CASE.matcher(name).matches() ? Names.snakeCase(name) : name;
        Map<String, Long> takers =
                names.stream().map(snake).collect(Collectors.groupingBy(Names::fold, Collectors.counting()));
        return Lists.map(
                names, name -> takers.getOrDefault(Names.fold(snake.apply(name)), 0L) == 1 ? snake.apply(name) : name);
    }

    /** The lengths that a query gives are kept, unless the rows would be too wide with them. */
    private LoadPlan define(List<Integer> primaryKey, List<Integer> keys) {
        LoadPlan plan = define(primaryKey, keys, true);
        return catalog.holdsLengths(plan.table()) ? plan : define(primaryKey, keys, false);
    }

    private LoadPlan define(List<Integer> primaryKey, List<Integer> keys, boolean keepsLengths) {
        int indexed = keys.size() + (spec.mode() instanceof KeyedMode keyed ? keyed.furtherKeyColumns() : 0);
        List<TableColumn> columns = new ArrayList<>();
        for (int column = 0; column < sources.size(); column++) {
            int keyColumns =
                    Math.max(primaryKey.contains(column) ? primaryKey.size() : 0, keys.contains(column) ? indexed : 0);
            boolean nullable = keyColumns == 0
                    && input.column(sources.get(column)).inference().bounds().nullable();
            columns.add(newColumn(column, keyColumns, keepsLengths, nullable));
        }
        List<List<String>> unique =
                keys.isEmpty() || keys.containsAll(primaryKey) ? List.of() : List.of(storedNames(columns, keys));
        TableInfo plain = new TableInfo(tables.idOf(spec.table()), columns, storedNames(columns, primaryKey), unique);
        TableInfo table = spec.mode() instanceof KeyedMode keyed
                ? keyed.define(plain, storedNames(columns, keys), catalog)
                : primaryKey.isEmpty() && !spec.children().isEmpty() ? withGeneratedId(plain) : plain;
        return plan(table, true, List.of(), columns, keys);
    }

    private LoadPlan match(TableInfo table, List<Integer> keys) {

        List<TableColumn> columns = new ArrayList<>();
        List<TableColumn> added = new ArrayList<>();
        for (String name : names.list()) {
            TableColumn column =
                    columnOf(table, name, snakeNames.list().get(columns.size())).orElse(null);
            if (column == null && !spec.has(LoadSpec.Option.ADD_COLUMNS)) {
                throw tables.noColumn(
                        table, name, names.list(), " Rename or drop the input's column, or use addColumns().");
            } else if (column == null) {
                column = newColumn(columns.size(), 0, true, true);
                added.add(column);
            } else if (column.isComputed()) {
                throw mistake(spec.table() + "." + name + " is a generated column and takes no values. Use drop("
                        + Messages.quote(name) + ").");
            }
            columns.add(column);
        }

        return plan(table.withColumns(Lists.concat(table.columns(), added)), false, added, columns, keys);
    }

    private LoadPlan plan(
            TableInfo table, boolean isNew, List<TableColumn> added, List<TableColumn> columns, List<Integer> keys) {
        LoadPlan.Mapping mapping = new LoadPlan.Mapping(sources, names.list(), columns);
        return new LoadPlan(
                spec, input, table, isNew, added, mapping, storedNames(columns, keys), lookups, List.of(), false);
    }

    private TableColumn newColumn(int column, int keyColumns, boolean keepsLength, boolean nullable) {
        String name = catalog.storedName(names.list().get(column));
        if (!catalog.allowsName(name)) {
            throw mistake(
                    Messages.quote(name) + " cannot be the name of a column in " + database + ". Use rename(...).");
        }
        TypeRequest request = requested.get(column);
        for (LookupPlan lookup : lookups) {
            if (request == null && lookup.input() == sources.get(column)) {
                return TableColumn.plain(name, lookup.id().type(), nullable);
            }
        }
        request = request != null ? request : typeOf(input.column(sources.get(column)), keyColumns, keepsLength);
        return TableColumn.plain(name, catalog.typeFor(request, keyColumns), nullable);
    }

    private static TypeRequest typeOf(Column column, int keyColumns, boolean keepsLength) {
        return TypeRequest.keeping(column)
                .filter(kept -> column.type() != Type.TEXT || (keepsLength && kept.size() * keyColumns <= LONGEST_KEY))
                .orElseGet(() -> keyColumns > 0 ? TypeRequest.forKey(column) : TypeRequest.roomyFor(column));
    }

    private void checkDistinct(List<TableColumn> columns) {
        Map<String, String> taken = new HashMap<>();
        for (int column = 0; column < columns.size(); column++) {
            String name = names.list().get(column);
            String other = taken.put(catalog.columnKey(columns.get(column).name()), name);
            if (other != null) {
                // In full, since they may differ only at the end.
                throw mistake("The columns \"" + Messages.oneLine(other, Integer.MAX_VALUE) + "\" and \""
                        + Messages.oneLine(name, Integer.MAX_VALUE) + "\" would both be "
                        + Messages.quote(columns.get(column).name()) + " in " + database
                        + ". Rename one.");
            }
        }
    }

    private static List<String> storedNames(List<TableColumn> columns, List<Integer> positions) {
        return positions.stream().map(column -> columns.get(column).name()).toList();
    }
}
