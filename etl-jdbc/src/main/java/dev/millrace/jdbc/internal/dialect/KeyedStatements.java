package dev.millrace.jdbc.internal.dialect;

import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.Validity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The statements that compare a stage with a table, key by key. They are the same on every database.
 *
 * @param endColumn the column that is null in the current rows of a history table; null where all rows are current
 */
public record KeyedStatements(
        Statements sql,
        TableId table,
        List<String> keys,
        @Nullable String endColumn) {
    public String currentRows() {
        return "select 1 from " + sql.quote(table) + " where " + isCurrent();
    }

    /**
     * Copies the staged rows that no current row equals.
     *
     * @param notStored the staged columns that the table has yet to get, and whose values count as null
     */
    public String copyChanges(Stage stage, List<String> notStored, Stage into) {
        List<String> same = new ArrayList<>();
        for (TableColumn column : stage.columns()) {
            String staged = sql.comparable(column, sql.quote(stage.id(), column.name()));
            String stored = sql.comparable(column, sql.quote(table, column.name()));
            if (notStored.contains(column.name())) {
                same.add(staged + " is null");
            } else if (!keys.contains(column.name())) {
                same.add("(" + stored + " = " + staged + " or " + stored + " is null and " + staged + " is null)");
            }
        }
        String columns = sql.quoteAll(TableColumn.names(stage.allColumns()));
        return insertInto(into) + " select " + columns + " from " + sql.quote(stage.id()) + " where not exists ("
                + currentRowOf(stage) + (same.isEmpty() ? "" : " and " + all(same)) + ")";
    }

    /** Counts the staged rows whose keys have no current row. */
    public String countNew(Stage stage) {
        return "select count(*) from " + sql.quote(stage.id()) + " where not exists (" + currentRowOf(stage) + ")";
    }

    /** Selects each key of some changes that is staged more than once, with its last position. */
    public String repeatedKeys(Stage stage, Stage changes) {
        return "select " + sql.quoteAll(keys) + ", max(" + sql.quote(stage.position()) + ") from "
                + sql.quote(stage.id())
                + " where " + (changes.equals(stage) ? "not (" + hasNull() + ")" : isIn(changes, stage.id()))
                + " group by " + sql.quoteAll(keys) + " having count(*) > 1";
    }

    public String copyRepeatedKeys(Stage stage, Stage changes, Stage into) {
        return insertInto(into) + " " + repeatedKeys(stage, changes);
    }

    /** Deletes the staged rows that come before the last of their key. Unlike a ranking, this sorts no whole rows. */
    public String deleteEarlierRows(Stage stage, Stage lastRows) {
        return "delete from " + sql.quote(stage.id()) + " where exists (select 1 from " + sql.quote(lastRows.id())
                + " where " + sameKeys(stage.id(), lastRows.id()) + " and "
                + sql.quote(lastRows.id(), lastRows.position())
                + " > " + sql.quote(stage.id(), stage.position()) + ")";
    }

    /** Returns the rows whose keys are staged. */
    public Slice staged(Stage stage) {
        return new Slice(isIn(stage, table), List.of());
    }

    /** Returns the current rows whose keys none of some stages has. */
    public Slice missingFrom(List<Stage> stages) {
        return new Slice(
                isCurrent() + String.join("", Lists.map(stages, stage -> " and not " + isIn(stage, table))), List.of());
    }

    public String copyKeys(Slice rows, Stage into) {
        return insertInto(into) + " select " + sql.quoteAll(keys) + ", " + sql.anyPosition() + " from "
                + sql.quote(table) + " where " + rows.inside();
    }

    /** Selects the position, the staged value and the stored value where rows with the same keys differ in a column. */
    public String differences(Stage stage, TableColumn column) {
        String staged = sql.quote(stage.id(), column.name());
        String stored = sql.quote(table, column.name());
        return "select " + sql.quote(stage.id(), stage.position()) + ", " + staged + ", " + stored + stagedRows(stage)
                + " and " + sql.comparable(column, stored) + " <> " + sql.comparable(column, staged) + " order by 1";
    }

    /** Returns the FROM and WHERE clauses of a query for the rows whose keys are staged. */
    public String stagedRows(Stage stage) {
        return " from " + sql.quote(stage.id()) + ", " + sql.quote(table) + " where " + sameKeys(table, stage.id());
    }

    /** Selects, in order, the last position of each staged key. */
    public String lastPositions(Stage stage) {
        return "select max(" + sql.quote(stage.position()) + ") from " + sql.quote(stage.id()) + " group by "
                + sql.quoteAll(keys) + " order by 1";
    }

    /** As {@link #lastPositions}, for the keys that the table has, and with their rows' values of another key. */
    public String lastPositionsWith(Stage stage, List<String> otherKey) {
        return "select max(" + sql.quote(stage.id(), stage.position()) + "), " + ofTable(otherKey) + stagedRows(stage)
                + " group by " + ofTable(otherKey) + " order by 1";
    }

    public String keysWithNull(Stage stage) {
        return "select 1 from " + sql.quote(stage.id()) + " where " + hasNull();
    }

    /** Ends the current versions of the staged keys at the time that is the argument. */
    public String close(Stage stage) {
        return "update " + sql.quote(table) + " set " + sql.quote(Objects.requireNonNull(endColumn)) + " = ? where "
                + isCurrent() + " and " + isIn(stage, table);
    }

    /** Selects the latest time of a history if that is after the arguments, which are one time twice. */
    public String latestAfter(Validity validity) {
        String from = sql.quote(validity.from().name());
        String to = sql.quote(validity.to().name());
        return "select max(coalesce(" + to + ", " + from + ")) from " + sql.quote(table) + " where " + from + " > ? or "
                + to + " > ?";
    }

    /** Selects the staged keys whose current version began at the time that is the argument. */
    public String begunAt(Stage stage, Validity validity) {
        return "select " + sql.quoteAll(keys) + " from " + sql.quote(stage.id()) + " where exists ("
                + currentRowOf(stage) + " and "
                + sql.quote(table, validity.from().name()) + " = ?)";
    }

    /**
     * Opens a version of each staged key that has no current one, at the time that is the first argument.
     *
     * @param numbered the column that gets the numbers after {@code lastNumber}, if any
     * @param carried the columns whose values come from the version that ended at the second argument. If there are any,
     *     only the keys that have such a version are opened.
     */
    public String open(
            Stage stage, Validity validity, @Nullable String numbered, long lastNumber, List<String> carried) {
        TableId ended = TableId.of("millrace_ended");
        String position = sql.quote(stage.id(), stage.position());
        Map<String, String> values = new LinkedHashMap<>();
        stage.columns().forEach(column -> values.put(column.name(), sql.quote(stage.id(), column.name())));
        carried.forEach(column -> values.put(column, sql.quote(ended, column)));
        values.put(validity.from().name(), "?");
        values.put(validity.to().name(), "null");
        if (numbered != null) {
            values.put(numbered, lastNumber + " + row_number() over (order by " + position + ")");
        }
        String join = " join " + sql.quote(table) + " " + sql.quote(ended) + " on " + sameKeys(ended, stage.id())
                + " and " + sql.quote(ended, validity.to().name()) + " = ?";
        return "insert into " + sql.quote(table) + " (" + sql.quoteAll(List.copyOf(values.keySet())) + ") select "
                + String.join(", ", values.values()) + " from " + sql.quote(stage.id())
                + (carried.isEmpty() ? "" : join) + " where not exists (" + currentRowOf(stage) + ") order by "
                + position;
    }

    private String hasNull() {
        return String.join(" or ", Lists.map(keys, key -> sql.quote(key) + " is null"));
    }

    private String ofTable(List<String> columns) {
        return columns.stream().map(column -> sql.quote(table, column)).collect(Collectors.joining(", "));
    }

    private String insertInto(Stage stage) {
        return "insert into " + sql.quote(stage.id(), stage.allColumns());
    }

    private String currentRowOf(Stage stage) {
        return "select 1 from " + sql.quote(table) + " where " + sameKeys(table, stage.id())
                + (endColumn == null ? "" : " and " + isCurrent());
    }

    private String isCurrent() {
        return endColumn == null ? "1 = 1" : sql.quote(table, endColumn) + " is null";
    }

    private String isIn(Stage stage, TableId outer) {
        return "exists (select 1 from " + sql.quote(stage.id()) + " where " + sameKeys(outer, stage.id()) + ")";
    }

    private String sameKeys(TableId left, TableId right) {
        return sql.equalIn(keys, left, right);
    }

    /** SQLite takes no expression that is more than 1,000 deep, so a long list is halved. */
    private static String all(List<String> conditions) {
        int half = conditions.size() / 2;
        return conditions.size() <= 100
                ? String.join(" and ", conditions)
                : "(" + all(conditions.subList(0, half)) + ") and (" + all(conditions.subList(half, conditions.size()))
                        + ")";
    }
}
