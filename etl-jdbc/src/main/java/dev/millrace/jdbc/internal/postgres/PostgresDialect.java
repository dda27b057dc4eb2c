package dev.millrace.jdbc.internal.postgres;

import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.OpenQuery;
import dev.millrace.jdbc.internal.dialect.RowWriter;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Statements;
import dev.millrace.jdbc.internal.session.Link;
import dev.millrace.jdbc.internal.session.Sql;
import dev.millrace.jdbc.internal.session.SqlFailure;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;
import org.postgresql.jdbc.AutoSave;

/** PostgreSQL: DDL rolls back, rows go by COPY, and a table is emptied by TRUNCATE where COPY FREEZE can follow. */
public final class PostgresDialect extends Dialect {
    private static final String LOCK_NOT_AVAILABLE = "55P03";
    private static final String SEQUENCE_OF_COLUMN = """
            select s.seqrelid::regclass::text from pg_sequence s
            where s.seqincrement > 0 and s.seqrelid = coalesce(
                pg_get_serial_sequence(?, ?), substring(?::text from '^nextval[(]''(.*)''::regclass[)]$'))::regclass""";

    private static final String SETTINGS = """
            select extract(epoch from current_setting('lock_timeout')::interval) * 1000,
                current_setting('client_min_messages'), pg_backend_pid()""";
    private static final Statements STATEMENTS = new PostgresStatements();

    private final PostgresCatalog catalog = (PostgresCatalog) catalog();
    private final Set<TableId> written = new HashSet<>();
    /** What each transaction sets for itself, where the session cannot. */
    private String localSettings = "";

    public PostgresDialect(Link link) {
        super(
                link,
                "PostgreSQL",
                new PostgresValues(),
                STATEMENTS,
                session -> new PostgresCatalog(session, STATEMENTS::quote));
    }

    @Override
    public void configure() {
        Settings theirs = session.list(SETTINGS, row -> new Settings(row.getLong(1), row.getString(2), row.getInt(3)))
                .get(0);
        long limit = link.lockTimeout().toMillis();
        // The driver reads nothing while it sends a COPY, so a trigger's notices would fill the socket and stop both.
        Settings ours = new Settings(
                theirs.lockMillis() == 0 ? limit : Math.min(limit, theirs.lockMillis()), "error", theirs.process());
        // A pooler makes up the process id, and may give each transaction another session, which others then get.
        if (!link.joined() && hasDriver() && driver().getBackendPID() != theirs.process()) {
            localSettings = ours.set("local");
        } else {
            String scope = link.joined() ? "local" : "session";
            session.update(ours.set(scope));
            session.onClose(() -> session.update(theirs.set(scope)));
        }
        if (hasDriver()) {
            // FREEZE is refused in a savepoint that the driver has set since the TRUNCATE.
            PGConnection driver = driver();
            AutoSave autoSave = driver.getAutosave();
            driver.setAutosave(AutoSave.NEVER);
            session.onClose(() -> driver.setAutosave(autoSave));
        }
    }

    /** The driver's own way to set the isolation changes the session. */
    @Override
    public void begin(boolean forWriting) {
        leaveAutoCommit();
        String settings = (forWriting ? "set transaction isolation level read committed; " : "") + localSettings;
        if (!settings.isEmpty()) {
            session.update(settings);
        }
    }

    /** From a statement's sixth use the driver takes binary results, and spells arrays, points and zones its own way. */
    @Override
    public OpenQuery openQuery(String sql, @Nullable Object[] arguments) throws SQLException {
        OpenQuery query = super.openQuery(sql, arguments);
        if (query.statement().isWrapperFor(PGStatement.class)) {
            query.statement().unwrap(PGStatement.class).setPrepareThreshold(0);
        }
        return query;
    }

    @Override
    public void lock(TableId table) {
        session.update("select pg_advisory_xact_lock(?)", lockKey(table).getMostSignificantBits());
    }

    @Override
    public boolean lockIf(TableId table, BooleanSupplier needed) {
        Savepoint unlocked = savepoint();
        boolean kept = super.lockIf(table, needed);
        if (!kept) {
            rollback(unlocked);
        }
        release(unlocked);
        return kept;
    }

    @Override
    public boolean isKnownUnlocked(TableId table) {
        return session.number(
                        "select pg_try_advisory_xact_lock(?)::int",
                        lockKey(table).getMostSignificantBits())
                == 1;
    }

    @Override
    public boolean isLockTimeout(SqlFailure failure) {
        return failure.state().equals(LOCK_NOT_AVAILABLE);
    }

    @Override
    public boolean checksReferencesAfterLastRow() {
        return !link.joined();
    }

    @Override
    public Optional<String> whyDeleteMaySpread(TableId table, String condition, @Nullable Object[] arguments) {
        return PostgresDeletes.whyItMaySpread(session, quote(table), condition, arguments);
    }

    @Override
    public void holdRows(TableId table, String condition, @Nullable Object[] arguments) {
        session.number(
                "select count(*) from (select from " + quote(table) + " where " + condition + " for update) held",
                arguments);
    }

    @Override
    public boolean truncate(TableInfo table) {
        // After a TRUNCATE without FREEZE, an older snapshot sees an empty table. An empty COPY finds out whether
        // FREEZE is allowed, which depends on rights, partitions, open cursors and pending triggers.
        return catalog.isPlainTable(table.id())
                && canCopy(table.id(), table.columns())
                && attempt(() -> {
                            session.update("truncate table " + quote(table.id()));
                            PGConnection driver = driver();
                            session.start(
                                            driver::cancelQuery,
                                            () -> driver.getCopyAPI()
                                                    .copyIn("copy " + quote(table.id()) + " from stdin (freeze)")
                                                    .endCopy())
                                    .await();
                        })
                        .isEmpty();
    }

    @Override
    public RowWriter writer(TableId table, List<TableColumn> columns, boolean truncated) {
        String names = statements.quoteAll(TableColumn.names(columns));
        if (written.add(table) && !truncated) {
            // This locks the table as the first row will. That row may come too late: after a lookup table's lock.
            String nulls = "null" + ", null".repeat(columns.size() - 1);
            attempt(() -> session.update("explain insert into " + quote(table) + " (" + names
                    + ") overriding system value values (" + nulls + ")"));
        }
        if (!truncated && !canCopy(table, columns)) {
            return super.writer(table, columns, false);
        }
        CopyEncoder encoder =
                BinaryCopyEncoder.supports(columns) ? new BinaryCopyEncoder(columns) : new TextCopyEncoder();
        String copy = "copy " + quote(table) + " (" + names + ") from stdin (format " + encoder.format()
                + (truncated ? ", freeze)" : ")");
        return new CopyWriter(
                session, driver(), copy, encoder, link.joined(), () -> catalog.checkUnchanged(table, columns));
    }

    @Override
    public void advanceIdentity(TableId table, TableColumn column) {
        session.first(SEQUENCE_OF_COLUMN, row -> row.getString(1), quote(table), column.name(), column.defaultSql())
                .ifPresent(sequence -> session.update(
                        "select setval(?::regclass, loaded.top) from (select max(" + statements.quote(column.name())
                                + ")::bigint as top from " + quote(table) + ") loaded, " + sequence
                                + " counter where loaded.top >= counter.last_value",
                        sequence));
    }

    /** COPY reads money in the server's locale, where 1.50 may be 150. */
    private boolean canCopy(TableId table, List<TableColumn> columns) {
        return hasDriver()
                && columns.stream().noneMatch(column -> column.type().name().equals("money"))
                && catalog.takesCopy(table);
    }

    private boolean hasDriver() {
        return Sql.get(() -> link.connection().isWrapperFor(PGConnection.class));
    }

    private PGConnection driver() {
        return Sql.get(() -> link.connection().unwrap(PGConnection.class));
    }

    private String quote(TableId table) {
        return statements.quote(table);
    }

    private record Settings(long lockMillis, String messages, int process) {
        String set(String scope) {
            return "set " + scope + " lock_timeout = " + lockMillis + "; set " + scope + " client_min_messages = "
                    + messages;
        }
    }

    private static final class PostgresStatements extends Statements {
        PostgresStatements() {
            super(SQLDialect.POSTGRES);
        }

        @Override
        public Field<Object> exact(Field<Object> text) {
            return DSL.field("({0}::text collate \"C\")", text);
        }

        @Override
        public List<String> createStage(Stage stage, TableId target, List<String> indexed) {
            // Hash joins need no index.
            return super.createStage(stage, target, List.of());
        }

        @Override
        public String createScratchTable(TableInfo table) {
            return super.createScratchTable(table).replaceFirst("create table", "create unlogged table");
        }

        @Override
        public List<String> analyzeStage(Stage stage) {
            return List.of("analyze " + quote(stage.id()));
        }

        @Override
        protected boolean overridesSystemValues() {
            return true;
        }
    }
}
