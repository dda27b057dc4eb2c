package dev.millrace.jdbc.internal.sqlite;

import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Statements;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;

/** Where SQLite's SQL differs from PostgreSQL's. */
final class SqliteStatements extends Statements {
    private final SqliteCatalog catalog;

    /** jOOQ's own SQLite dialect leaves names unquoted unless it knows them as keywords, and it misses some. */
    SqliteStatements(SqliteCatalog catalog) {
        super(new Syntax(SQLDialect.POSTGRES, "({0} collate binary)", LIMIT, false));
        this.catalog = catalog;
    }

    /** As text, a time with a T or an offset would be out of order. */
    @Override
    public String asTime(String expression) {
        return "julianday(" + expression + ")";
    }

    @Override
    public String insert(TableId table, List<TableColumn> columns, int rows) {
        return aborting(table, super.insert(table, columns, rows));
    }

    @Override
    public String insertStaged(TableId table, Stage stage, List<String> keys) {
        return aborting(table, super.insertStaged(table, stage, keys));
    }

    @Override
    public String updateFromStage(TableId table, Stage stage, List<String> keys, List<TableColumn> columns) {
        return aborting(table, super.updateFromStage(table, stage, keys, columns));
    }

    @Override
    protected String defaultOf(TableColumn column) {
        // An update has no DEFAULT keyword here. The line break ends a comment that the expression may hold.
        return "(" + Objects.requireNonNullElse(column.defaultSql(), "null") + "\n)";
    }

    /** A cast would make a number of a date. */
    @Override
    public String selectDefault(TableColumn column) {
        return "select (" + column.defaultSql() + "\n)";
    }

    @Override
    public List<String> addColumns(TableId table, List<TableColumn> columns) {
        return columns.stream()
                .flatMap(column -> super.addColumns(table, List.of(column)).stream())
                .toList();
    }

    /** A type's name gives the same affinity in quotes, where it can hold anything. SQLite has no hash join. */
    @Override
    public List<String> createStage(Stage stage, TableId target, List<String> indexed) {
        List<String> columns = new ArrayList<>();
        for (TableColumn column : stage.allColumns()) {
            String type = column.type().name().isEmpty()
                    ? ""
                    : " " + quote(column.type().name());
            List<String> collations = column.type().loose() ? catalog.keyCollations(target, column.name()) : List.of();
            columns.add(quote(column.name())
                    + type
                    + (collations.size() == 1 ? " collate " + quote(collations.get(0)) : ""));
        }
        String create = "create temporary table " + quote(stage.id()) + " (" + String.join(", ", columns) + ")";
        return indexed.isEmpty()
                ? List.of(create)
                : List.of(
                        create,
                        render(DSL.createIndex(stage.id().name() + "_key").on(named(stage.id()), fields(indexed))));
    }

    @Override
    public boolean addsForeignKeys() {
        return false;
    }

    @Override
    protected String parentOf(ForeignKey key) {
        return quote(key.parent().name());
    }

    /** A table's ON CONFLICT would drop the row, or delete another. Elsewhere OR ABORT would only overrule triggers. */
    private String aborting(TableId table, String statement) {
        return catalog.hasConflictClause(table) ? statement.replaceFirst(" ", " or abort ") : statement;
    }
}
