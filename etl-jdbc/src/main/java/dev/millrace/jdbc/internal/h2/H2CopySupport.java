package dev.millrace.jdbc.internal.h2;

import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.CopySupport;
import dev.millrace.jdbc.internal.dialect.Session;
import java.util.List;

/** H2 suspends the foreign keys from and to a table for every session, and does not commit on that account. */
final class H2CopySupport extends CopySupport {
    private static final String IS_REMOTE =
            "select 1 from INFORMATION_SCHEMA.SESSIONS where SESSION_ID = session_id() and SERVER is not null";

    H2CopySupport(Session session) {
        super(session);
    }

    /** Keeps other sessions from a table until the commit. H2 has no LOCK TABLE, and all other DDL that locks one commits. */
    static void lockExclusively(Session session, TableId table) {
        session.update("alter table " + session.quote(table) + " set referential_integrity true nocheck");
        // Creating a stage on this connection would commit, and so give up the lock.
        session.markWritten();
    }

    /** A server would outlive a killed copy, with the keys still off. */
    @Override
    public Cycles cycles() {
        return session.exists(IS_REMOTE) ? Cycles.REFUSED : Cycles.UNCHECKED;
    }

    /** The tables at the other ends of the keys are locked too, so that no other session's write goes unchecked. */
    @Override
    public Runnable suspendForeignKeys(List<TableId> tables) {
        for (TableId table : tables) {
            session.catalog().foreignKeys(table).forEach(key -> lockExclusively(session, key.parent()));
            session.catalog().references(table).forEach(key -> lockExclusively(session, key.child()));
            session.update("alter table " + session.quote(table) + " set referential_integrity false");
        }
        return () -> tables.forEach(table -> lockExclusively(session, table));
    }
}
