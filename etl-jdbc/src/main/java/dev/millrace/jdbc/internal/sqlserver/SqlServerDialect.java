package dev.millrace.jdbc.internal.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerConnection;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.RefusedRow;
import dev.millrace.jdbc.internal.dialect.RowWriter;
import dev.millrace.jdbc.internal.dialect.SqlText;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.session.Link;
import dev.millrace.jdbc.internal.session.Sql;
import dev.millrace.jdbc.internal.session.SqlFailure;
import dev.millrace.spi.Batch;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** SQL Server: DDL rolls back, rows go by bulk copy, and some errors end the whole transaction. */
public final class SqlServerDialect extends Dialect {
    private static final int LOCK_TIMEOUT = 1222;
    private static final int APPLICATION_LOCK_TIMEOUT = -1;
    private static final int APPLICATION_LOCK_DEADLOCK = -3;

    private static final Set<Integer> DUPLICATES = Set.of(2601, 2627);

    /** A row or key too large, a null, a broken constraint, a repeated key, or a value too long or out of range. */
    private static final Set<Integer> ABOUT_DATA = Set.of(511, 1946, 515, 547, 2601, 2627, 2628, 8152, 8115);

    /** T-SQL needs no semicolon before a statement, but these words are reserved. */
    private static final Pattern ENDS_TRANSACTION =
            Pattern.compile("(?i)(?<![\\w\\[@#$])(commit|rollback|begin tran(saction)?)(?![\\w\\]@#$])");

    /** The settings that loads rely on, with their bits in {@code @@options}. */
    private enum Setting {
        ANSI_WARNINGS("ansi_warnings", 8, true),
        QUOTED_IDENTIFIER("quoted_identifier", 256, true),
        NOCOUNT("nocount", 512, false),
        XACT_ABORT("xact_abort", 16_384, false);

        private final String word;
        private final int bit;
        private final boolean wanted;

        Setting(String word, int bit, boolean wanted) {
            this.word = word;
            this.bit = bit;
            this.wanted = wanted;
        }

        String set(boolean on) {
            return "set " + word + (on ? " on" : " off");
        }
    }

    private static final SqlServerStatements STATEMENTS = new SqlServerStatements();

    private final SqlServerCatalog catalog = (SqlServerCatalog) catalog();

    public SqlServerDialect(Link link) {
        super(
                link,
                "SQL Server",
                new SqlServerValues(),
                STATEMENTS,
                session -> new SqlServerCatalog(session, STATEMENTS));
        // A trigger's counts come before the statement's own, and its error may come after them.
        session.readEveryResult();
    }

    @Override
    public void configure() {
        List<Long> found = session.list(
                        "select @@lock_timeout, @@options", row -> List.of(row.getLong(1), row.getLong(2)))
                .get(0);
        long theirs = found.get(0);
        long ours = Math.min(Integer.MAX_VALUE, link.lockTimeout().toMillis());
        if (theirs < 0 || theirs > ours) {
            change("set lock_timeout " + ours, "set lock_timeout " + theirs);
        }
        for (Setting setting : Setting.values()) {
            boolean on = (found.get(1) & setting.bit) != 0;
            if (on != setting.wanted) {
                change(setting.set(setting.wanted), setting.set(on));
            }
        }
    }

    /** Out of auto-commit mode, only some statements open a transaction, and taking a lock is none of them. */
    @Override
    public void begin(boolean forWriting) {
        super.begin(forWriting);
        // The driver opens one for a savepoint.
        savepoint();
    }

    /** T-SQL has no way to release a savepoint. */
    @Override
    public void release(Savepoint savepoint) {}

    /** The driver passes over a transaction that is gone, and what followed would commit without what came before. */
    @Override
    public void rollback(Savepoint savepoint) {
        if (session.number("select @@trancount") == 0) {
            throw new SqlFailure(new SQLException("SQL Server has rolled back the whole transaction", "40000"));
        }
        super.rollback(savepoint);
    }

    @Override
    public void lock(TableId table) {
        long result = session.number(
                "declare @result int; exec @result = sp_getapplock @Resource = ?, @LockMode = 'Exclusive'; select @result",
                "millrace " + lockKey(table));
        if (result == APPLICATION_LOCK_TIMEOUT) {
            throw lockTimedOut(table, "HYT00", LOCK_TIMEOUT);
        } else if (result == APPLICATION_LOCK_DEADLOCK) {
            throw new SqlFailure(
                    new SQLException("It is in a deadlock with another load into " + table.name(), "40001"));
        } else if (result < 0) {
            throw new SqlFailure(new SQLException("sp_getapplock returned " + result + " for " + table.name()));
        }
    }

    /**
     * Under row locks, a reader without a snapshot could pass some old rows, wait, and go on among the new. A snapshot
     * hides a child that another session is adding, and the delete would wait for it and cascade. Children are locked
     * first, as they are by that session.
     */
    @Override
    public void lockToReplace(TableId table) {
        lock(table);
        catalog.cascadingChildren(table).forEach(child -> hold(child, "tablock"));
        hold(table, "tablockx");
    }

    @Override
    public Optional<String> whyDeleteMaySpread(TableId table, String condition, @Nullable Object[] arguments) {
        return catalog.whyDeleteMaySpread(table);
    }

    @Override
    public boolean isLockTimeout(SqlFailure failure) {
        return failure.sql().getErrorCode() == LOCK_TIMEOUT;
    }

    @Override
    public boolean isDuplicate(SqlFailure failure) {
        return DUPLICATES.contains(failure.sql().getErrorCode());
    }

    @Override
    public boolean isAboutData(SqlFailure failure) {
        return ABOUT_DATA.contains(failure.sql().getErrorCode());
    }

    @Override
    public boolean endsTransaction(String sql) {
        return SqlText.statements(sql).stream()
                .anyMatch(statement -> ENDS_TRANSACTION.matcher(statement).find());
    }

    @Override
    public TableId newStageId(TableId target) {
        return TableId.of("#" + Stage.uniqueName());
    }

    @Override
    public RowWriter writer(TableId table, List<TableColumn> columns, boolean truncated) {
        if (table.schema() != null) {
            catalog.refuseIgnoredDuplicates(table);
        }
        if (BulkRows.supports(columns) && Sql.get(() -> link.connection().isWrapperFor(SQLServerConnection.class))) {
            return new BulkCopyWriter(this, table, columns);
        }
        RowWriter inserts = super.writer(table, columns, truncated);
        return new RowWriter() {
            @Override
            public void write(Batch batch) {
                keepingIdentity(table, columns, () -> {
                    inserts.write(batch);
                    inserts.flush();
                    return batch.size();
                });
            }

            @Override
            public void flush() {}

            @Override
            public void close() {
                inserts.close();
            }
        };
    }

    @Override
    public void insertStaged(TableId table, Stage stage) {
        insertUnmatched(table, stage, DSL.noCondition());
    }

    @Override
    protected long insertUnmatched(TableId table, Stage stage, Condition unmatched) {
        catalog.refuseIgnoredDuplicates(table);
        return keepingIdentity(table, stage.columns(), () -> super.insertUnmatched(table, stage, unmatched));
    }

    /** An identity column cannot be assigned, not even its own value. */
    @Override
    public long merge(TableId table, Stage stage, List<String> keys, Map<String, Field<Object>> updates) {
        Map<String, Field<Object>> allowed = new LinkedHashMap<>(updates);
        for (TableColumn column : stage.columns()) {
            if (isIdentity(column) && allowed.remove(column.name()) != null) {
                session.first(STATEMENTS.rowsThatChange(table, stage, keys, column.name()), row -> row.getLong(1))
                        .ifPresent(row -> {
                            throw new RefusedRow(
                                    row,
                                    "The row would change " + table.name() + "." + column.name()
                                            + ", but SQL Server cannot update an identity column. Drop it from the input.",
                                    null);
                        });
            }
        }
        return super.merge(table, stage, keys, allowed);
    }

    /** Only one table of a session may take given identities at a time, and no rollback ends that. */
    private long keepingIdentity(TableId table, List<TableColumn> columns, LongSupplier insert) {
        if (columns.stream().noneMatch(SqlServerDialect::isIdentity)) {
            return insert.getAsLong();
        }
        String set = "set identity_insert " + statements.quote(table);
        try {
            session.update(set + " on");
            return insert.getAsLong();
        } finally {
            Sql.despiteInterrupt(() -> quietly(() -> session.update(set + " off")));
        }
    }

    private void hold(TableId table, String lock) {
        session.list(
                "select top (1) 1 from " + statements.quote(table) + " with (" + lock + ", holdlock)",
                row -> row.getInt(1));
    }

    private void change(String set, String restore) {
        session.update(set);
        session.onClose(() -> session.update(restore));
    }

    private static boolean isIdentity(TableColumn column) {
        return column.generation() == TableColumn.Generation.IDENTITY;
    }
}
