package dev.millrace.jdbc.internal.sqlserver;

import static dev.millrace.internal.text.Errors.mistake;

import dev.millrace.internal.text.Messages;
import dev.millrace.jdbc.internal.catalog.ColumnChange;
import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.dialect.SqlText;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Statements;
import dev.millrace.jdbc.internal.dialect.Traits;
import java.util.List;
import java.util.regex.Pattern;
import org.jooq.SQLDialect;

/** The T-SQL that jOOQ's default dialect gets wrong. */
final class SqlServerStatements extends Statements {
    /** A database's usual collation takes {@code a} and {@code A} as one key, and may take all emoji as one. */
    private static final String KEY_COLLATION = "Latin1_General_100_BIN2";

    /** T-SQL needs no semicolon before a statement, but these words are reserved. */
    private static final Pattern ENDS_TRANSACTION =
            Pattern.compile("(?i)(?<![\\w\\[@#$])(commit|rollback|begin tran(saction)?)(?![\\w\\]@#$])");

    SqlServerStatements() {
        super(new Syntax(
                SQLDialect.DEFAULT, "cast({0} as varbinary(max))", "offset 0 rows fetch next %s rows only", false));
    }

    /** Other text keeps the database's collation, so that it can be compared with that of other tables. */
    @Override
    public String createTable(TableInfo table, List<String> constraints) {
        if (table.id().name().startsWith("#")) {
            throw mistake("SQL Server would make " + Messages.quote(table.id().name())
                    + " a temporary table, and drop it with the connection. Choose a name with no # at its start.");
        }
        List<TableColumn> columns =
                Lists.map(table.columns(), column -> table.isInKey(column) ? asKey(column) : column);
        return super.createTable(table.withColumns(columns), constraints);
    }

    /** The union keeps an identity column from staying one. Hash joins need no index. */
    @Override
    public List<String> createStage(Stage stage, TableId target, List<String> indexed) {
        String none = "select " + quoteAll(TableColumn.names(stage.columns())) + ", cast(0 as bigint) as "
                + quote(stage.position()) + " from " + quote(target) + " where 1 = 0";
        return List.of(
                "select * into " + quote(stage.id()) + " from (" + none + " union all " + none + ") " + quote("shape"));
    }

    /** The old types for long values can be neither compared nor, if they are text, cast to bytes. */
    @Override
    protected String comparable(TableColumn column, String value) {
        return switch (column.type().name()) {
            case "text", "ntext", "json" -> super.comparable(column, "cast(" + value + " as nvarchar(max))");
            case "image", "binary", "varbinary" -> "cast(" + value + " as varbinary(max)) + 0x01";
            default -> super.comparable(column, value);
        };
    }

    @Override
    public String changeColumn(ColumnChange change) {
        return "alter table " + quote(change.table()) + " alter column " + columnDefinition(change.changed());
    }

    List<String> createPlannedStage(Stage stage) {
        Stage exact = new Stage(stage.id(), Lists.map(stage.columns(), SqlServerStatements::asKey));
        return List.of("create table " + quote(stage.id()) + " (" + stageColumns(exact) + ")");
    }

    @Override
    public TableId newStageId(TableId target) {
        return TableId.of("#" + Stage.uniqueName());
    }

    @Override
    public boolean endsTransaction(String sql, Traits traits) {
        return SqlText.statements(sql).stream()
                .anyMatch(statement -> ENDS_TRANSACTION.matcher(statement).find());
    }

    @Override
    protected String addedColumns(List<String> definitions) {
        return String.join(", ", definitions);
    }

    /** Without the word, whether a column takes nulls depends on the session. */
    @Override
    protected String columnDefinition(TableColumn column) {
        return super.columnDefinition(column) + (column.nullable() ? " null" : "");
    }

    /** Only an index that is not clustered takes a key of more than 900 bytes. */
    @Override
    protected String primaryKeyWords(TableInfo table) {
        long bytes = table.primaryKey().stream()
                .mapToLong(name -> SqlServerTypes.mostBytes(table.column(name).type()))
                .sum();
        return bytes > SqlServerTypes.CLUSTERED_KEY_BYTES ? "primary key nonclustered" : "primary key";
    }

    /** A column that copies the type of an existing one has that one's collation already. */
    private static TableColumn asKey(TableColumn column) {
        ColumnType type = column.type();
        boolean bare = type.name().equals("nvarchar") && !type.sql().contains(" collate ");
        return bare ? column.withType(type.withSql(type.sql() + " collate " + KEY_COLLATION)) : column;
    }

    /** IN takes only one column here. */
    @Override
    public String deleteReferencing(ForeignKey key, String rows) {
        return "delete from " + quote(key.child()) + " where " + referencesAny(key, rows);
    }
}
