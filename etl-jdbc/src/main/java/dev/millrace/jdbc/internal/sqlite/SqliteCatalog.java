package dev.millrace.jdbc.internal.sqlite;

import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.ForeignKey;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableConstraint;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.catalog.TypeRequest;
import dev.millrace.jdbc.internal.dialect.Catalog;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Slice;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQLite's pragmas. A schema is {@code main}, {@code temp} or an attached file. */
final class SqliteCatalog extends Catalog {
    /** In the order in which SQLite resolves a bare name. */
    private static final String TABLES = """
            select t.schema, t.name from pragma_table_list t join pragma_database_list d on d.name = t.schema
            where t.schema = coalesce(?, t.schema) order by d.name <> 'temp', d.seq""";

    /** A lone INTEGER key with no index of its own is the row id. */
    private static final String COLUMNS = """
            select name, type, not "notnull" and pk = 0, hidden > 1,
                pk > 0 and not exists (select 1 from pragma_index_list(?1, ?2) where origin = 'pk'), dflt_value
            from pragma_table_xinfo(?1, ?2) where hidden <> 1 order by cid""";

    private static final String KEYS = """
            select '', name, 1, pk from pragma_table_info(?1, ?2) where pk > 0
            union all
            select i.name, case when not i.partial then c.name end, 0, c.seqno from pragma_index_list(?1, ?2) i, pragma_index_info(i.name, ?2) c
            where i."unique"
            order by 1, 4""";

    /** The driver's metadata does not tell virtual tables, nor partial indexes, from others. */
    private static final String BASE_TABLES =
            "select name from pragma_table_list where schema = 'main' and type = 'table' and name not like 'sqlite!_%' escape '!'";

    private static final String INDEXES = """
            select i.name, case when not i.partial then coalesce(c.name, '') else '' end
            from pragma_index_list(?1, ?2) i, pragma_index_info(i.name, ?2) c where not i."unique" order by c.seqno""";
    private static final String KEY_COLLATIONS = """
            select distinct upper(c.coll) from pragma_index_list(?1, ?2) i, pragma_index_xinfo(i.name, ?2) c
            where i.origin <> 'c' and c.key and c.name = ?3""";

    /** Takes a condition on the child c or the parent p. A key that names no parent column means the primary key. */
    private static final String FOREIGN_KEYS = """
            select f.id, c.schema, c.name, f."from", p.schema, p.name, k.name
            from pragma_table_list c, pragma_foreign_key_list(c.name, c.schema) f, pragma_table_list p, pragma_table_info(p.name, p.schema) k
            where c.schema = ?2 and c.type = 'table' and p.schema = ?2 and p.name = f."table" collate nocase
              and coalesce(k.name = f."to" collate nocase, k.pk = f.seq + 1) and %s
            order by c.name, f.id, f.seq""";

    private static final Pattern LOOSE_COLLATION = Pattern.compile("(?i)\\bcollate\\W+(?!binary\\b)\\w");

    private final Set<TableId> withConflictClause = new HashSet<>();

    SqliteCatalog(Session session) {
        super(session, new Limits(2000, Integer.MAX_VALUE, false, false));
    }

    /** Tells whether a table that has been described says ON CONFLICT. */
    boolean hasConflictClause(TableId table) {
        return withConflictClause.contains(table);
    }

    /** Lists the collations under which the table's own keys compare a column. */
    List<String> keyCollations(TableId table, String column) {
        return session.texts(KEY_COLLATIONS, table.name(), table.schema(), column);
    }

    /** What a view's trigger writes is not counted at all. */
    @Override
    public boolean showsSkippedRows(TableId table) {
        return session.number("select count(*) from pragma_table_list(?) where type = 'view'", table.name()) == 0;
    }

    @Override
    public String currentSchema() {
        return "main";
    }

    @Override
    public List<String> schemas(@Nullable String catalog) {
        return session.texts("select name from pragma_database_list");
    }

    @Override
    public List<TableId> tables(@Nullable String catalog, @Nullable String schema) {
        return session.list(TABLES, row -> new TableId(catalog, row.getString(1), row.getString(2)), schema);
    }

    @Override
    public List<TableId> baseTables() {
        return session.list(BASE_TABLES, row -> new TableId(null, "main", row.getString(1)));
    }

    @Override
    protected List<TableColumn> columns(TableId table) {
        CreateTable create = CreateTable.of(session, table);
        boolean loose = LOOSE_COLLATION.matcher(create.sql()).find();
        if (create.says("on conflict")) {
            withConflictClause.add(table);
        }
        // Only in a strict table does ANY leave a value as it is.
        boolean strict = session.exists(
                "select 1 from pragma_table_list(?) where schema = ? and strict", table.name(), table.schema());
        return session.list(COLUMNS, row -> column(row, strict, loose), table.name(), table.schema());
    }

    private static TableColumn column(ResultSet row, boolean strict, boolean loose) throws SQLException {
        ColumnType type = SqliteTypes.parse(strict && row.getString(2).equalsIgnoreCase("any") ? "" : row.getString(2));
        TableColumn.Generation generation = TableColumn.Generation.of(row.getBoolean(4), row.getBoolean(5), false);
        return new TableColumn(row.getString(1), type.looseIf(loose), row.getBoolean(3), generation, row.getString(6));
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

    @Override
    protected List<KeyPart> keyParts(TableId table) {
        return session.list(KEYS, KeyPart::read, table.name(), table.schema());
    }

    @Override
    public List<ForeignKey> references(TableId parent) {
        return readKeys(parent, FOREIGN_KEYS.formatted("p.name = ?1"), parent.name(), parent.schema());
    }

    @Override
    public List<TableConstraint> constraints(TableInfo table, boolean deferrable) {
        List<TableConstraint> all = keys(table);
        TableId id = table.id();
        CreateTable create = CreateTable.of(session, id);
        if (deferrable || !create.defersKeys()) {
            String enforced = FOREIGN_KEYS.formatted("c.name = ?1 and (select * from pragma_foreign_keys)");
            all.addAll(Lists.map(readKeys(id, enforced, id.name(), id.schema()), TableConstraint.Reference::new));
        }
        // A stage has the collation of a column only where a key shows it.
        create.forEachCheck((name, condition) -> {
            if (table.columns(columnsIn(table, condition)).stream()
                    .noneMatch(column -> column.type().loose())) {
                all.add(check(table, name, condition));
            }
        });
        return all;
    }

    /** A trigger cannot change the row, but it can add its parent or delete its duplicate. */
    @Override
    public List<String> triggers(TableId table) {
        return session.texts(
                "select sql from " + CreateTable.master(session, table)
                        + " where type = 'trigger' and tbl_name = ? collate nocase and sql like '%before%'",
                table.name());
    }

    /** No foreign key leads into another file. */
    @Override
    protected @Nullable String schemaOf(ResultSet key, String end, TableId table) {
        return table.schema();
    }

    @Override
    public ColumnType typeFor(TypeRequest request, int keyColumns) {
        return SqliteTypes.typeFor(request);
    }

    /** Only this spelling makes a primary key the row id. */
    @Override
    public ColumnType identity(ColumnType type) {
        return SqliteTypes.parse("INTEGER");
    }

    /** Every foreign key is in sight, and a view takes no delete but through a trigger of the user's own. */
    @Override
    protected Optional<String> guardDelete(TableId table, Slice slice) {
        return Optional.empty();
    }
}
