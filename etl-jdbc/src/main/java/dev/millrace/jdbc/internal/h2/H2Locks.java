package dev.millrace.jdbc.internal.h2;

import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Dialect;
import dev.millrace.jdbc.internal.session.Link;
import dev.millrace.jdbc.internal.session.Session;
import dev.millrace.jdbc.internal.session.Sql;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The named locks that H2 lacks. They hold for the whole JVM, since two loads that alter one table at once lose rows,
 * whichever {@code Database} each came through. A lock exists only while it is held or awaited.
 */
final class H2Locks {
    static final String TIMED_OUT = "HYT00";

    private static final String PRIVATE_DATABASE = "jdbc:h2:mem:";
    private static final Map<String, Queue> IN_USE = new ConcurrentHashMap<>();

    private final Link link;
    private final Session session;
    private @Nullable String database;

    private record Queue(Semaphore lock, int length) {
        Queue changedBy(int sessions) {
            return new Queue(lock, length + sessions);
        }
    }

    H2Locks(Link link, Session session) {
        this.link = link;
        this.session = session;
    }

    /** Takes a lock on account of a table, and returns how to release it. */
    Runnable acquire(String name, TableId table) {
        String key = database() + " " + name;
        Semaphore lock = IN_USE.merge(key, new Queue(new Semaphore(1, true), 1), (queue, unused) -> queue.changedBy(1))
                .lock();
        boolean acquired = false;
        try {
            acquired = Session.acquire(lock, link.lockTimeout());
        } finally {
            if (!acquired) {
                leave(key);
            }
        }
        if (!acquired) {
            throw Dialect.lockTimedOut(table, TIMED_OUT, 0);
        }
        return () -> {
            lock.release();
            leave(key);
        };
    }

    /** A database has one path or name, by whichever URL it is reached. */
    private String database() {
        if (database == null) {
            String url = Sql.get(() -> link.connection().getMetaData().getURL());
            database = url.equals(PRIVATE_DATABASE)
                    ? UUID.randomUUID().toString()
                    : session.list("select coalesce(database_path(), database())", row -> row.getString(1))
                            .get(0);
        }
        return database;
    }

    private static void leave(String key) {
        IN_USE.computeIfPresent(key, (unused, queue) -> queue.length() == 1 ? null : queue.changedBy(-1));
    }
}
