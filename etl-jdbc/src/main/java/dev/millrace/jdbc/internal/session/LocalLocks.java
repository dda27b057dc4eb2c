package dev.millrace.jdbc.internal.session;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Named locks among the threads that share one {@code Database}, for a database that has none of its own. */
public final class LocalLocks {
    private final Map<String, Semaphore> locks = new ConcurrentHashMap<>();

    /** Takes a lock and returns how to release it, or nothing if the time ran out. */
    public Optional<Runnable> acquire(String name, Duration timeout) {
        Semaphore lock = locks.computeIfAbsent(name, unused -> new Semaphore(1, true));
        return acquire(lock, timeout) ? Optional.of(lock::release) : Optional.empty();
    }

    /** Takes a permit, and tells whether that was in time. */
    public static boolean acquire(Semaphore lock, Duration timeout) {
        try {
            return lock.tryAcquire(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw StatementThread.interrupted();
        }
    }
}
