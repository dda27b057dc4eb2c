package dev.millrace.jdbc.internal.mariadb;

import dev.millrace.internal.text.Errors;
import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.CopySupport;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;

/** MariaDB and MySQL switch foreign keys off for one session. */
final class MariaDbCopySupport extends CopySupport {
    private static final String TABLES =
            "select table_schema, table_name from information_schema.tables where table_schema = database() and table_type in ('BASE TABLE', 'SYSTEM VERSIONED')";

    MariaDbCopySupport(Session session) {
        super(session);
    }

    /** SERIALIZABLE would lock each row that is read. An engine such as MyISAM has no snapshots, so its writers have to wait. */
    @Override
    public void holdSnapshot(List<TableId> tables) {
        MariaDbCatalog catalog = (MariaDbCatalog) session.catalog();
        Optional<TableId> unversioned = tables.stream()
                .filter(table -> catalog.engineWithoutTransactions(table).isPresent())
                .findFirst();
        session.useConnection(Connection::rollback);
        if (unversioned.isEmpty() || tables.size() == 1) {
            session.update("set transaction isolation level repeatable read");
            session.update("start transaction with consistent snapshot");
            return;
        }
        session.onClose(() -> session.update("unlock tables"));
        try {
            session.update("lock tables "
                    + String.join(", ", Lists.map(tables, table -> session.quote(table) + " read")));
        } catch (SqlFailure e) {
            throw session.reasonOf(e) != SqlFailure.Reason.DENIED
                    ? e
                    : Errors.mistake(
                            unversioned.get().name()
                                    + " has no snapshots, so the copy has to lock its tables. Grant LOCK TABLES, or copy them one at a time.");
        }
    }

    @Override
    public List<TableId> baseTables() {
        return session.list(TABLES, row -> new TableId(null, row.getString(1), row.getString(2)));
    }

    @Override
    public ColumnType identity(ColumnType type) {
        return type.withSql(type.sql() + " auto_increment");
    }

    @Override
    public Cycles cycles() {
        return Cycles.UNCHECKED;
    }

    @Override
    public Runnable suspendForeignKeys(List<TableId> tables) {
        String set = "set foreign_key_checks = ";
        return suspend(set + 0, set + session.number("select @@foreign_key_checks"));
    }
}
