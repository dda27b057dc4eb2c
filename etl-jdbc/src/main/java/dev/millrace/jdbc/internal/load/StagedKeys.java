package dev.millrace.jdbc.internal.load;

import static dev.millrace.jdbc.internal.dialect.Statements.field;
import static dev.millrace.jdbc.internal.dialect.Statements.fields;
import static dev.millrace.jdbc.internal.dialect.Statements.table;

import dev.millrace.internal.text.Messages;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.RefusedRow;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Statements;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.impl.DSL;

/** What the keys of a stage have in common, with each other and with those of its target. */
final class StagedKeys {
    private static final Field<Object> POSITION = field(Stage.POSITION.name());

    private final Dialect dialect;
    private final Statements sql;
    private final Stage stage;
    private final List<String> keys;

    StagedKeys(Dialect dialect, Stage stage, List<String> keys) {
        this.dialect = dialect;
        this.sql = dialect.statements();
        this.stage = stage;
        this.keys = keys;
    }

    /** Returns the assignment of each staged column that passes a test. */
    Map<String, Field<Object>> assignments(Predicate<TableColumn> test) {
        Map<String, Field<Object>> values = new LinkedHashMap<>();
        stage.columns().stream()
                .filter(test)
                .forEach(column -> values.put(column.name(), field(stage.id().name(), column.name())));
        return values;
    }

    /** A row that repeats the key of an earlier one. */
    record Repeat(long row, String key) {}

    Optional<Repeat> firstRepeat() {
        List<Field<?>> selected = new ArrayList<>(fields(keys));
        selected.add(DSL.max(POSITION));
        Condition whole = DSL.and(fields(keys).stream().map(Field::isNotNull).toList());
        return dialect.session()
                .first(
                        sql.render(groups(selected, whole, DSL.count().gt(DSL.inline(1)))),
                        row -> new Repeat(row.getLong(keys.size() + 1), key(row, keys.size())));
    }

    /** Returns the first columns of a row, for a message. */
    static String key(ResultSet row, int columns) throws SQLException {
        List<String> parts = new ArrayList<>();
        for (int column = 1; column <= columns; column++) {
            parts.add(row.getString(column));
        }
        return Messages.quoteAll(parts);
    }

    /** Copies the last row of each key into an empty stage. */
    void copyLastRows(Stage into) {
        List<Field<Object>> columns = fields(TableColumn.names(stage.allColumns()));
        Field<Integer> rank = DSL.rowNumber()
                .over()
                .partitionBy(fields(keys))
                .orderBy(POSITION.desc())
                .as("millrace_rank");
        dialect.session()
                .update(sql.render(DSL.insertInto(table(into.id()), columns)
                        .select(DSL.select(columns)
                                .from(DSL.select(columns)
                                        .select(rank)
                                        .from(table(stage.id()))
                                        .asTable("ranked"))
                                .where(field("millrace_rank").eq(DSL.inline((Object) 1))))));
    }

    /** Refuses keys that are spelt differently but that the database takes as one, in the stage or in the table. */
    void refuseCollisions(TableId target, String label) {
        for (TableColumn column : stage.columns()) {
            if (keys.contains(column.name()) && column.type().loose()) {
                Field<Object> staged = field(stage.id().name(), column.name());
                Field<Object> stored = field(target.name(), column.name());
                refuse(
                        groups(
                                List.of(DSL.max(POSITION), DSL.min(POSITION)),
                                DSL.noCondition(),
                                DSL.countDistinct(sql.exact(staged)).gt(DSL.inline(1))),
                        column,
                        label);
                String collision = sql.render(DSL.select(POSITION, staged, stored)
                        .from(table(stage.id())
                                .join(table(target))
                                .on(Statements.match(
                                        target.name(), keys, stage.id().name(), keys)))
                        .where(sql.exact(stored).ne(sql.exact(staged)))
                        .orderBy(POSITION));
                dialect.session()
                        .first(
                                collision,
                                row -> collision(row.getLong(1), row.getString(2), row.getString(3), label, column))
                        .ifPresent(StagedKeys::raise);
            }
        }
    }

    static RefusedRow collision(long row, String given, String other, String table, TableColumn column) {
        return new RefusedRow(
                row,
                table + "." + column.name() + " takes the key " + Messages.quote(given) + " as the same as "
                        + Messages.quote(other) + ", so one would overwrite the other. Spell them alike, or give the"
                        + " column a binary collation.",
                null);
    }

    private void refuse(Select<?> lastAndFirst, TableColumn column, String label) {
        dialect.session()
                .first(sql.render(lastAndFirst), row -> List.of(row.getLong(1), row.getLong(2)))
                .map(rows -> collision(
                        rows.get(0), valueAt(rows.get(0), column), valueAt(rows.get(1), column), label, column))
                .ifPresent(StagedKeys::raise);
    }

    private String valueAt(long position, TableColumn column) {
        String query = sql.render(
                DSL.select(field(column.name())).from(table(stage.id())).where(POSITION.eq(DSL.inline((Object)
                        position))));
        return dialect.session().first(query, row -> row.getString(1)).orElseThrow();
    }

    private Select<?> groups(List<? extends Field<?>> selected, Condition where, Condition having) {
        return DSL.select(selected)
                .from(table(stage.id()))
                .where(where)
                .groupBy(fields(keys))
                .having(having)
                .orderBy(DSL.max(POSITION));
    }

    private static void raise(RefusedRow refusal) {
        throw refusal;
    }
}
