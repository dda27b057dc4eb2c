package dev.millrace.jdbc.internal.mariadb;

import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import java.util.function.LongSupplier;

/** The server hides the foreign keys of tables on which the user has no right, yet follows them. */
record HiddenTables(Session session, MariaDbCatalog catalog, boolean mariaDbServer) {
    private static final String INDEXES =
            "select index_name from information_schema.statistics" + MariaDbCatalog.OF_TABLE;
    private static final String DELETE_TRIGGERS = "select trigger_name from information_schema.triggers"
            + " where event_object_schema = ? and event_object_table = ? and event_manipulation = 'DELETE'";
    private static final String TABLES_OPENED =
            "show session status where variable_name in ('Table_open_cache_hits', 'Table_open_cache_misses')";

    /**
     * MariaDB, and MySQL from 9.6, open each table that a delete may change, whatever the user's rights, and count what they open.
     * A trigger opens tables too, and then only the right to see the whole database is left to go by.
     */
    boolean mayReference(TableId table) {
        boolean seesSchema = seesSchemaOf(table);
        if (!mariaDbServer && !seesSchema) {
            // Only a table with an index can be referenced.
            return !catalog.about(table, INDEXES).isEmpty();
        } else if (tablesOpenedByDelete(table) <= 1) {
            return false;
        } else if (!seesSchema) {
            return true;
        }
        // MySQL shows triggers only to those who may create them.
        if (!catalog.about(table, DELETE_TRIGGERS).isEmpty() || !(mariaDbServer || isGranted("TRIGGER", table))) {
            return false;
        }
        long explained = 1
                + catalog.references(table).stream()
                        .mapToLong(this::tablesOpenedFor)
                        .sum();
        return tablesOpenedByDelete(table) > explained;
    }

    /** Returns at least the number of tables that a delete opens for one foreign key that the user sees. */
    private long tablesOpenedFor(ForeignKey key) {
        String actions = catalog.foreignKeys(key.child()).stream()
                .filter(own -> own.name().equals(key.name()))
                .map(ForeignKey::options)
                .findFirst()
                .orElse("on delete unknown");
        if (!actions.contains("on delete")) {
            return mariaDbServer || key.isSelfReference() ? 0 : 1;
        }
        long[] opened = {Integer.MAX_VALUE};
        if (actions.contains("on delete cascade")) {
            session.attempt(() -> opened[0] = tablesOpenedByDelete(key.child()));
        }
        return opened[0];
    }

    /** The first look may also open the tables of statistics, and any statement the table of a log. */
    private long tablesOpenedByDelete(TableId table) {
        String delete = "delete from " + session.quote(table) + " where false";
        return tablesOpenedBy(delete) <= 1 ? 1 : tablesOpenedBy(delete) - tablesOpenedBy("do 0");
    }

    private long tablesOpenedBy(String statement) {
        LongSupplier opened = () ->
                session.list(TABLES_OPENED, row -> row.getLong(2)).stream().reduce(0L, Long::sum);
        long before = opened.getAsLong();
        session.update(statement);
        return opened.getAsLong() - before;
    }

    private boolean seesSchemaOf(TableId table) {
        // A right that comes through a role is not listed, but only its holder is told that a table does not exist.
        // That is tried last, since the driver logs each error.
        String missing = "select 1 from " + session.quote(table.sibling(Stage.uniqueName()));
        return isGranted("SELECT", table)
                || session.attempt(() -> session.update(missing))
                        .filter(failure -> session.reasonOf(failure) == SqlFailure.Reason.DENIED)
                        .isEmpty();
    }

    /** Tells whether the user has a right on the whole database of a table. */
    private boolean isGranted(String right, TableId table) {
        String query = """
            select count(*) from (
              select grantee, privilege_type from information_schema.user_privileges
              union all select grantee, privilege_type from information_schema.schema_privileges where ? like table_schema
            ) rights where privilege_type = ? and replace(grantee, '''', '') = current_user()""";
        return session.number(query, table.schema(), right) > 0;
    }
}
