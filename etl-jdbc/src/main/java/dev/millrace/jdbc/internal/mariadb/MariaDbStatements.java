package dev.millrace.jdbc.internal.mariadb;

import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Statements;
import java.util.List;
import org.jooq.SQLDialect;

/** Only statements that say TEMPORARY leave the transaction open. */
final class MariaDbStatements extends Statements {
    private final boolean mariaDbServer;

    MariaDbStatements(boolean mariaDbServer) {
        super(new Syntax(mariaDbServer ? SQLDialect.MARIADB : SQLDialect.MYSQL, "cast({0} as binary)", LIMIT, false));
        this.mariaDbServer = mariaDbServer;
    }

    @Override
    public String updateFromStage(TableId table, Stage stage, List<String> keys, List<TableColumn> columns) {
        return "update " + quote(table) + " join " + quote(stage.id()) + " on " + equalIn(keys, table, stage.id())
                + " set " + assignments(stage, columns, column -> quote(table, column));
    }

    /** A cast knows few of the types of columns. */
    @Override
    public String selectDefault(TableColumn column) {
        return "select " + column.defaultSql();
    }

    @Override
    public String createTable(TableInfo table, List<String> constraints) {
        return super.createTable(table, constraints) + " engine = InnoDB";
    }

    /** Even a temporary table needs a database, and the URL may name none. */
    @Override
    public TableId newStageId(TableId target) {
        return target.sibling(Stage.uniqueName());
    }

    /** MySQL may insist on a primary key, and without one it sorts whole rows to publish them in order. */
    @Override
    public List<String> createStage(Stage stage, TableId target, List<String> indexed) {
        List<String> parts = stage.columns().stream()
                .filter(column -> indexed.contains(column.name()))
                .map(column -> quote(column.name()) + (column.type().name().matches(".*(text|blob)") ? "(100)" : ""))
                .toList();
        String index = parts.isEmpty() ? "" : ", index (" + String.join(", ", parts) + ")";
        return List.of("create temporary table " + quote(stage.id()) + " (" + stageColumns(stage) + ", primary key ("
                + quote(stage.position()) + ")" + index + ") engine = InnoDB");
    }

    /** Two attempts at one part of the input have the same positions, so a counter completes MySQL's primary key. */
    @Override
    public String createScratchTable(TableInfo table) {
        String create = super.createScratchTable(table);
        String position = quote(table.columns().get(table.columns().size() - 1).name());
        String key = ", millrace_attempt serial, primary key (" + position + ", millrace_attempt)";
        return mariaDbServer || !table.primaryKey().isEmpty()
                ? create
                : new StringBuilder(create).insert(create.lastIndexOf(')'), key).toString();
    }

    @Override
    public List<String> dropStage(Stage stage) {
        return List.of("drop temporary table if exists " + quote(stage.id()));
    }

    @Override
    protected String anyPosition() {
        return "row_number() over ()";
    }

    /** Without the word, a TIMESTAMP may be NOT NULL and take the present time for a null. */
    @Override
    protected String columnDefinition(TableColumn column) {
        return super.columnDefinition(column)
                + (column.nullable() && column.type().name().equals("timestamp") ? " null" : "");
    }

    @Override
    public String lockRows(TableId table, String condition) {
        return "select count(*) from " + quote(table) + " where " + condition + " for update";
    }

    @Override
    protected String temporaryDdl() {
        return "(create( or replace)?|drop) temporary";
    }
}
