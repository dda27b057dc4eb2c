package dev.millrace.jdbc.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.EtlException;
import dev.millrace.Type;
import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.DeclaredType;
import dev.millrace.jdbc.internal.catalog.Limits;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.catalog.TableInfo;
import dev.millrace.jdbc.internal.catalog.TypeRequest;
import dev.millrace.jdbc.internal.dialect.Catalog;
import dev.millrace.jdbc.internal.session.Session;
import dev.millrace.jdbc.internal.session.Sql;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's system tables, names and types. */
final class PostgresCatalog extends Catalog {
    private static final int LONGEST_NAME_BYTES = 63;
    private static final int MOST_WHOLE_DIGITS = 131_072;
    private static final int MOST_PLACES = 16_383;
    private static final int SECOND_PLACES = 6;
    private static final int FIRST_YEAR = -4712;
    private static final int LAST_TIMESTAMP_YEAR = 294_276;
    private static final int LAST_DATE_YEAR = 5_874_897;
    private static final Pattern CAPITAL = Pattern.compile("[A-Z]");

    private static final String TABLES = """
            select n.nspname, c.relname from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where c.relkind in ('r', 'p', 'v', 'f', 'm') and
            """;

    /** A domain counts as the type at the end of its chain of bases. */
    private static final String COLUMNS = """
            select a.attname, format_type(a.atttypid, a.atttypmod),
                format_type(b.oid, base.modifier),
                not (a.attnotnull or t.typnotnull), a.attidentity <> '', a.attgenerated <> '',
                coalesce(pg_get_expr(d.adbin, d.adrelid), t.typdefault),
                b.typname = 'citext' or not coalesce(k.collisdeterministic, true),
                case b.typtype when 'e' then array(
                    select enumlabel::text from pg_enum where enumtypid = b.oid order by enumsortorder) end
            from pg_attribute a
            join pg_type t on t.oid = a.atttypid
            cross join lateral (
                with recursive chain(type, modifier) as (
                    select a.atttypid, a.atttypmod union all
                    select typbasetype, typtypmod from chain join pg_type on oid = type and typtype = 'd')
                select * from chain) base
            join pg_type b on b.oid = base.type and b.typtype <> 'd'
            left join pg_attrdef d on d.adrelid = a.attrelid and d.adnum = a.attnum
            left join pg_collation k on k.oid = a.attcollation
            where a.attrelid = ?::regclass and a.attnum > 0 and not a.attisdropped order by a.attnum""";

    private static final String KEYS = """
            select i.indexrelid::text, a.attname, i.indisprimary
            from pg_index i cross join unnest(i.indkey::int2[]) with ordinality k(attnum, place)
            left join pg_attribute a on a.attrelid = i.indrelid and a.attnum = k.attnum
            where i.indrelid = ?::regclass and i.indisunique and i.indisvalid and i.indpred is null
                and k.place <= i.indnkeyatts
            order by i.indexrelid, k.place""";

    private static final String REFERENCES = """
            select n.nspname, c.relname, f.conname, ca.attname, pa.attname
            from pg_constraint f cross join unnest(f.conkey, f.confkey) with ordinality k(child, parent, place)
            join pg_class c on c.oid = f.conrelid
            join pg_namespace n on n.oid = c.relnamespace
            join pg_attribute ca on ca.attrelid = f.conrelid and ca.attnum = k.child
            join pg_attribute pa on pa.attrelid = f.confrelid and pa.attnum = k.parent
            where f.contype = 'f' and f.confrelid = ?::regclass order by f.oid, k.place""";

    private final Function<TableId, String> quote;

    PostgresCatalog(Session session, Function<TableId, String> quote) {
        super(session);
        this.quote = quote;
    }

    @Override
    public @Nullable String currentSchema() {
        return session.list("select current_schema()", row -> row.getString(1)).get(0);
    }

    @Override
    public List<String> schemas(@Nullable String catalog) {
        return session.list("select nspname from pg_namespace", row -> row.getString(1));
    }

    @Override
    public List<TableId> tables(@Nullable String catalog, @Nullable String schema) {
        Sql.RowMapper<TableId> id = row -> new TableId(catalog, row.getString(1), row.getString(2));
        return schema == null
                ? session.list(TABLES + "n.nspname <> 'pg_catalog' and pg_table_is_visible(c.oid)", id)
                : session.list(TABLES + "n.nspname = ?", id, schema);
    }

    @Override
    protected List<TableColumn> columns(TableId table) {
        return session.list(COLUMNS, PostgresCatalog::column, quote.apply(table));
    }

    @Override
    protected List<KeyPart> keyParts(TableId table) {
        return session.list(KEYS, KeyPart::read, quote.apply(table));
    }

    @Override
    protected List<ReferencePart> referenceParts(TableInfo parent) {
        return session.list(REFERENCES, row -> ReferencePart.read(parent.id(), row), quote.apply(parent.id()));
    }

    /** Until a COPY has locked its table, a column may get another type, and would take the old one's bytes as its own. */
    void checkUnchanged(TableId table, List<TableColumn> written) {
        Map<String, String> now = new HashMap<>();
        columns(table).forEach(column -> now.put(column.name(), column.type().sql()));
        for (TableColumn column : written) {
            if (!column.type().sql().equals(now.get(column.name()))) {
                throw new EtlException("The type of " + table.name() + "." + column.name()
                        + " was changed during the load. Run it again.");
            }
        }
    }

    /** COPY refuses views and row security, and passes over rules. */
    boolean takesCopy(TableId table) {
        return has(table, "relkind <> 'v' and not relhasrules and not row_security_active(oid)");
    }

    /** TRUNCATE fires no DELETE trigger, and cannot freeze the rows of partitions and heirs. */
    boolean isPlainTable(TableId table) {
        return has(table, """
                relkind = 'r' and not relhassubclass and has_table_privilege(oid, 'truncate') and not exists (
                    select from pg_trigger where tgrelid = pg_class.oid and not tgisinternal and tgtype & 8 <> 0)""");
    }

    @Override
    public ColumnType typeFor(TypeRequest request, int keyColumns) {
        return parse(
                switch (request.kind()) {
                    case BOOLEAN -> "boolean";
                    case TINYINT, SMALLINT -> "smallint";
                    case INTEGER -> "integer";
                    case BIGINT -> "bigint";
                    case DECIMAL ->
                        request.roomy() ? "numeric" : "numeric(" + request.size() + "," + request.scale() + ")";
                    case REAL -> "real";
                    case DOUBLE -> "double precision";
                    case TEXT -> request.size() == 0 ? "text" : "character varying(" + request.size() + ")";
                    case DATE -> "date";
                    case TIME -> "time without time zone";
                    case TIMESTAMP -> "timestamp without time zone";
                    case INSTANT -> "timestamp with time zone";
                    case BYTES -> "bytea";
                    case JSON -> "jsonb";
                    case UUID -> "uuid";
                });
    }

    @Override
    public int mostColumns() {
        return 1600;
    }

    @Override
    public String truncate(String name) {
        String cut = firstCharacters(name, LONGEST_NAME_BYTES);
        while (cut.getBytes(UTF_8).length > LONGEST_NAME_BYTES) {
            cut = cut.substring(0, cut.offsetByCodePoints(cut.length(), -1));
        }
        return cut;
    }

    @Override
    protected String fold(String plainName) {
        return CAPITAL.matcher(plainName).replaceAll(capital -> capital.group().toLowerCase(Locale.ROOT));
    }

    @Override
    public String columnKey(String storedName) {
        return storedName;
    }

    @Override
    public boolean needsDecimalSizes() {
        return false;
    }

    private boolean has(TableId table, String condition) {
        String query = "select count(*) from pg_class where oid = ?::regclass and " + condition;
        return session.number(query, quote.apply(table)) > 0;
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        Array labels = row.getArray(9);
        ColumnType type = labels == null
                ? parse(row.getString(3))
                : DeclaredType.parse("enum").holding(Type.TEXT, Limits.oneOf(List.of((String[]) labels.getArray())));
        String defaultSql = row.getString(7);
        boolean identity = row.getBoolean(5) || (defaultSql != null && defaultSql.startsWith("nextval("));
        return new TableColumn(
                row.getString(1),
                type.withSql(row.getString(2)).looseIf(row.getBoolean(8)),
                row.getBoolean(4),
                row.getBoolean(6)
                        ? TableColumn.Generation.COMPUTED
                        : identity ? TableColumn.Generation.IDENTITY : TableColumn.Generation.NONE,
                defaultSql);
    }

    private static ColumnType parse(String sql) {
        DeclaredType type = DeclaredType.parse(sql);
        return switch (type.name()) {
            case "boolean" -> type.holding(Type.BOOLEAN);
            case "smallint" -> type.signed(Short.SIZE);
            case "integer" -> type.signed(Integer.SIZE);
            case "bigint" -> type.holding(Type.INTEGER);
            case "numeric" ->
                type.hasArguments()
                        ? type.decimal(0)
                        : type.holding(Type.DECIMAL, Limits.digits(MOST_WHOLE_DIGITS + MOST_PLACES, MOST_PLACES));
            case "money" -> type.holding(Type.DECIMAL, Limits.digits(19, 2));
            case "real" -> type.holding(Type.FLOAT, Limits.singlePrecision());
            case "double precision" -> type.holding(Type.FLOAT);
            case "text", "character varying" ->
                type.text(Limits.Unit.CHARACTERS).and(Limits.noNul());
            case "character" ->
                type.text(Limits.Unit.CHARACTERS).and(Limits.noNul()).looseIf(true);
            case "name" ->
                type.holding(Type.TEXT, Limits.noNul(), Limits.length(LONGEST_NAME_BYTES, Limits.Unit.BYTES));
            case "\"char\"" -> type.holding(Type.TEXT, Limits.noNul(), Limits.length(1, Limits.Unit.BYTES));
            case "date" -> type.holding(Type.DATE, Limits.years(FIRST_YEAR, LAST_DATE_YEAR));
            case "time without time zone" -> type.timed(Type.TIME, SECOND_PLACES);
            case "timestamp without time zone" -> timestamp(type, Type.TIMESTAMP);
            case "timestamp with time zone" -> timestamp(type, Type.INSTANT);
            case "bytea" -> type.holding(Type.BYTES);
            case "json", "jsonb" -> type.holding(Type.JSON);
            case "uuid" -> type.holding(Type.TEXT, Limits.uuid()).looseIf(true);
            default -> type.holding(Type.TEXT, Limits.noNul());
        };
    }

    private static ColumnType timestamp(DeclaredType declared, Type type) {
        return declared.timed(type, SECOND_PLACES).and(Limits.years(FIRST_YEAR, LAST_TIMESTAMP_YEAR));
    }
}
