package dev.millrace.jdbc.internal.generic;

import static dev.millrace.internal.text.Errors.mistake;

import dev.millrace.EtlException;
import dev.millrace.internal.text.Messages;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Statements;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/** Any other database: plain inserts, updates and deletes in one transaction, into tables that exist. */
public final class GenericDialect implements Dialect {
    static final String DUCKDB = "DuckDB";
    private static final String HSQLDB = "HSQL Database Engine";

    private final Traits traits;
    private final boolean transactions;
    private final boolean readCommitted;
    private final Statements statements;

    public GenericDialect(DatabaseMetaData database) throws SQLException {
        this.transactions = database.supportsTransactions();
        this.readCommitted = database.supportsTransactionIsolationLevel(Connection.TRANSACTION_READ_COMMITTED);

        this.traits = new Traits(
                database.getDatabaseProductName(),
                database.dataDefinitionCausesTransactionCommit() ? Traits.Ddl.COMMITS : Traits.Ddl.ROLLS_BACK,
                // No metadata tells whether a savepoint can be released.
                database.supportsSavepoints() ? Traits.Savepoints.NEVER_RELEASED : Traits.Savepoints.NONE,
                Traits.Writers.ONE_AT_A_TIME,
                Traits.References.EACH_STATEMENT,
                Traits.Queries.STREAMED,
                "a database for which Millrace has a dialect");
        this.statements = new GenericStatements("`".equals(database.getIdentifierQuoteString()));
    }

    @Override
    public Traits traits() {
        return traits;
    }

    @Override
    public Parts parts(Session session) {
        return new Parts(new GenericCatalog(session), statements, new GenericValues(traits.name()));
    }

    @Override
    public void configure(Session session) {}

    @Override
    public void begin(Session session, boolean forWriting) {
        checkTransactions();
        Dialect.super.begin(session, forWriting && readCommitted);
    }

    @Override
    public void prepareFor(Session session, List<TableColumn> written, @Nullable Object[] arguments) {
        for (TableColumn column : written) {
            checkTransactions();
            if (column.type().type() == null) {
                throw mistake("The column " + Messages.quote(column.name()) + " is of the type "
                        + column.type().sql()
                        + ", and the driver does not say which values that holds unchanged. Leave it out with drop(...),"
                        + " or load a table of standard types and copy its rows with execute(...).");
            }
        }
    }

    @Override
    public boolean lock(Session session, TableId table, BooleanSupplier keep) {
        return keep.getAsBoolean();
    }

    /** Without a lock on the table, replaces meet only at the old rows, and the one that waited there finds the other's new rows. */
    @Override
    public LongConsumer guardReplace(Session session, TableId table, Slice slice) {
        if (lockTable(session, table)) {
            return rows -> {};
        } else if (session.count(table, slice) == 0) {
            throw mistake(
                    table.name() + " has no rows to replace, and " + traits.name()
                            + " has no lock that would keep a second replace from"
                            + " adding its own beside these. Use append(), after a delete by execute(...) in the same transaction(...).");
        }
        return rows -> {
            if (session.count(table, slice) > rows) {
                throw SqlFailure.otherWriter(table.name());
            }
        };
    }

    private boolean lockTable(Session session, TableId table) {
        if (traits.name().equals(DUCKDB)) {
            // Of two transactions that create a table of one name, the second fails, even if the first has dropped it.
            String name = session.quote(table.sibling("millrace-" + table.lockKey()));
            session.update("create table " + name + " (n integer)");
            session.update("drop table " + name);
            return true;
        } else if (traits.name().equals(HSQLDB)) {
            // In its other modes the delete locks the table.
            return !session.text("values transaction_control()").equals("MVCC");
        }
        String lock = "lock table " + session.quote(table) + " in exclusive mode";
        return traits.savepoints() != Traits.Savepoints.NONE
                && session.attempt(() -> session.update(lock)).isEmpty();
    }

    /** HSQLDB's identities follow the values that they are given. The standard's RESTART may commit, or go back. */
    @Override
    public boolean advanceIdentity(Session session, TableId table, TableColumn column) {
        Matcher sequence = GenericCatalog.NEXT_VALUE.matcher(String.valueOf(column.defaultSql()));
        if (!traits.name().equals(DUCKDB)
                || !sequence.matches()
                || !session.exists("select 1 from duckdb_functions() where function_name = 'setval'")) {
            return traits.name().equals(HSQLDB);
        }
        long top = session.max(table, column.name());
        if (top > 0 && top >= session.number("select " + column.defaultSql())) {
            session.number("select setval(" + sequence.group(1) + ", " + top + ")");
        }
        return true;
    }

    /** DuckDB's driver gives no SQL state. */
    @Override
    public SqlFailure.Reason reasonOf(SqlFailure failure) {
        String message = failure.state().isEmpty() ? String.valueOf(failure.getMessage()) : "";
        if (message.matches("(?is)TransactionContext Error.*conflict.*")) {
            return SqlFailure.Reason.CONFLICT;
        }
        return message.matches("(?s)(Constraint|Conversion) Error.*")
                ? SqlFailure.Reason.BAD_ROW
                : failure.standardReason();
    }

    @Override
    public Optional<Stage> createStage(
            Session session, TableId target, List<TableColumn> columns, List<String> indexed) {
        return Optional.empty();
    }

    private void checkTransactions() {
        if (!transactions) {
            throw mistake(traits.name() + " has no transactions, so a failed load could not be undone.");
        }
    }

    /** Standard SQL, and no DDL, since no two databases agree on their types. */
    private final class GenericStatements extends Statements {

        GenericStatements(boolean backticks) {
            super(new Syntax(backticks ? SQLDialect.MYSQL : SQLDialect.DEFAULT, "{0}", FETCH_FIRST, false));
        }

        @Override
        public boolean selectsWithoutFrom() {
            return false;
        }

        @Override
        public String createTable(TableInfo table, List<String> constraints) {
            throw refusal("There is no table " + Messages.quote(table.id().name()));
        }

        @Override
        public List<String> addColumns(TableId table, List<TableColumn> columns) {
            throw refusal(table.name() + " lacks " + Messages.quoteAll(TableColumn.names(columns)));
        }

        private EtlException refusal(String missing) {
            return mistake(missing + ". Millrace has no dialect for " + traits.name()
                    + ", so it creates nothing there. Do that first with execute(...).");
        }
    }
}
