package dev.millrace.jdbc.internal.connect;

import dev.millrace.internal.thread.Threads;
import java.time.Duration;

/** Ends the current thread's wait after a time. A DataSource has no limit for one call, but pools heed an interrupt. */
final class Alarm {
    private static final long LOOK_MILLIS = 10;

    private final Thread sleeper = Thread.currentThread();
    private final Thread clock;
    private volatile boolean rung;

    Alarm(Duration after) {
        clock = Threads.start("alarm", () -> ring(after));
    }

    boolean hasRung() {
        return rung;
    }

    /** Takes back the interrupt, if it was the alarm's. */
    void stop() {
        clock.interrupt();
        Threads.join(clock);
        if (rung) {
            Thread.interrupted();
        }
    }

    private void ring(Duration after) {
        try {
            Thread.sleep(after.toMillis());
            // Only a wait is cut short: an interrupt in the middle of an embedded database's work would close its file.
            while (sleeper.getState() != Thread.State.TIMED_WAITING && sleeper.getState() != Thread.State.WAITING) {
                Thread.sleep(LOOK_MILLIS);
            }
            rung = true;
            sleeper.interrupt();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }
}
