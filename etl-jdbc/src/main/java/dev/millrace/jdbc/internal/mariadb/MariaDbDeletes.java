package dev.millrace.jdbc.internal.mariadb;

import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.session.Session;
import dev.millrace.jdbc.internal.session.Sql;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps a delete out of tables on which the user has no right. The server hides their foreign keys, yet follows them. */
record MariaDbDeletes(Dialect dialect, Session session, MariaDbCatalog catalog, boolean mariaDbServer) {
    private static final String TABLES_OPENED = "select sum(variable_value) from information_schema.session_status"
            + " where variable_name in ('TABLE_OPEN_CACHE_HITS', 'TABLE_OPEN_CACHE_MISSES')";

    /** See {@link Dialect#whyDeleteMaySpread}. */
    Optional<String> whyItMaySpread(TableId table) {
        if (catalog.isView(table)) {
            return Optional.of(Dialect.IS_A_VIEW);
        }
        return mariaDbServer
                        && opensOthers(table)
                        && !catalog.showsDeleteTrigger(table)
                        && catalog.keysOfChildren(table).entrySet().stream()
                                .noneMatch(child -> mayFollowDeletes(child.getKey(), child.getValue()))
                ? Optional.of(
                        "a delete would reach a table that this user cannot see. Grant SELECT on the tables that reference it.")
                : Optional.empty();
    }

    /** Where there may be hidden tables, a trial lets them forbid the delete, which then runs with cascades switched off. */
    long run(TableId table, String delete, @Nullable Object... arguments) {
        if (seesAllTablesBeside(table) || session.number("select @@foreign_key_checks") == 0) {
            return session.update(delete, arguments);
        }
        Savepoint trial = dialect.savepoint();
        session.update(delete, arguments);
        dialect.rollback(trial);
        dialect.release(trial);
        try {
            session.update("set foreign_key_checks = 0");
            return session.update(delete, arguments);
        } finally {
            Sql.despiteInterrupt(() -> session.update("set foreign_key_checks = 1"));
        }
    }

    /**
     * A right that comes through a role is not listed, but only its holder is told that a table does not exist. That is
     * tried last, since the driver logs each error.
     */
    private boolean seesAllTablesBeside(TableId table) {
        return catalog.listsRightToReadSchemaOf(table)
                || dialect.attempt(() -> session.update(
                                "select 1 from " + dialect.statements().quote(table.sibling(Stage.uniqueName()))))
                        .filter(dialect::isDenied)
                        .isEmpty();
    }

    /** The information schema keeps a key's rules from a user who may only read its table; its definition does not. */
    private boolean mayFollowDeletes(TableId child, Set<String> keys) {
        String show = "show create table " + dialect.statements().quote(child);
        List<String> definition = new ArrayList<>();
        boolean denied = dialect.attempt(() -> definition.addAll(session.list(show, row -> row.getString(2))))
                .isPresent();
        return denied
                || definition.stream()
                        .flatMap(String::lines)
                        // How the name is quoted depends on the session.
                        .map(MariaDbDeletes::unquoted)
                        .filter(line -> line.contains("ON DELETE CASCADE") || line.contains("ON DELETE SET"))
                        .anyMatch(line -> keys.stream()
                                .anyMatch(key -> line.contains("CONSTRAINT " + unquoted(key) + " FOREIGN KEY")));
    }

    private static String unquoted(String text) {
        return text.replace("`", "").replace("\"", "");
    }

    /** MariaDB opens each table into which a delete may cascade, whatever the user's rights, and counts what it opens. */
    private boolean opensOthers(TableId table) {
        String delete = "delete from " + dialect.statements().quote(table) + " where false";
        // The first look may also open the tables of statistics, and any statement the table of a log.
        return tablesOpenedBy(delete) > 1 && tablesOpenedBy(delete) > 1 + tablesOpenedBy("do 0");
    }

    private long tablesOpenedBy(String statement) {
        long before = session.number(TABLES_OPENED);
        session.update(statement);
        return session.number(TABLES_OPENED) - before;
    }
}
