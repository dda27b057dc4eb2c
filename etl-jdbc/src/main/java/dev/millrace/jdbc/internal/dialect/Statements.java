package dev.millrace.jdbc.internal.dialect;

import static org.jooq.impl.DSL.noCondition;

import dev.millrace.Type;
import dev.millrace.jdbc.internal.catalog.ColumnChange;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.QueryPart;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.conf.ParamCastMode;
import org.jooq.conf.Settings;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * The text of the statements in which databases differ. Only the classes named {@code Statements} use jOOQ, and only to
 * render: none of them gets a connection.
 */
public class Statements {
    static {
        // jOOQ has no other switch for its banner.
        System.getProperties().putIfAbsent("org.jooq.no-logo", "true");
        System.getProperties().putIfAbsent("org.jooq.no-tips", "true");
    }

    private static final String TRANSACTION_CONTROL =
            "commit|abort|end (transaction|work)|set .*autocommit|prepare transaction"
                    + "|rollback(?!.* to )|begin(?=$| (transaction|tran|work)\\b)|start transaction";

    /** The first words of the statements that commit where DDL does. */
    private static final String DDL =
            "create|alter|drop|truncate|rename|comment|grant|revoke|lock|analyze|optimize|repair|flush";

    protected static final String LIMIT = "limit %s";
    protected static final String FETCH_FIRST = "fetch first %s rows only";

    /**
     * The small things in which a database's SQL differs.
     *
     * @param exactText a template that gives a text the form that equals only the same characters, whatever its collation
     * @param firstRows the clause that follows ORDER BY and limits a result to a number of rows
     * @param overridesSystemValues whether an insert needs the standard's clause to give an identity column its own values
     */
    public record Syntax(SQLDialect dialect, String exactText, String firstRows, boolean overridesSystemValues) {}

    private final Syntax syntax;

    /** Starting jOOQ takes a third of a small load's time, so a query, an append or an upsert does without it. */
    private @Nullable DSLContext jooq;

    protected Statements(Syntax syntax) {
        this.syntax = syntax;
    }

    protected final String render(QueryPart part) {
        if (jooq == null) {
            jooq = DSL.using(syntax.dialect(), new Settings().withParamCastMode(ParamCastMode.NEVER));
        }
        return jooq.render(part);
    }

    protected static Table<?> named(TableId id) {
        return DSL.table(DSL.name(id.parts()));
    }

    protected static Field<Object> field(String column) {
        return DSL.field(DSL.name(column));
    }

    /** Returns a column of a table that the statement knows by the one word {@code table}. */
    protected static Field<Object> field(String table, String column) {
        return DSL.field(DSL.name(table, column));
    }

    protected static List<Field<Object>> fields(List<String> columns) {
        return columns.stream().map(Statements::field).toList();
    }

    /** Returns the condition that two tables agree in their columns, pair by pair, by the left one's collation. */
    protected static Condition match(String left, List<String> leftColumns, String right, List<String> rightColumns) {
        Condition all = noCondition();
        for (int index = 0; index < leftColumns.size(); index++) {
            all = all.and(field(left, leftColumns.get(index)).eq(field(right, rightColumns.get(index))));
        }
        return all;
    }

    public final String quote(TableId id) {
        return id.parts().stream().map(this::quote).collect(Collectors.joining("."));
    }

    public final String quote(String name) {
        String mark = syntax.dialect() == SQLDialect.MARIADB || syntax.dialect() == SQLDialect.MYSQL ? "`" : "\"";
        return mark + name.replace(mark, mark + mark) + mark;
    }

    /** Returns a column of a table that the statement knows by its bare name. */
    public final String quote(TableId table, String column) {
        return quote(table.name()) + "." + quote(column);
    }

    /** Returns a table and, in parentheses, some of its columns. */
    public final String quote(TableId table, List<TableColumn> columns) {
        return quote(table) + " (" + quoteAll(TableColumn.names(columns)) + ")";
    }

    public final String quoteAll(List<String> names) {
        return names.stream().map(this::quote).collect(Collectors.joining(", "));
    }

    /** Tells whether the user's SQL, to judge by the first words of its statements, would commit or roll back. */
    public boolean endsTransaction(String sql, Traits traits) {
        List<String> parts = SqlText.statements(sql);
        // Among other statements, END may close a block.
        return parts.equals(List.of("end"))
                || parts.stream()
                        .anyMatch(statement -> SqlText.startsWith(statement, TRANSACTION_CONTROL)
                                || (traits.ddlCommits()
                                        && SqlText.startsWith(statement, DDL)
                                        && !SqlText.startsWith(statement, temporaryDdl())));
    }

    /** Returns the first words of DDL that commits nothing even where other DDL does. */
    protected String temporaryDdl() {
        return "(?!)";
    }

    /** Returns a count of the rows that meet a condition, which locks them. */
    public String lockRows(TableId table, String condition) {
        return "select count(*) from (select 1 from " + quote(table) + " where " + condition + " for update) held";
    }

    /** Tells whether {@code select ?} is a query. */
    public boolean selectsWithoutFrom() {
        return true;
    }

    /** Returns an expression in a form that compares as the time that it stands for. */
    public String asTime(String expression) {
        return expression;
    }

    /** Returns the first rows of a query that ends with its ORDER BY. */
    public final String firstRows(String orderedQuery, int rows) {
        return orderedQuery + " " + syntax.firstRows().formatted(rows);
    }

    /** Tells whether an index on two columns serves a list of values for the second only when they are listed in pairs. */
    public boolean seeksPairs() {
        return false;
    }

    /** Returns an insert of some rows of parameters. */
    public String insert(TableId table, List<TableColumn> columns, int rows) {
        String row = "(" + SqlText.repeat("?", columns.size()) + ")";
        return insertInto(table, columns) + " values " + SqlText.repeat(row, rows);
    }

    /** Returns an insert of no rows, which fails for a user or a server that may not write. */
    public final String insertNothing(TableId table, List<TableColumn> columns) {
        String list = quoteAll(TableColumn.names(columns));
        return insertInto(table, columns) + " select " + list + " from " + quote(table) + " where 1 = 0";
    }

    /** Returns an insert of the staged rows, in their order. With keys, it leaves out the rows whose keys the table has. */
    public String insertStaged(TableId table, Stage stage, List<String> keys) {
        String list = quoteAll(TableColumn.names(stage.columns()));
        String isNew = keys.isEmpty()
                ? ""
                : " where not exists (select 1 from " + quote(table) + " where " + equalIn(keys, table, stage.id())
                        + ")";
        return insertInto(table, stage.columns()) + " select " + list + " from " + quote(stage.id()) + isNew
                + " order by " + quote(stage.position());
    }

    /** Returns the condition that two tables agree in some columns, by the left one's collation. */
    protected final String equalIn(List<String> columns, TableId left, TableId right) {
        return columns.stream()
                .map(column -> quote(left, column) + " = " + quote(right, column))
                .collect(Collectors.joining(" and "));
    }

    /** Returns an update of the rows whose keys are staged. A column gets the stage's value or, if it has none, its default. */
    public String updateFromStage(TableId table, Stage stage, List<String> keys, List<TableColumn> columns) {
        return "update " + quote(table) + " set " + assignments(stage, columns, this::quote) + " from "
                + quote(stage.id()) + " where " + equalIn(keys, table, stage.id());
    }

    /** Returns what an update assigns to give a column its default. */
    protected String defaultOf(TableColumn column) {
        return column.defaultSql() == null ? "null" : "default";
    }

    /**
     * Returns the condition that a row references one of some rows of its parent table.
     *
     * @param rows the FROM and WHERE clauses of a query for those
     */
    public final String referencesAny(ForeignKey key, String rows) {
        return "exists (select 1" + rows + " and "
                + render(match(
                        key.parent().name(), key.parentColumns(), key.child().name(), key.childColumns())) + ")";
    }

    /** As {@link #referencesAny}, for a delete, in a form that an index of the child table can serve. */
    public String deleteReferencing(ForeignKey key, String rows) {
        return "delete from " + quote(key.child()) + " where (" + quoteAll(key.childColumns()) + ") in (select "
                + referenced(key) + rows + ")";
    }

    protected final String referenced(ForeignKey key) {
        return render(DSL.list(key.parentColumns().stream()
                .map(column -> field(key.parent().name(), column))
                .toList()));
    }

    /** Selects the value that a column's default gives. */
    public String selectDefault(TableColumn column) {
        return "select cast((" + column.defaultSql() + ") as " + column.type().sql() + ")";
    }

    /** Returns a column's value in a form that equals only the same value, even if its type ignores case or has no equality. */
    protected String comparable(TableColumn column, String value) {
        Type type = column.type().typeFor(Type.TEXT);
        return type == Type.TEXT || type == Type.JSON ? syntax.exactText().replace("{0}", value) : value;
    }

    /** Takes the definitions of its further constraints, such as {@linkplain #foreignKey foreign keys}. */
    public String createTable(TableInfo table, List<String> constraints) {
        List<String> parts = new ArrayList<>();
        table.columns().forEach(column -> parts.add(columnDefinition(column)));
        if (!table.primaryKey().isEmpty()) {
            parts.add(primaryKeyWords(table) + " (" + quoteAll(table.primaryKey()) + ")");
        }
        table.uniqueKeys().forEach(key -> parts.add("unique (" + quoteAll(key) + ")"));
        parts.addAll(constraints);
        return "create table " + quote(table.id()) + " (" + String.join(", ", parts) + ")";
    }

    /** Returns the statement that creates a table which other connections see, but which need not survive a crash. */
    public String createScratchTable(TableInfo table) {
        return createTable(table, List.of());
    }

    /** Returns as few statements as the database allows, since each may copy the table. */
    public List<String> addColumns(TableId table, List<TableColumn> columns) {
        return List.of("alter table " + quote(table) + " add "
                + addedColumns(columns.stream().map(this::columnDefinition).toList()));
    }

    /** Returns what follows the first ADD. */
    protected String addedColumns(List<String> definitions) {
        return String.join(", add ", definitions);
    }

    /** See {@link Dialect#changeColumn}. */
    public String changeColumn(ColumnChange change) {
        return "alter table " + quote(change.table()) + " alter column "
                + quote(change.column().name()) + " set data type "
                + change.type().sql();
    }

    /** Tells whether a foreign key can be added to a table. If not, it may be created with the table, before its parent. */
    public boolean addsForeignKeys() {
        return true;
    }

    /** Puts a foreign key in the place of another constraint, in one step. */
    public String addForeignKey(ForeignKey key, String replaced) {
        return "alter table " + quote(key.child()) + " add " + foreignKey(key) + ", drop constraint " + quote(replaced);
    }

    /** Returns a name for a stage that belongs to one session. */
    public TableId newStageId(TableId target) {
        return TableId.of(Stage.uniqueName());
    }

    /**
     * Returns the statements that make an empty temporary table, without committing. Its columns have the types and
     * collations of the target's. They must not keep a lock on the target, which a load has not yet the turn to take.
     *
     * @param indexed the columns by which single rows will be sought, if any
     */
    public List<String> createStage(Stage stage, TableId target, List<String> indexed) {
        return List.of("create temporary table " + quote(stage.id()) + " (" + stageColumns(stage) + ")");
    }

    /** Returns the statements to run on a filled stage, for the planner's sake. */
    public List<String> analyzeStage(Stage stage) {
        return List.of();
    }

    /** Returns the statements that drop a stage without committing, also after a rollback. */
    public List<String> dropStage(Stage stage) {
        return List.of(dropTable(stage.id()));
    }

    public final String dropTable(TableId table) {
        return "drop table if exists " + quote(table);
    }

    protected final String stageColumns(Stage stage) {
        return stage.allColumns().stream().map(this::columnDefinition).collect(Collectors.joining(", "));
    }

    /** Returns the position to stage for a row whose place does not matter. */
    protected String anyPosition() {
        return "0";
    }

    protected final String assignments(Stage stage, List<TableColumn> columns, UnaryOperator<String> target) {
        Set<String> staged = Set.copyOf(TableColumn.names(stage.columns()));
        return columns.stream()
                .map(column -> target.apply(column.name()) + " = "
                        + (staged.contains(column.name()) ? quote(stage.id(), column.name()) : defaultOf(column)))
                .collect(Collectors.joining(", "));
    }

    protected String columnDefinition(TableColumn column) {
        return quote(column.name()) + " " + column.type().sql() + (column.nullable() ? "" : " not null");
    }

    protected String primaryKeyWords(TableInfo table) {
        return "primary key";
    }

    /** Returns the name by which a foreign key calls its parent. */
    protected String parentOf(ForeignKey key) {
        return quote(key.parent());
    }

    /** Returns the start of an insert that keeps the values given for identity columns. jOOQ 3.19 has no clause for that. */
    private String insertInto(TableId table, List<TableColumn> columns) {
        boolean overrides = syntax.overridesSystemValues() && columns.stream().anyMatch(TableColumn::isIdentity);
        return "insert into " + quote(table, columns) + (overrides ? " overriding system value" : "");
    }

    public final String foreignKey(ForeignKey key) {
        return "foreign key (" + quoteAll(key.childColumns()) + ") references " + parentOf(key) + " ("
                + quoteAll(key.parentColumns()) + ")" + key.options();
    }
}
