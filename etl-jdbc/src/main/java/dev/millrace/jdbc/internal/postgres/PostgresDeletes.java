package dev.millrace.jdbc.internal.postgres;

import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.session.Session;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the ways in which a delete would reach rows that a replace cannot see or must leave alone. */
final class PostgresDeletes {
    private static final String UNSEEN_CASCADES = """
            select conrelid::regclass::text, confrelid <> target from pg_constraint, cast(? as regclass) target
            where contype = 'f' and confdeltype in ('c', 'n', 'd') and case confrelid
                when target then row_security_active(conrelid)
                else conparentid = 0 and confrelid in (select relid from pg_partition_tree(target)) end""";

    private PostgresDeletes() {}

    /** See {@code Dialect.whyDeleteMaySpread}. */
    static Optional<String> whyItMaySpread(
            Session session, String table, String condition, @Nullable Object[] arguments) {
        String kind = session.list(
                        "select relkind::text || relhassubclass::int from pg_class where oid = ?::regclass",
                        row -> row.getString(1),
                        table)
                .get(0);
        if (kind.startsWith("v")) {
            return Optional.of(Dialect.IS_A_VIEW);
        }
        Optional<String> heir =
                kind.equals("r1") ? heirWithRows(session, table, condition, arguments) : Optional.empty();
        return heir.or(() -> session.first(
                UNSEEN_CASCADES,
                row -> "a delete could cascade into " + row.getString(1)
                        + (row.getBoolean(2)
                                ? ", which references one of its partitions. Replace the partition."
                                : ", whose rows are hidden by row security. Use upsert(...), or a user who sees them all."),
                table));
    }

    private static Optional<String> heirWithRows(
            Session session, String table, String condition, @Nullable Object[] arguments) {
        long own = session.number("select ?::regclass::oid::bigint", table);
        return session.first(
                "select tableoid::regclass::text from " + table + " where tableoid <> " + own + " and " + condition,
                row -> "that would also delete rows of " + row.getString(1)
                        + ", which inherits from it. Replace that table,"
                        + " or delete its rows first in the same transaction(...).",
                arguments);
    }
}
