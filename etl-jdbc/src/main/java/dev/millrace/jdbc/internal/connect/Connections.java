package dev.millrace.jdbc.internal.connect;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A supply of connections. Thread-safe. */
public interface Connections {
    /** Returns a connection, waiting no longer than {@code timeout} for one that another thread has. */
    Connection take(Duration timeout);

    default void giveBack(Connection connection) throws SQLException {
        connection.close();
    }

    /** Returns a value that is equal for supplies that are known to reach the same database as the same user. */
    Object identity();

    /** Tells whether the connection is the caller's own, whose transaction we only join. */
    default boolean isCallers() {
        return false;
    }

    /** Returns how another process reaches the same database, where that is known. */
    default Optional<Address> address() {
        return Optional.empty();
    }

    /** Releases what the supply itself holds. */
    default void close() {}

    static Connections of(DataSource pool) {
        return new Connections() {
            @Override
            public Connection take(Duration timeout) {
                try {
                    return pool.getConnection();
                } catch (SQLException e) {
                    throw new JdbcUrl("", null).failure("Could not get a connection from the DataSource", e);
                }
            }

            @Override
            public Object identity() {
                return pool;
            }
        };
    }

    static Connections using(Connection connection) {
        return new OneConnection(connection, true);
    }

    /** Connects once, so that a wrong URL fails here and not after the input has been read. */
    static Connections to(String url, @Nullable String user, @Nullable String password) {
        return UrlConnections.open(url, user, password);
    }
}
