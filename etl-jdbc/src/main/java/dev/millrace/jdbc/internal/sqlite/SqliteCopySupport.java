package dev.millrace.jdbc.internal.sqlite;

import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.CopySupport;
import dev.millrace.jdbc.internal.dialect.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The driver's metadata does not tell virtual tables, nor partial indexes, from others. */
final class SqliteCopySupport extends CopySupport {
    private static final String TABLES =
            "select name from pragma_table_list where schema = 'main' and type = 'table' and name not like 'sqlite!_%' escape '!'";
    private static final String INDEXES = """
            select i.name, case when not i.partial then coalesce(c.name, '') else '' end
            from pragma_index_list(?1, ?2) i, pragma_index_info(i.name, ?2) c where not i."unique" order by c.seqno""";

    SqliteCopySupport(Session session) {
        super(session);
    }

    /** Every transaction has one. */
    @Override
    public void holdSnapshot(List<TableId> tables) {}

    @Override
    public List<TableId> baseTables() {
        return session.list(TABLES, row -> new TableId(null, "main", row.getString(1)));
    }

    @Override
    public Map<String, List<String>> indexes(TableId table) {
        Map<String, List<String>> indexes = new TreeMap<>();
        session.forEach(
                INDEXES,
                row -> indexes.computeIfAbsent(row.getString(1), unused -> new ArrayList<>())
                        .add(row.getString(2)),
                table.name(),
                table.schema());
        return indexes;
    }

    /** Only this spelling makes a primary key the row id. */
    @Override
    public ColumnType identity(ColumnType type) {
        return SqliteTypes.parse("INTEGER");
    }

    @Override
    public boolean addsForeignKeys() {
        return false;
    }

    @Override
    public Cycles cycles() {
        return Cycles.DEFERRED;
    }

    @Override
    public Runnable suspendForeignKeys(List<TableId> tables) {
        return suspend("pragma defer_foreign_keys = on", "pragma defer_foreign_keys = off");
    }
}
