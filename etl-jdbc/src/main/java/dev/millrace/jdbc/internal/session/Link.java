package dev.millrace.jdbc.internal.session;

import java.sql.Connection;
import java.time.Duration;
import java.util.function.Predicate;

/**
 * A connection, and the terms on which a dialect has it.
 *
 * @param joined whether it is in a transaction of the caller's, who may use it between any two of our calls
 * @param lockTimeout the longest that a statement may wait for a lock
 * @param aside runs a statement on a second connection, and tells whether there was one to spare
 */
public record Link(
        Connection connection, boolean joined, Duration lockTimeout, LocalLocks locks, Predicate<String> aside) {}
