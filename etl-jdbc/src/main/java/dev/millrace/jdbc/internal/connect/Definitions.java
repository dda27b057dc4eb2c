package dev.millrace.jdbc.internal.connect;

import dev.millrace.EtlException;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.session.SqlFailure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A transaction's DDL. Where that would commit, it runs before the first write or on a second connection, and the
 * tables that it created are dropped after a rollback.
 */
public final class Definitions {
    private static final Logger LOG = LoggerFactory.getLogger(Definitions.class);
    private static final String NO_SUCH_TABLE = "42S0[234]";

    private final Lease lease;
    private final Dialect dialect;
    private final Supplier<Lease> another;
    private final boolean callersConnection;
    private final Deque<TableId> created = new ArrayDeque<>();
    private final List<ForeignKey> lateKeys = new ArrayList<>();
    private boolean written;

    Definitions(Lease lease, Supplier<Lease> another, boolean callersConnection) {
        this.lease = lease;
        this.dialect = lease.dialect();
        this.another = another;
        this.callersConnection = callersConnection;
    }

    /** Says that the transaction now holds something that a commit would publish. */
    public void beforeWriting() {
        written = true;
    }

    public void createTable(TableInfo table, List<ForeignKey> foreignKeys) {
        // From a second connection, a foreign key would wait for our own lock on its parent.
        boolean late = dialect.ddlCommits() && written;
        try {
            run(
                    dialect.statements().createTable(table, late ? List.of() : foreignKeys),
                    "create the table " + table.id().name());
        } catch (SqlFailure e) {
            if (dialect.ddlCommits() && e.isConnectionLost()) {
                // Perhaps only the answer was lost.
                created.push(table.id());
            }
            throw e;
        }
        if (dialect.ddlCommits()) {
            created.push(table.id());
        }
        if (late) {
            lateKeys.addAll(foreignKeys);
        }
    }

    public void addColumn(TableId table, TableColumn column) {
        run(dialect.statements().addColumn(table, column), "add the column " + column.name() + " to " + table.name());
    }

    void committed() {
        created.clear();
        for (ForeignKey key : lateKeys) {
            try {
                dialect.session().update(dialect.statements().addForeignKey(key));
            } catch (EtlException e) {
                LOG.warn("The rows are committed, but the foreign key of {} could not be added", key.child(), e);
            }
        }
    }

    /** Drops the created tables while their locks are still held. */
    void rolledBack() {
        dropCreated(dialect);
    }

    /** Drops those that the transaction's own connection could not. */
    void dropWhatIsLeft() {
        if (!created.isEmpty()) {
            try (Lease fresh = another.get()) {
                dropCreated(fresh.dialect());
            } catch (EtlException e) {
                LOG.warn("Could not drop {}, which a failed load created", created, e);
            }
        }
    }

    private void run(String sql, String purpose) {
        if (!dialect.ddlCommits() || !(written || dialect.link().joined())) {
            dialect.session().update(sql);
        } else if (callersConnection) {
            throw new EtlException(
                    "The load has to " + purpose + ", but on " + dialect.name() + " that would commit the"
                            + " transaction of the connection given to using(...). Do it beforehand, outside the transaction.");
        } else {
            try (Lease side = another.get()) {
                side.dialect().session().update(sql);
            } catch (SqlFailure e) {
                if (!dialect.isLockTimeout(e)) {
                    throw e;
                }
                throw new EtlException(
                        "Could not " + purpose + ": " + dialect.name() + " cannot change a table that an open"
                                + " transaction, such as this one, has used. Make this load the transaction's first.",
                        e.sql());
            }
        }
    }

    /** Another session may have seen a table and filled it. A check that no row passes proves it empty, for good. */
    private void dropCreated(Dialect on) {
        for (TableId table = created.peek(); table != null; table = created.peek()) {
            String name = on.statements().quote(table);
            String guard = on.statements().quote(Stage.uniqueName());
            try {
                on.session().update("alter table " + name + " add constraint " + guard + " check (1 = 0)");
                try {
                    on.session().update("drop table " + name);
                } catch (SqlFailure e) {
                    on.session().update("alter table " + name + " drop constraint " + guard);
                    throw e;
                }
            } catch (SqlFailure e) {
                if (e.isConnectionLost()) {
                    throw e;
                } else if (!e.state().matches(NO_SUCH_TABLE)) {
                    LOG.warn(
                            "Kept {}, which a failed load created: {}",
                            table,
                            lease.explain("Dropping it", e).getMessage());
                }
            }
            created.pop();
        }
    }
}
