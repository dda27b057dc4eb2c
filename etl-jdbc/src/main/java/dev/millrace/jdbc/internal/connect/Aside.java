package dev.millrace.jdbc.internal.connect;

import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.session.Sql;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs a statement on a second connection if one is to spare. Loads that all waited for one would exhaust a pool. */
record Aside(Connections connections) {
    private static final Duration PATIENCE = Duration.ofMillis(500);

    /** Tells whether there was a connection. */
    boolean run(String sql) {
        Connection spare = connections.isCallers() ? null : take();
        if (spare == null) {
            return false;
        }
        try {
            Sql.run(() -> {
                try (Statement statement = spare.createStatement()) {
                    statement.execute(sql);
                }
            });
            return true;
        } finally {
            Dialect.quietly(() -> connections.giveBack(spare));
        }
    }

    /** A DataSource has no time limit for one call, but pools give up when they are interrupted. */
    private @Nullable Connection take() {
        AtomicReference<@Nullable Connection> taken = new AtomicReference<>();
        Thread taker = new Thread(
                () -> Dialect.quietly(() -> taken.set(connections.take(PATIENCE))), "millrace-spare-connection");
        taker.setDaemon(true);
        taker.start();
        boolean interrupted = false;
        while (taker.isAlive()) {
            try {
                taker.join(PATIENCE.toMillis());
            } catch (InterruptedException e) {
                interrupted = true;
            }
            // Only a wait is cut short: an interrupt in the middle of an embedded database's work would close its file.
            if (taker.getState() == Thread.State.TIMED_WAITING || taker.getState() == Thread.State.WAITING) {
                taker.interrupt();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return taken.get();
    }
}
