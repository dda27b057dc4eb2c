package dev.millrace.jdbc.internal.postgres;

import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.CopySupport;
import dev.millrace.jdbc.internal.dialect.Session;
import java.util.ArrayList;
import java.util.List;

/** A partitioned table is copied as one table. The keys of a cycle are created so that they can be deferred. */
final class PostgresCopySupport extends CopySupport {
    private static final String TABLES = """
            select n.nspname, c.relname from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where c.relkind in ('r', 'p') and not c.relispartition and n.nspname = current_schema()
            and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')""";

    private static final String UNDEFERRABLE =
            PostgresCatalog.FOREIGN_KEYS.formatted("f.conrelid = ?::regclass and not f.condeferrable and k.place = 1");

    PostgresCopySupport(Session session) {
        super(session);
    }

    @Override
    public void holdSnapshot(List<TableId> tables) {
        session.update("set transaction isolation level repeatable read");
    }

    @Override
    public List<TableId> baseTables() {
        return session.list(TABLES, row -> new TableId(null, row.getString(1), row.getString(2)));
    }

    /** An enum, a domain, a collation or an extension's type may exist only in the other database. */
    @Override
    public boolean hasType(ColumnType type) {
        return session.attempt(() -> session.update("select null::" + type.sql()))
                .isEmpty();
    }

    @Override
    public String suspendable() {
        return " deferrable";
    }

    @Override
    public Cycles cycles() {
        return Cycles.DEFERRED;
    }

    /** A key that cannot be deferred is altered for the while, and its tables are then closed to readers until the commit. */
    @Override
    public Runnable suspendForeignKeys(List<TableId> tables) {
        List<String> alters = new ArrayList<>();
        for (TableId child : tables) {
            for (ForeignKey key :
                    session.list(UNDEFERRABLE, row -> ForeignKey.readPart(child, row), session.quote(child))) {
                if (!key.isSelfReference() && tables.contains(key.parent())) {
                    alters.add(
                            "alter table " + session.quote(child) + " alter constraint " + session.quote(key.name()));
                }
            }
        }
        alters.forEach(alter -> session.update(alter + " deferrable"));
        session.update("set constraints all deferred");
        return () -> {
            session.update("set constraints all immediate");
            alters.forEach(alter -> session.update(alter + " not deferrable"));
        };
    }
}
