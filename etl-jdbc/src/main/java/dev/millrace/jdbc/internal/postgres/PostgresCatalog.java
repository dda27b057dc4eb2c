package dev.millrace.jdbc.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.text.Errors;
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
import dev.millrace.jdbc.internal.driver.Sql;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's system tables and names. */
final class PostgresCatalog extends Catalog {
    private static final Pattern CAPITAL = Pattern.compile("[A-Z]");

    private static final String TABLES = """
            select n.nspname, c.relname from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where c.relkind in ('r', 'p', 'v', 'f', 'm') and
            """;

    private static final String BASE_TABLES = """
            select n.nspname, c.relname from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where c.relkind in ('r', 'p') and not c.relispartition and n.nspname = current_schema()
            and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')""";
    /** Follows domains and arrays down to the type that they hold. The places of money depend on {@code lc_monetary}. */
    private static final String COLUMNS = """
            select a.attname, format_type(a.atttypid, a.atttypmod) || case when a.attcollation <> t.typcollation
                then ' collate ' || k.collnamespace::regnamespace || '.' || quote_ident(k.collname) else '' end,
                case b.oid when 'money'::regtype then 'money(' || scale(0::money::numeric) || ')'
                    else format_type(b.oid, base.modifier) end,
                not (a.attnotnull or t.typnotnull), a.attidentity, a.attgenerated <> '',
                coalesce(pg_get_expr(d.adbin, d.adrelid), t.typdefault),
                b.typname = 'citext' or not coalesce(k.collisdeterministic, true),
                case b.typtype when 'e' then array(
                    select enumlabel::text from pg_enum where enumtypid = b.oid order by enumsortorder) end,
                nullif(b.typrelid, 0)::text, base.arrays
            from pg_attribute a
            join pg_type t on t.oid = a.atttypid
            cross join lateral (
                with recursive chain(type, modifier, arrays, depth) as (
                    select a.atttypid, a.atttypmod, 0, 0 union all
                    select case typtype when 'd' then typbasetype else typelem end,
                        case typtype when 'd' then typtypmod else modifier end, arrays + (typtype <> 'd')::int, depth + 1
                    from chain join pg_type on oid = type and (typtype = 'd' or typinput = 'array_in'::regproc))
                select * from chain order by depth desc limit 1) base
            join pg_type b on b.oid = base.type
            left join pg_attrdef d on d.adrelid = a.attrelid and d.adnum = a.attnum
            left join pg_collation k on k.oid = a.attcollation
            where a.attrelid = ?::%s and a.attnum > 0 and not a.attisdropped order by a.attnum""";

    private static final String KEYS = """
            select i.indexrelid::regclass::text, case when i.indpred is null then a.attname end, i.indisprimary
            from pg_index i cross join unnest(i.indkey::int2[]) with ordinality k(attnum, place)
            left join pg_attribute a on a.attrelid = i.indrelid and a.attnum = k.attnum
            where i.indrelid = ?::regclass and i.indisunique and i.indisvalid
                and k.place <= i.indnkeyatts
            order by i.indexrelid, k.place""";

    /** Takes a further condition. Only from version 18 is there a column for NOT ENFORCED. */
    private static final String FOREIGN_KEYS = """
            select f.conname, cn.nspname, c.relname, ca.attname, pn.nspname, p.relname, pa.attname
            from pg_constraint f cross join unnest(f.conkey, f.confkey) with ordinality k(child, parent, place)
            join pg_class c on c.oid = f.conrelid join pg_namespace cn on cn.oid = c.relnamespace
            join pg_class p on p.oid = f.confrelid join pg_namespace pn on pn.oid = p.relnamespace
            join pg_attribute ca on ca.attrelid = f.conrelid and ca.attnum = k.child
            join pg_attribute pa on pa.attrelid = f.confrelid and pa.attnum = k.parent
            where f.contype = 'f' and to_jsonb(f) ->> 'conenforced' is distinct from 'false' and %s order by f.oid, k.place""";

    /** A partitioned child stands for its partitions. */
    private static final String REFERENCES = FOREIGN_KEYS.formatted("""
            f.confrelid = ?::regclass
            and not exists (select from pg_constraint whole where whole.oid = f.conparentid and whole.confrelid = f.confrelid)""");

    private static final String UNDEFERRABLE =
            FOREIGN_KEYS.formatted("f.conrelid = ?::regclass and not f.condeferrable");
    /** A foreign key finds the parents that row security would hide from a query. A partitioned parent stands for its partitions. */
    private static final String ENFORCED_KEYS = FOREIGN_KEYS.formatted("""
            f.conrelid = ?::regclass and (not f.condeferrable or ?) and not row_security_active(f.confrelid)
            and current_setting('session_replication_role') <> 'replica'
            and not exists (select from pg_constraint whole where whole.oid = f.conparentid and whole.conrelid = f.conrelid)""");

    private static final String UNIQUE = """
            select c.relname, pg_get_expr(i.indpred, i.indrelid),
              array(select pg_get_indexdef(i.indexrelid, place, false) from generate_series(1, i.indnkeyatts) place order by place)
            from pg_index i join pg_class c on c.oid = i.indexrelid
            where i.indrelid = ?::regclass and i.indisunique and i.indisvalid and (i.indimmediate or ?)
            order by i.indexrelid""";
    private static final String CHECKS = """
            select conname, pg_get_expr(conbin, conrelid) from pg_constraint f where contype = 'c' and conrelid = ?::regclass
            and to_jsonb(f) ->> 'conenforced' is distinct from 'false' order by oid""";
    /** The bits say FOR EACH ROW and BEFORE, and then INSERT or UPDATE. */
    private static final String TRIGGERS = """
            select p.prosrc || ' ' || substring(pg_get_triggerdef(t.oid) from ' EXECUTE .*') from pg_trigger t join pg_proc p on p.oid = t.tgfoid
            where t.tgrelid = ?::regclass and t.tgtype & 3 = 3 and t.tgtype & 20 <> 0 and t.tgenabled <> 'D'""";

    private static final String UNSEEN_CASCADES = """
            select conrelid::regclass::text, confrelid <> target from pg_constraint, cast(? as regclass) target
            where contype = 'f' and confdeltype in ('c', 'n', 'd') and case confrelid
              when target then row_security_active(conrelid)
              else conparentid = 0 and confrelid in (select relid from pg_partition_tree(target)) end""";

    PostgresCatalog(Session session) {
        super(session, new Limits(1600, PostgresTypes.LONGEST_NAME_BYTES, true, false));
    }

    @Override
    public List<TableId> tables(@Nullable String catalog, @Nullable String schema) {
        Sql.RowMapper<TableId> id = row -> new TableId(catalog, row.getString(1), row.getString(2));
        return schema == null
                ? session.list(TABLES + "n.nspname <> 'pg_catalog' and pg_table_is_visible(c.oid)", id)
                : session.list(TABLES + "n.nspname = ?", id, schema);
    }

    @Override
    public List<TableId> baseTables() {
        return session.list(BASE_TABLES, row -> new TableId(null, row.getString(1), row.getString(2)));
    }

    @Override
    protected List<TableColumn> columns(TableId table) {
        return columns("regclass", session.quote(table));
    }

    private List<TableColumn> columns(String cast, String relation) {
        return session.list(COLUMNS.formatted(cast), this::column, relation).stream()
                .map(Supplier::get)
                .toList();
    }

    @Override
    protected List<KeyPart> keyParts(TableId table) {
        return session.list(KEYS, KeyPart::read, session.quote(table));
    }

    @Override
    public List<ForeignKey> references(TableId parent) {
        return readKeys(parent, REFERENCES, session.quote(parent));
    }

    List<ForeignKey> undeferrableKeys(TableId child) {
        return readKeys(child, UNDEFERRABLE, session.quote(child));
    }

    /** Unique indexes with a WHERE or an expression are among them. */
    @Override
    public List<TableConstraint> constraints(TableInfo table, boolean deferrable) {
        String name = session.quote(table.id());
        List<TableConstraint> all = new ArrayList<>(session.list(UNIQUE, row -> unique(table, row), name, deferrable));
        all.addAll(Lists.map(readKeys(table.id(), ENFORCED_KEYS, name, deferrable), TableConstraint.Reference::new));
        all.addAll(session.list(CHECKS, row -> check(table, row.getString(1), row.getString(2)), name));
        return all;
    }

    @Override
    public List<String> triggers(TableId table) {
        return session.texts(TRIGGERS, session.quote(table));
    }

    private TableConstraint unique(TableInfo table, ResultSet row) throws SQLException {
        String where = row.getString(2);
        List<String> terms = List.of((String[]) row.getArray(3).getArray());
        List<String> compared = terms.stream()
                .flatMap(term -> columnsIn(table, term).stream())
                .distinct()
                .toList();
        List<String> columns = where == null ? compared : columnsIn(table, String.join(", ", terms) + ", " + where);
        return new TableConstraint.Unique(row.getString(1), columns, compared, terms, where);
    }

    /** Until a load has locked its table, a column may get another type, and would take the old one's bytes as its own. */
    void checkUnchanged(TableId table, List<TableColumn> written) {
        Map<String, String> now = new HashMap<>();
        columns(table).forEach(column -> now.put(column.name(), column.type().sql()));
        for (TableColumn column : written) {
            if (!column.type().sql().equals(now.get(column.name()))) {
                throw Errors.retryable("The type of " + table.name() + "." + column.name()
                        + " was changed during the load. Run it again.");
            }
        }
    }

    /** COPY refuses views and row security, and passes over rules. */
    boolean takesCopy(TableId table) {
        return has(table, "relkind <> 'v' and not relhasrules and not row_security_active(oid)");
    }

    /**
     * Tells whether a table may be truncated and frozen. Older snapshots see frozen rows, so nothing else may depend on
     * them: no foreign key, no trigger and no subscriber. The rows of partitions and heirs cannot be frozen.
     */
    boolean standsAlone(TableId table) {
        return has(table, """
                relkind = 'r' and not relhassubclass and has_table_privilege(oid, 'truncate')
                and not exists (select from pg_trigger where tgrelid = pg_class.oid and (not tgisinternal or tgconstrrelid <> tgrelid))
                and not exists (select from pg_publication p, pg_get_publication_tables(p.pubname::text) t
                  where t.relid = pg_class.oid or t.relid in (select pg_partition_ancestors(pg_class.oid)))""");
    }

    @Override
    protected Optional<String> guardDelete(TableId table, Slice slice) {
        if (has(table, "relkind = 'v'")) {
            return Optional.of(IS_A_VIEW);
        }
        Optional<String> heir = has(table, "relkind = 'r' and relhassubclass") && !isHypertable(table)
                ? heirWithRows(table, slice)
                : Optional.empty();
        return heir.or(() -> session.first(
                UNSEEN_CASCADES,
                row -> "a delete could cascade into " + row.getString(1)
                        + (row.getBoolean(2)
                                ? ", which references one of its partitions. Replace the partition."
                                : ", whose rows are hidden by row security. Use upsert(...), or a user who sees them all."),
                session.quote(table)));
    }

    @Override
    public boolean showsSkippedRows(TableId table) {
        return true;
    }

    /** TimescaleDB keeps a table's own rows in chunks that inherit from it. */
    private boolean isHypertable(TableId table) {
        String listed =
                "select count(*) from timescaledb_information.hypertables where hypertable_schema = ? and hypertable_name = ?";
        return session.number("select count(*) from pg_extension where extname = 'timescaledb'") > 0
                && session.number(listed, table.schema(), table.name()) > 0;
    }

    private Optional<String> heirWithRows(TableId table, Slice slice) {
        long own = session.number("select ?::regclass::oid::bigint", session.quote(table));
        return session.first(
                "select tableoid::regclass::text from " + session.quote(table) + " where tableoid <> " + own + " and "
                        + slice.inside(),
                row -> "that would also delete rows of " + row.getString(1)
                        + ", which inherits from it. Replace that table,"
                        + " or delete its rows first in the same transaction(...).",
                slice.values());
    }

    @Override
    public ColumnType typeFor(TypeRequest request, int keyColumns) {
        return PostgresTypes.nearest(request);
    }

    /** An enum, a domain, a collation or an extension's type may exist only in the other database. */
    @Override
    public boolean hasType(ColumnType type) {
        return session.attempt(() -> session.update("select null::" + type.sql()))
                .isEmpty();
    }

    @Override
    public String truncate(String name) {
        String cut = super.truncate(name);
        while (cut.getBytes(UTF_8).length > PostgresTypes.LONGEST_NAME_BYTES) {
            cut = cut.substring(0, cut.offsetByCodePoints(cut.length(), -1));
        }
        return cut;
    }

    @Override
    protected String fold(String plainName) {
        return CAPITAL.matcher(plainName).replaceAll(capital -> capital.group().toLowerCase(Locale.ROOT));
    }

    private boolean has(TableId table, String condition) {
        return session.exists("select 1 from pg_class where oid = ?::regclass and " + condition, session.quote(table));
    }

    /** Reads a row now, and makes its column later, since a composite type takes a query of its own. */
    private Supplier<TableColumn> column(ResultSet row) throws SQLException {
        String name = row.getString(1);
        String declared = row.getString(2);
        boolean nullable = row.getBoolean(4);
        String defaultSql = row.getString(7);
        boolean identity = !row.getString(5).isEmpty() || (defaultSql != null && defaultSql.startsWith("nextval("));
        TableColumn.Generation generation = TableColumn.Generation.of(
                row.getBoolean(6), identity, row.getString(5).equals("a"));
        boolean loose = row.getBoolean(8);
        Array labels = row.getArray(9);
        ColumnType simple = labels == null
                ? PostgresTypes.parse(row.getString(3))
                : PostgresTypes.enumOf(List.of((String[]) labels.getArray()));
        String composite = row.getString(10);
        int arrays = row.getInt(11);
        return () -> {
            ColumnType type = composite == null
                    ? simple
                    : PostgresTypes.compositeOf(columns("oid", composite).stream()
                            .map(TableColumn::type)
                            .toList());
            for (int level = 0; level < arrays; level++) {
                type = PostgresTypes.arrayOf(type);
            }
            return new TableColumn(name, type.withSql(declared).looseIf(loose), nullable, generation, defaultSql);
        };
    }
}
