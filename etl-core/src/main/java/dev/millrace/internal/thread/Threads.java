package dev.millrace.internal.thread;

import dev.millrace.EtlException;
import java.util.concurrent.ExecutionException;

/** The threads that help a run, or wait for its driver. None keeps the JVM alive. */
public final class Threads {
    private Threads() {}

    public static Thread start(String name, Runnable work) {
        Thread started = new Thread(work, "millrace-" + name);
        started.setDaemon(true);
        started.start();
        return started;
    }

    /** An interrupt stays set, and does not end the wait. */
    public static void join(Thread ending) {
        try {
            ending.join();
        } catch (InterruptedException e) {
            join(ending);
            Thread.currentThread().interrupt();
        }
    }

    /** Returns what work on another thread has thrown, for the caller to throw; an {@link Error} is thrown here. */
    public static RuntimeException failureOf(ExecutionException failed) {
        if (failed.getCause() instanceof Error error) {
            throw error;
        }
        return failed.getCause() instanceof RuntimeException cause
                ? cause
                : new EtlException(failed.toString(), failed);
    }
}
