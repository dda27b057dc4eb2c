package dev.millrace.jdbc.internal.session;

import java.sql.Connection;
import java.time.Duration;

/**
 * A connection, and the terms on which a dialect has it.
 *
 * @param joined whether it is in a transaction of the caller's, who may use it between any two of our calls
 * @param lockTimeout the longest that a statement may wait for a lock
 */
public record Link(Connection connection, boolean joined, Duration lockTimeout, SecondConnection aside) {
    /** Another connection to the same database, for a statement that would commit. */
    public interface SecondConnection {
        /** Runs a statement, and tells whether a connection for it came in time. */
        boolean tryRun(String sql, Duration patience);
    }
}
