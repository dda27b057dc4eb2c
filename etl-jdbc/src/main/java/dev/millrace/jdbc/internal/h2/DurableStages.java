package dev.millrace.jdbc.internal.h2;

import dev.millrace.EtlException;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.Stage;
import dev.millrace.jdbc.internal.dialect.Statements;
import dev.millrace.jdbc.internal.session.Link;
import dev.millrace.jdbc.internal.session.Session;
import java.util.List;
import java.util.Optional;

/**
 * Stages as ordinary tables. H2's recovery removes temporary tables before it finishes a commit that a kill cut short,
 * and cannot open the file if that transaction had written to one.
 */
final class DurableStages {
    private static final String SESSION =
            "concat('Millrace stage of session ', session_id, ' of ', extract(epoch from session_start))";

    private final Link link;
    private final Session session;
    private final Statements statements;
    private boolean cleared;

    DurableStages(Link link, Session session, Statements statements) {
        this.link = link;
        this.session = session;
        this.statements = statements;
    }

    /** Creates the stage on a second connection, since here that would commit, and tells whether it could. */
    boolean tryCreate(Stage stage, String columns) {
        // Only an administrator sees the other sessions, and so can tell an abandoned stage from a live one.
        Optional<List<String>> owner = session.first(
                "select current_schema, " + SESSION
                        + " from information_schema.sessions where session_id = session_id()"
                        + " and database_path() is not null"
                        + " and exists (select 1 from information_schema.users where user_name = current_user and is_admin)",
                row -> List.of(row.getString(1), row.getString(2)));
        if (owner.isEmpty()) {
            return false;
        }
        String table = qualified(owner.get().get(0), stage.id().name());
        if (!link.aside()
                .tryRun("create cached table " + table + " comment '"
                        + owner.get().get(1) + "' " + columns)) {
            return false;
        }
        session.onClose(() -> drop(table));
        dropAbandoned();
        return true;
    }

    private void drop(String table) {
        try {
            session.update("drop table if exists " + table);
        } catch (EtlException lost) {
            link.aside().tryRun("drop table if exists " + table);
        }
    }

    private void dropAbandoned() {
        if (cleared) {
            return;
        }
        cleared = true;
        session.list(
                        "select table_schema, table_name from information_schema.tables"
                                + " where remarks like 'Millrace stage of session %' and remarks not in (select "
                                + SESSION
                                + " from information_schema.sessions)",
                        row -> qualified(row.getString(1), row.getString(2)))
                .forEach(table -> Dialect.quietly(() -> link.aside().tryRun("drop table if exists " + table)));
    }

    private String qualified(String schema, String name) {
        return statements.quote(schema) + "." + statements.quote(name);
    }
}
