package dev.millrace.jdbc.internal.mariadb;

import dev.millrace.Type;
import dev.millrace.internal.text.Errors;
import dev.millrace.jdbc.internal.catalog.ColumnChange;
import dev.millrace.jdbc.internal.catalog.Lists;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.ColumnReader;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.dialect.InsertWriter;
import dev.millrace.jdbc.internal.dialect.ResultSetReader;
import dev.millrace.jdbc.internal.dialect.RowReader;
import dev.millrace.jdbc.internal.dialect.RowWriter;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.SqlText;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * MariaDB and MySQL: DDL commits by itself, and rows go by bulk batches, since LOAD DATA LOCAL cuts values silently.
 *
 * @param mariaDbServer whether the server is MariaDB
 * @param mariaDbDriver whether the driver is MariaDB's; either driver works with either server
 */
public record MariaDbDialect(boolean mariaDbServer, boolean mariaDbDriver) implements Dialect {
    private static final int PARAMETERS_AT_ONCE = 8192;
    /** A step may sort for this long before the load's first row, or between two of a query's. */
    private static final long IDLE_SECONDS = 8 * 3600;

    private static final String SET_VARIABLES =
            "set sql_mode = ?, time_zone = ?, lock_wait_timeout = ?, innodb_lock_wait_timeout = ?, wait_timeout = ?, net_write_timeout = ?";

    private static final String OUR_VARIABLES = """
            set sql_mode = ?, lock_wait_timeout = cast(least(@@lock_wait_timeout, %1$s) as unsigned),
              innodb_lock_wait_timeout = cast(least(@@innodb_lock_wait_timeout, %1$s) as unsigned),
              wait_timeout = cast(greatest(@@wait_timeout, %2$s) as unsigned),
              net_write_timeout = cast(greatest(@@net_write_timeout, %2$s) as unsigned)""";

    @Override
    public boolean tellsKeysOfBatch() {
        return true;
    }

    @Override
    public Traits traits() {
        return new Traits(
                mariaDbServer ? "MariaDB" : "MySQL",
                mariaDbServer ? Traits.Ddl.COMMITS : Traits.Ddl.COMMITS_AND_LOCKS_PARENTS,
                Traits.Savepoints.STANDARD,
                Traits.Writers.LOCKED_BY_DATABASE,
                Traits.References.EACH_ROW,
                Traits.Queries.STREAMED,
                Traits.TEMPORARY_TABLES);
    }

    @Override
    public String databaseId(Session session) {
        return session.text("select concat_ws(' ', @@hostname, @@port, @@datadir)");
    }

    @Override
    public Parts parts(Session session) {
        return new Parts(
                new MariaDbCatalog(session, mariaDbServer), new MariaDbStatements(mariaDbServer), new MariaDbValues());
    }

    @Override
    public void configure(Session session) {
        String query =
                "select @@sql_mode, @@time_zone, @@lock_wait_timeout, @@innodb_lock_wait_timeout, @@wait_timeout, @@net_write_timeout, timestampdiff(second, utc_timestamp(), now())";
        Object[] theirs = new Object[7];
        session.first(query, row -> {
            for (int at = 0; at < theirs.length; at++) {
                theirs[at] = at < 2 ? row.getString(at + 1) : (Object) row.getLong(at + 1);
            }
            return theirs;
        });
        valuesOf(session).startIn((String) theirs[1], Math.toIntExact((Long) theirs[6]));
        // Otherwise the server would cut values, number a row whose id is 0, or store '' as null.
        String mode = Stream.of((theirs[0] + ",STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO").split(","))
                .filter(word -> !word.isEmpty() && !word.equals("EMPTY_STRING_IS_NULL"))
                .collect(Collectors.joining(","));
        session.update(OUR_VARIABLES.formatted(lockSeconds(session), IDLE_SECONDS), mode);
        session.onClose(() -> session.update(SET_VARIABLES, Arrays.copyOf(theirs, 6)));
    }

    @Override
    public void prepareFor(Session session, List<TableColumn> written, @Nullable Object[] arguments) {
        Set<String> instants = written.stream()
                .filter(column -> column.type().type() == Type.INSTANT)
                .map(column -> column.type().name())
                .collect(Collectors.toSet());
        valuesOf(session).useZoneFor(session, instants.contains("timestamp"), instants.contains("datetime"), arguments);
    }

    /** This is how each driver is told to hold one row at a time. The server sends on without being asked. */
    @Override
    public int streamingFetchSize() {
        return mariaDbDriver ? 1 : Integer.MIN_VALUE;
    }

    /** A lock that was taken twice stays until it is released twice. */
    @Override
    public boolean lock(Session session, TableId table, BooleanSupplier keep) {
        if (session.number("select get_lock(?, ?)", lockName(table), lockSeconds(session)) != 1) {
            throw new SqlFailure("Another load is writing to " + table.name(), "HYT00");
        }
        // Releasing it once too often does nothing.
        Sql.Action release = () -> session.update("do release_lock(?)", lockName(table));
        session.onUnlock(release);
        boolean kept = keep.getAsBoolean();
        if (!kept) {
            Sql.run(release);
        }
        return kept;
    }

    @Override
    public boolean isUnlocked(Session session, TableId table) {
        return session.number("select is_free_lock(?)", lockName(table)) == 1;
    }

    @Override
    public void withoutWriters(Session session, TableId table, Runnable change) {
        session.update("lock tables " + session.quote(table) + " write");
        try {
            change.run();
        } finally {
            Sql.despiteInterrupt(() -> session.update("unlock tables"));
        }
    }

    /** MODIFY forgets whatever it is not told, so the column's definition is taken from the server, which prints each on a line. */
    @Override
    public List<String> changeColumn(Session session, ColumnChange change) {
        String table = session.quote(change.table());
        String start = "  " + session.quote(change.column().name()) + " ";
        String definition = session.list("show create table " + table, row -> row.getString(2))
                .get(0)
                .lines()
                .filter(line -> line.startsWith(start))
                .findFirst()
                .orElseThrow(() ->
                        Errors.mistake("The definition of " + change.table().name() + "."
                                + change.column().name() + " could not be read. Widen the column with execute(...)."));
        String rest = definition
                .substring(start.length())
                .replaceFirst("^\\w+(\\([\\d,]+\\))?( unsigned)?( zerofill)?( CHARACTER SET \\w+)?( COLLATE \\w+)?", "")
                .replaceFirst(",$", "");
        return List.of("alter table " + table + " modify" + start.substring(1)
                + change.type().sql() + rest);
    }

    /** SERIALIZABLE would lock each row that is read. An engine such as MyISAM has no snapshots, so its writers have to wait. */
    @Override
    public void holdSnapshot(Session session, List<TableId> tables) {
        MariaDbCatalog catalog = catalogOf(session);
        Optional<TableId> unversioned = tables.stream()
                .filter(table -> catalog.engineWithoutTransactions(table).isPresent())
                .findFirst();
        session.useConnection(Connection::rollback);
        if (unversioned.isEmpty() || tables.size() == 1) {
            session.update("set transaction isolation level repeatable read");
            session.update("start transaction with consistent snapshot");
            return;
        }
        session.onClose(() -> session.update("unlock tables"));
        try {
            session.update("lock tables "
                    + String.join(", ", Lists.map(tables, table -> session.quote(table) + " read")));
        } catch (SqlFailure e) {
            throw session.reasonOf(e) != SqlFailure.Reason.DENIED
                    ? e
                    : Errors.mistake(
                            unversioned.get().name()
                                    + " has no snapshots, so the copy has to lock its tables. Grant LOCK TABLES, or copy them one at a time.");
        }
    }

    @Override
    public Cycles cycles(Session session) {
        return Cycles.UNCHECKED;
    }

    @Override
    public Runnable suspendForeignKeys(Session session, List<TableId> tables) {
        String restore = "set foreign_key_checks = " + session.number("select @@foreign_key_checks");
        session.change("set foreign_key_checks = 0", restore);
        return () -> session.update(restore);
    }

    @Override
    public SqlFailure.Reason reasonOf(SqlFailure failure) {
        return switch (failure.sql().getErrorCode()) {
            case 1205 -> SqlFailure.Reason.LOCK_TIMEOUT;
            // A row that has changed since the transaction's snapshot; a deadlock among named locks.
            case 1020, 3058 -> SqlFailure.Reason.CONFLICT;
            case 1062 -> SqlFailure.Reason.DUPLICATE;
            // A row too large, a value cut, missing or malformed, a trigger's signal, a failed check.
            case 1118, 1265, 1364, 1366, 1644, 3819 -> SqlFailure.Reason.BAD_ROW;
            case 1044, 1142 -> SqlFailure.Reason.DENIED;
            default -> failure.standardReason();
        };
    }

    /** MySQL's driver has no bulk protocol, and sends a batch statement by statement. */
    @Override
    public RowWriter writer(Session session, TableId table, List<TableColumn> columns) {
        int parameters = mariaDbDriver && mariaDbServer ? 1 : PARAMETERS_AT_ONCE;
        RowWriter inserts = new InsertWriter(session, table, columns, parameters);
        return inserts.writingBy(new PacketWriter(inserts, session.number("select @@max_allowed_packet"))::write);
    }

    @Override
    public RowReader openQuery(Session session, String sql, @Nullable Object[] arguments, RowReader.Describer describer)
            throws SQLException {
        MariaDbValues values = valuesOf(session);
        // The server does not tell from which table a column of a subquery comes.
        ResultShape shape = new ResultShape(session, catalogOf(session), SqlText.inner(sql));
        values.useZoneFor(session, shape.mayHaveTimestamps(), shape.hasUtcDatetimes(), arguments);
        Statement statement = shape.hasFloats()
                ? values.bindArguments(ResultShape.prepareBinary(session.connection(), mariaDbDriver, sql), arguments)
                : session.open(sql, arguments);
        statement.setFetchSize(streamingFetchSize());
        ColumnReader.Factory readers = (result, column) ->
                ColumnReader.of(values, column, shape.typeOf(column, values.typeOf(result, column)));
        return new ResultSetReader(session, statement, sql, readers, describer);
    }

    private static String lockName(TableId table) {
        return "millrace-" + table.lockKey();
    }

    private static long lockSeconds(Session session) {
        return session.lockTimeout().plusMillis(999).toSeconds();
    }

    private static MariaDbCatalog catalogOf(Session session) {
        return (MariaDbCatalog) session.catalog();
    }

    private static MariaDbValues valuesOf(Session session) {
        return (MariaDbValues) session.values();
    }
}
