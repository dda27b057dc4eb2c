package dev.millrace.jdbc.internal.load.lookup;

import static dev.millrace.internal.text.Errors.badInput;

import dev.millrace.EtlException;
import dev.millrace.Type;
import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.connect.Transaction;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.SmallInsert;
import dev.millrace.jdbc.internal.dialect.SqlText;
import dev.millrace.jdbc.internal.dialect.Values;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import dev.millrace.jdbc.internal.load.lookup.Ids.Entry;
import dev.millrace.jdbc.internal.load.lookup.Ids.Match;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements on a lookup table. */
public final class DimensionTable {
    static final int PAGE_ROWS = 4096;
    /** Each takes up to three parameters, or six under a collation, and SQL Server allows 2,100. */
    private static final int VALUES_A_QUERY = 600;

    private final Transaction transaction;
    private final Session session;
    private final LookupPlan plan;
    private final List<Type> valueTypes;
    private final Type idType;
    private final Runnable freeConnection;
    private final Runnable lockLookups;
    private final String id;
    private final List<String> columns;
    private final String from;

    public DimensionTable(
            Transaction transaction,
            LookupPlan plan,
            List<Type> valueTypes,
            Runnable freeConnection,
            Runnable lockLookups) {
        this.lockLookups = lockLookups;
        this.transaction = transaction;
        this.session = transaction.session();
        this.plan = plan;
        this.valueTypes = valueTypes;
        this.idType = idType(plan);
        this.freeConnection = freeConnection;
        this.id = session.quote(plan.id().name());
        this.columns = Lists.map(TableColumn.names(plan.values()), session::quote);
        this.from = " from " + session.quote(plan.table().id());
    }

    public static Type idType(LookupPlan plan) {
        return plan.id().type().typeFor(Type.INTEGER);
    }

    String name() {
        return plan.spec().table().text();
    }

    boolean isNew() {
        return plan.isNew();
    }

    boolean isLoose() {
        return plan.values().stream().anyMatch(column -> column.type().loose());
    }

    /** Tells whether its texts have a binary collation, as those of a created table do, and are not padded. */
    boolean isMeantToBeExact() {
        return plan.values().stream()
                .map(TableColumn::type)
                .filter(ColumnType::loose)
                .allMatch(type -> type.name().endsWith("varchar")
                        && (isNew() || type.sql().matches("(?i).*_bin2?(_utf8)?")));
    }

    /** A float or a time may be stored in a form that equals no parameter, though it reads as the same value. */
    boolean comparesValuesExactly() {
        return Set.of(Type.TEXT, Type.INTEGER, Type.DECIMAL).containsAll(valueTypes);
    }

    boolean generatesIds() {
        return plan.id().fillsItself();
    }

    boolean hasWholeIds() {
        return idType == Type.INTEGER || idType == Type.DECIMAL;
    }

    void lock() {
        freeConnection.run();
        lockLookups.run();
    }

    Optional<SqlFailure> attempt(Runnable work) {
        freeConnection.run();
        return session.attempt(work);
    }

    EtlException refusal(SqlFailure failure) {
        return transaction.explain("Adding new values to " + name(), failure);
    }

    /** Cuts a list into parts that one query can ask about. */
    <T> List<List<T>> inParts(List<T> values) {
        int few = Math.max(1, VALUES_A_QUERY / 3 / columns.size());
        int size = isLoose()
                ? session.statements().selectsWithoutFrom() ? few : 1
                : columns.size() > 1 ? few : VALUES_A_QUERY;
        return Lists.chunks(values, size);
    }

    /** Reads a page of the table in the order of its ids. */
    List<Entry> pageAfter(@Nullable Object lastId) {
        String query =
                session.statements().firstRows(select("", lastId == null ? "" : " and " + id + " > ?"), PAGE_ROWS);
        Stream<Values.Cell> after = Stream.ofNullable(lastId).map(each -> Values.Cell.of(each, idType));
        return list(query, this::entry, Stream.concat(scope(), after));
    }

    /** Hands over each row that the database takes as equal to one of some values, with that value. */
    void find(List<Object> values, BiConsumer<Object, Entry> action) {
        for (List<Object> part : inParts(values)) {
            // A row is told the first value that it equals, so the others that it equals are asked about again.
            Set<Object> left = new LinkedHashSet<>(part);
            boolean again = true;
            while (again && !left.isEmpty()) {
                List<Map.Entry<Object, Entry>> found = equalRows(List.copyOf(left));
                found.forEach(match -> action.accept(match.getKey(), match.getValue()));
                found.forEach(match -> left.remove(match.getKey()));
                again = isLoose() && !found.isEmpty();
            }
        }
    }

    private List<Map.Entry<Object, Entry>> equalRows(List<Object> values) {
        List<Object> arguments = new ArrayList<>();
        StringBuilder which = new StringBuilder();
        for (int index = 0; isLoose() && index < values.size(); index++) {
            which.append(" when " + among(List.of(values.get(index)), arguments) + " then " + index);
        }
        scope().forEach(arguments::add);
        // An index serves a list for each column on every database. The combinations then drop the rows that mix two
        // values.
        String condition = " and " + among(values, arguments);
        if (columns.size() > 1) {
            StringJoiner combinations = new StringJoiner(" or ", " and (", ")");
            values.forEach(each -> combinations.add(among(List.of(each), arguments)));
            condition += combinations;
        }
        return list(
                select(isLoose() ? ", case" + which + " end" : "", condition),
                row -> {
                    Entry entry = entry(row);
                    return Map.entry(isLoose() ? values.get(row.getInt(columns.size() + 2)) : entry.value(), entry);
                },
                arguments.stream());
    }

    /** Returns the condition that each column has its part of one of some values, and adds the arguments for it. They are bound as for the column, since not every database compares text with a UUID or an enum. */
    private String among(List<Object> values, List<Object> arguments) {
        StringJoiner all = new StringJoiner(" and ");
        for (int part = 0; part < columns.size(); part++) {
            Set<Object> forms = new LinkedHashSet<>();
            for (Object value : values) {
                forms.addAll(KnownValues.forms(Ids.parts(value).get(part)));
            }
            for (Object form : forms) {
                arguments.add(Values.Cell.of(form, valueTypes.get(part)));
            }
            all.add(columns.get(part) + " in (" + SqlText.repeat("?", forms.size()) + ")");
        }
        return all.toString();
    }

    /** Drops the values that the column's collation takes for an earlier one. The union gives them that collation. */
    List<Match> firstOfEach(List<Match> values) {
        if (values.size() < 2) {
            return values;
        }
        List<String> names =
                IntStream.range(0, columns.size()).mapToObj(part -> "v" + part).toList();
        StringBuilder all = new StringBuilder("select ");
        for (int part = 0; part < columns.size(); part++) {
            all.append(columns.get(part) + " as " + names.get(part) + ", ");
        }
        all.append("0 as n" + from + " where 1 = 0");
        List<Object> arguments = new ArrayList<>();
        for (int index = 0; index < values.size(); index++) {
            all.append(" union all select " + SqlText.repeat("?", columns.size()) + ", " + index);
            for (int part = 0; part < columns.size(); part++) {
                arguments.add(Values.Cell.of(Ids.parts(values.get(index).value).get(part), valueTypes.get(part)));
            }
        }
        return list(
                "select min(n) from (" + all + ") wanted group by " + String.join(", ", names) + " order by 1",
                row -> values.get(row.getInt(1)),
                arguments.stream());
    }

    long lastId() {
        freeConnection.run();
        return hasWholeIds()
                ? Math.max(0, session.max(plan.table().id(), plan.id().name()))
                : 0;
    }

    /** Returns the id for a new value. */
    Object idAfter(long last, Object newValue) {
        if (!hasWholeIds()) {
            throw badInput(Ids.quote(newValue) + " is not in " + name() + ", whose ids are not whole numbers"
                    + " and have no default, so none can be made. Add the value, or use existingOnly().");
        }
        Object next = idType == Type.INTEGER ? (Object) (last + 1) : BigDecimal.valueOf(last + 1);
        String misfit = plan.id().type().misfit(Values.Cell.of(next, idType).vector(), plan.label(plan.id()));
        if (misfit != null) {
            throw badInput(name() + " has no id left for " + Ids.quote(newValue) + ": " + next + " " + misfit + ".");
        }
        return next;
    }

    void insert(List<Entry> entries) {
        List<TableColumn> written = new ArrayList<>(plan.written());
        List<Type> types = new ArrayList<>(valueTypes);
        plan.scope().forEach(scope -> types.add(scope.type()));
        if (!generatesIds()) {
            written.add(plan.id());
            types.add(idType);
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Entry entry : entries) {
            List<@Nullable Object> row = new ArrayList<>(Ids.parts(entry.value()));
            plan.scope().forEach(scope -> row.add(scope.value()));
            row.add(entry.id());
            rows.add(row);
        }
        SmallInsert.into(session, plan.table().id(), written, types, rows);
    }

    private <T> List<T> list(String query, Sql.RowMapper<T> mapper, Stream<?> arguments) {
        freeConnection.run();
        return session.list(query, mapper, arguments.toArray());
    }

    /** Selects rows of the scope, whose {@linkplain #scope arguments} come between those of {@code more} and of the condition. */
    private String select(String more, String condition) {
        StringJoiner rows = new StringJoiner(" and ", " where ", condition);
        columns.forEach(column -> rows.add(column + " is not null"));
        plan.scope()
                .forEach(scope ->
                        rows.add(session.quote(scope.column().name()) + (scope.value() == null ? " is null" : " = ?")));
        return "select " + String.join(", ", columns) + ", " + id + more + from + rows + " order by " + id;
    }

    private Stream<Values.Cell> scope() {
        return plan.scope().stream()
                .flatMap(scope -> Stream.ofNullable(scope.value()).map(value -> Values.Cell.of(value, scope.type())));
    }

    private Entry entry(ResultSet row) throws SQLException {
        Object[] parts = new Object[columns.size()];
        for (int part = 0; part < parts.length; part++) {
            parts[part] = Objects.requireNonNullElse(session.values().read(row, part + 1, valueTypes.get(part)), "");
        }
        return new Entry(
                parts.length == 1 ? parts[0] : List.of(parts), session.values().read(row, parts.length + 1, idType));
    }
}
