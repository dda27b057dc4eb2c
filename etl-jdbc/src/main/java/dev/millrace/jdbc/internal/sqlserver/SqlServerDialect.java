package dev.millrace.jdbc.internal.sqlserver;

import static dev.millrace.internal.text.Errors.mistake;

import com.microsoft.sqlserver.jdbc.SQLServerConnection;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.RowWriter;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** SQL Server: DDL rolls back, rows go by bulk copy, and some errors end the whole transaction. */
public final class SqlServerDialect implements Dialect {

    /** A setting that loads rely on, with its bit in {@code @@options}. */
    private record Setting(String word, int bit, boolean wanted) {
        String set(boolean on) {
            return "set " + word + (on ? " on" : " off");
        }
    }

    private static final List<Setting> SETTINGS = List.of(
            new Setting("ansi_warnings", 8, true),
            new Setting("quoted_identifier", 256, true),
            new Setting("nocount", 512, false),
            new Setting("xact_abort", 16_384, false));

    @Override
    public Traits traits() {
        return new Traits(
                "SQL Server",
                Traits.Ddl.ROLLS_BACK,
                Traits.Savepoints.NEVER_RELEASED,
                Traits.Writers.LOCKED_BY_DATABASE,
                Traits.References.EACH_STATEMENT,
                Traits.Queries.STREAMED,
                Traits.TEMPORARY_TABLES);
    }

    @Override
    public Parts parts(Session session) {
        return new Parts(new SqlServerCatalog(session), new SqlServerStatements(), new SqlServerValues());
    }

    @Override
    public void configure(Session session) {
        // A trigger's counts come before the statement's own, and its error may come after them.
        session.readEveryResult();
        List<Long> found = session.list(
                        "select @@lock_timeout, @@options", row -> List.of(row.getLong(1), row.getLong(2)))
                .get(0);
        long theirs = found.get(0);
        long ours = Math.min(Integer.MAX_VALUE, session.lockTimeout().toMillis());
        if (theirs < 0 || theirs > ours) {
            session.change("set lock_timeout " + ours, "set lock_timeout " + theirs);
        }
        for (Setting setting : SETTINGS) {
            boolean on = (found.get(1) & setting.bit) != 0;
            if (on != setting.wanted) {
                session.change(setting.set(setting.wanted), setting.set(on));
            }
        }
        Sql.run(() -> withoutDriverShortcuts(session));
    }

    /** One option sends inserts as a bulk copy that skips constraints and triggers. The other remembers old columns. */
    private static void withoutDriverShortcuts(Session session) throws SQLException {
        if (session.connection().isWrapperFor(SQLServerConnection.class)) {
            SQLServerConnection driver = session.connection().unwrap(SQLServerConnection.class);
            boolean copies = driver.getUseBulkCopyForBatchInsert();
            boolean caches = driver.getcacheBulkCopyMetadata();
            driver.setUseBulkCopyForBatchInsert(false);
            driver.setcacheBulkCopyMetadata(false);
            session.onClose(() -> {
                driver.setUseBulkCopyForBatchInsert(copies);
                driver.setcacheBulkCopyMetadata(caches);
            });
        }
    }

    /** The driver would send SET ROWCOUNT, which lasts and also limits what the session writes. */
    @Override
    public void limitToOneRow(Statement query) {}

    /** Out of auto-commit mode, only some statements open a transaction, and taking a lock is none of them. */
    @Override
    public void begin(Session session, boolean forWriting) {
        Dialect.super.begin(session, forWriting);
        // The driver opens one for a savepoint.
        session.savepoint();
    }

    /** The driver passes over a transaction that is gone, and what followed would commit without what came before. */
    @Override
    public void rollback(Session session, Savepoint savepoint) {
        if (session.number("select @@trancount") == 0) {
            throw new SqlFailure("SQL Server has rolled back the whole transaction", "40000");
        }
        Dialect.super.rollback(session, savepoint);
    }

    @Override
    public boolean lock(Session session, TableId table, BooleanSupplier keep) {
        long result = session.number(
                "declare @result int; exec @result = sp_getapplock @Resource = ?, @LockMode = 'Exclusive'; select @result",
                "millrace " + table.lockKey());
        if (result < 0) {
            throw switch ((int) result) {
                case -1 -> new SqlFailure("Another load is writing to " + table.name(), "HYT00");
                case -3 -> new SqlFailure("It is in a deadlock with another load into " + table.name(), "40001");
                default -> new SqlFailure("sp_getapplock returned " + result + " for " + table.name(), "");
            };
        }
        boolean kept = keep.getAsBoolean();
        if (!kept) {
            session.update("exec sp_releaseapplock @Resource = ?", "millrace " + table.lockKey());
        }
        return kept;
    }

    @Override
    public SqlFailure.Reason reasonOf(SqlFailure failure) {
        return switch (failure.sql().getErrorCode()) {
            case 1222 -> SqlFailure.Reason.LOCK_TIMEOUT;
            case 2601, 2627 -> SqlFailure.Reason.DUPLICATE;
            // A row or key too large, a null, a broken constraint, or a value too long or out of range.
            case 511, 1946, 515, 547, 2628, 8152, 8115 -> SqlFailure.Reason.BAD_ROW;
            default -> failure.standardReason();
        };
    }

    @Override
    public RowWriter writer(Session session, TableId table, List<TableColumn> columns) {
        if (table.schema() != null) {
            catalogOf(session).refuseIgnoredDuplicates(table);
        }
        if (!Sql.get(() -> session.connection().isWrapperFor(SQLServerConnection.class))) {
            if (Sql.get(() -> session.connection().getMetaData().getURL()).contains("useBulkCopyForBatchInsert=true")) {
                throw mistake(
                        "With useBulkCopyForBatchInsert=true the driver would skip constraints and triggers, and this"
                                + " connection does not unwrap to the driver's, where that could be switched off. Take it out of the URL.");
            }
        } else if (BulkRows.supports(columns) && !catalogOf(session).isBabelfish()) {
            // KEEP_NULLS keeps a default out of a null, and may keep it out of a column that the input lacks.
            List<String> given = TableColumn.names(columns);
            boolean needsDefaults = table.schema() != null
                    && catalogOf(session).columns(table).stream()
                            .anyMatch(column -> column.defaultSql() != null && !given.contains(column.name()));
            if (!needsDefaults
                    || columns.stream().noneMatch(column -> column.defaultSql() != null && column.nullable())) {
                return new BulkCopyWriter(session, table, columns, !needsDefaults);
            }
        }
        RowWriter inserts = Dialect.super.writer(session, table, columns);
        return inserts.writingBy(batch -> keepingIdentity(session, table, columns, () -> {
            inserts.write(batch);
            inserts.flush();
            return batch.size();
        }));
    }

    /** A stage is copied from its target, which in a dry run may lack the columns. Every user may create a temporary table. */
    @Override
    public Optional<Stage> createStage(
            Session session, TableId target, List<TableColumn> columns, List<String> indexed) {
        SqlServerStatements sql = (SqlServerStatements) session.statements();
        Stage stage = new Stage(sql.newStageId(target), columns);
        boolean stored = catalogOf(session).hasColumns(target, columns);
        (stored ? sql.createStage(stage, target, indexed) : sql.createPlannedStage(stage)).forEach(session::update);
        return Optional.of(stage);
    }

    @Override
    public long insertStaged(Session session, TableId table, List<TableColumn> columns, String insert) {
        catalogOf(session).refuseIgnoredDuplicates(table);
        return keepingIdentity(session, table, columns, () -> session.update(insert));
    }

    /** Only one table of a session may take given identities at a time, and no rollback ends that. */
    private static long keepingIdentity(
            Session session, TableId table, List<TableColumn> columns, LongSupplier insert) {
        if (columns.stream().noneMatch(TableColumn::isIdentity)) {
            return insert.getAsLong();
        }
        String set = "set identity_insert " + session.quote(table);
        try {
            session.update(set + " on");
            return insert.getAsLong();
        } finally {
            Sql.despiteInterrupt(() -> Sql.quietly(() -> session.update(set + " off")));
        }
    }

    private static SqlServerCatalog catalogOf(Session session) {
        return (SqlServerCatalog) session.catalog();
    }
}
