package dev.millrace.jdbc.internal.connect;

import static dev.millrace.EtlException.Kind.MISTAKE;
import static dev.millrace.internal.text.Errors.mistake;

import dev.millrace.EtlException;
import dev.millrace.internal.text.Messages;
import dev.millrace.jdbc.internal.catalog.ColumnChange;
import dev.millrace.jdbc.internal.catalog.Definition;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableConstraint;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Statements;
import dev.millrace.jdbc.internal.dialect.TableStatements;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A transaction's DDL. Where that would commit, it runs before the first write or on a secondary connection, and the
 * tables and columns that it made are dropped after a rollback.
 */
public final class SchemaChanges {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaChanges.class);
    private static final String NO_SUCH_TABLE = "42S0[234]";

    private static final int MOST_ATTEMPTS = 20;

    private final ConnectionSource source;
    private final Session session;
    private final Deque<Made> created = new ArrayDeque<>();
    private final List<String> keyDrops = new ArrayList<>();
    private final Set<ForeignKey> lateKeys = new LinkedHashSet<>();

    /** A table that was created or, with columns, altered. */
    private record Made(TableId table, List<String> columns) {}

    SchemaChanges(ConnectionSource source, Session session) {
        this.source = source;
        this.session = session;
    }

    public void define(Definition missing) {
        if (missing.creates()) {
            createTable(missing.table(), missing.foreignKeys());
        } else {
            addColumns(missing.table().id(), missing.added());
        }
    }

    private void createTable(TableInfo table, List<ForeignKey> foreignKeys) {
        // From a secondary connection, a foreign key would wait for our own transaction.
        boolean late = session.hasWritten() && session.traits().ddl() == Traits.Ddl.COMMITS_AND_LOCKS_PARENTS;
        Statements sql = session.statements();
        Function<ForeignKey, String> placeholder =
                key -> "constraint " + sql.quote(placeholderOf(key)) + " check (1 = 1)";
        String create = sql.createTable(table, Lists.map(foreignKeys, late ? placeholder : sql::foreignKey));
        make(new Made(table.id(), List.of()), "create the table " + table.id().name(), on -> retrying(on, create));
    }

    /** Takes up the foreign keys that a table is to get after the commit. An earlier load may have been killed before it added them. */
    public void addLateKeys(TableInfo table, List<ForeignKey> wanted) {
        if (session.traits().ddl() == Traits.Ddl.COMMITS_AND_LOCKS_PARENTS
                && !session.isJoined()
                && !wanted.isEmpty()) {
            List<String> names = Lists.map(session.catalog().constraints(table, true), TableConstraint::name);
            lateKeys.addAll(Lists.filter(wanted, key -> names.contains(placeholderOf(key))));
        }
    }

    /** Names the check that stands in a table until it gets a foreign key, and so shows that it still lacks that. */
    private static String placeholderOf(ForeignKey key) {
        return "millrace-"
                + key.child().sibling(key.child().name() + key.childColumns()).lockKey();
    }

    /**
     * MySQL locks a new table in two steps, and a parent too, so two statements that define tables can deadlock in any order of ours. Where DDL commits the loser has lost nothing, and runs again.
     */
    private static void retrying(Session on, String statement) {
        for (int attempt = 1; ; attempt++) {
            try {
                on.update(statement);
                return;
            } catch (SqlFailure e) {
                if (attempt == MOST_ATTEMPTS
                        || !on.traits().ddlCommits()
                        || on.reasonOf(e) != SqlFailure.Reason.CONFLICT) {
                    throw e;
                }
            }
        }
    }

    private void addColumns(TableId table, List<TableColumn> columns) {
        List<String> names = TableColumn.names(columns);
        String purpose =
                "add the column" + (names.size() == 1 ? " " : "s ") + Messages.quoteAll(names) + " to " + table.name();
        make(new Made(table, names), purpose, on -> on.dialect().addColumns(on, table, columns));
    }

    /** Gives a table that this transaction created an index or a foreign key. The latter must be undone before its parent is dropped. */
    public void constrain(TableId table, String statement, List<String> undo) {
        make("add a key or an index to " + table.name(), on -> retrying(on, statement));
        if (session.traits().ddlCommits()) {
            keyDrops.addAll(undo);
        }
    }

    /**
     * Gives a column a wider type. Where DDL commits that stays after a rollback, since another load may already rely on it, and
     * the database would round what that one writes into a narrower column.
     */
    public void changeColumn(ColumnChange change) {
        String purpose = "widen the column " + Messages.quote(change.column().name()) + " of "
                + change.table().name();
        make(
                purpose,
                on -> on.dialect().withoutWriters(on, change.table(), () -> {
                    checkNoValues(on, change);
                    on.dialect().changeColumn(on, change).forEach(on::update);
                    // DDL that rolls back has only now locked the table.
                    checkNoValues(on, change);
                }));
    }

    private static void checkNoValues(Session on, ColumnChange change) {
        String column = change.column().name();
        if (change.needsNoValues() && on.exists(on.statements(change.table()).rowsWithValue(column))) {
            throw new SqlFailure(
                    "Another session has put a value in " + change.table().name() + "." + column, "40001");
        }
    }

    void committed() {
        created.clear();
        keyDrops.clear();
        // A load that waits for one of our locks may hold the definition of a parent.
        session.unlock();
        for (ForeignKey key : lateKeys) {
            try {
                retrying(session, session.statements().addForeignKey(key, placeholderOf(key)));
            } catch (EtlException e) {
                LOG.warn("The rows are committed, but the foreign key of {} could not be added", key.child(), e);
            }
        }
    }

    /** Drops what the transaction's own connection could not. */
    void dropWhatIsLeft() {
        if (!created.isEmpty()) {
            try (Session fresh = source.open(session.lockTimeout(), true)) {
                dropCreated(fresh);
            } catch (EtlException e) {
                LOG.warn("Could not drop {}, which a failed load created", created, e);
            }
        }
    }

    private void make(Made made, String purpose, Consumer<Session> ddl) {
        boolean mayExist = true;
        try {
            make(purpose, ddl);
        } catch (RuntimeException e) {
            // Perhaps only the answer was lost.
            mayExist = e instanceof SqlFailure failure && failure.isConnectionLost();
            throw e;
        } finally {
            if (mayExist && session.traits().ddlCommits()) {
                created.push(made);
            }
        }
    }

    private void make(String purpose, Consumer<Session> ddl) {
        if (!session.traits().ddlCommits() || !session.hasWritten()) {
            ddl.accept(session);
            return;
        }
        String database = session.traits().name();
        if (source.isCallers()) {
            throw mistake("The load has to " + purpose + ", but on " + database + " that would commit the"
                    + " transaction of the connection given to using(...). Do it beforehand, outside the transaction.");
        }
        String needsSecond =
                "Could not " + purpose + ": on " + database + " that takes a second connection once a transaction"
                        + " has written. Enlarge the pool, or make this load the transaction's first.";
        boolean done;
        try {
            done = session.onSecondary(ddl);
        } catch (SqlFailure e) {
            if (session.reasonOf(e) != SqlFailure.Reason.LOCK_TIMEOUT) {
                throw e;
            }
            throw new EtlException(
                    MISTAKE,
                    "Could not " + purpose + ": " + database + " cannot change a table that an open"
                            + " transaction, such as this one, has used. Make this load the transaction's first.",
                    e.sql());
        } catch (EtlException e) {
            throw new EtlException(e.kind(), e.getMessage() + " " + needsSecond, e.getCause());
        }
        if (!done) {
            throw mistake(needsSecond);
        }
    }

    /** Another session may have seen what was made, and filled it. Then it stays. */
    void dropCreated(Session on) {
        // A load that waits for one of our locks may hold the definition of one of the tables.
        on.unlock();
        keyDrops.forEach(drop -> Sql.quietly(() -> on.update(drop)));
        for (Made made = created.peek(); made != null; made = created.peek()) {
            try {
                if (made.columns().isEmpty()) {
                    dropIfEmpty(on, made.table());
                } else {
                    dropIfUnused(on, made.table(), made.columns());
                }
            } catch (SqlFailure e) {
                if (e.isConnectionLost()) {
                    throw e;
                } else if (!e.state().matches(NO_SUCH_TABLE)) {
                    LOG.warn("Kept {}, which a failed load created: {}", made, e.getMessage());
                }
            }
            created.pop();
        }
    }

    /** A check that no row passes proves that the table is empty, and keeps it so until the drop. */
    private static void dropIfEmpty(Session on, TableId table) {
        String guard = Stage.uniqueName();
        on.update(on.statements(table).addConstraint(guard, "check (1 = 0)"));
        try {
            on.update(on.statements().dropTable(table));
        } catch (SqlFailure e) {
            on.update(on.statements(table).dropConstraint(guard));
            throw e;
        }
    }

    private static void dropIfUnused(Session on, TableId table, List<String> columns) {
        TableStatements sql = on.statements(table);
        on.dialect().withoutWriters(on, table, () -> {
            if (on.exists(sql.rowsWithValue(columns.toArray(String[]::new)))) {
                throw new SqlFailure("Another session has put a value in it", "55006");
            }
            on.update(sql.dropColumns(columns));
        });
    }
}
