package dev.millrace.jdbc.internal.session;

import dev.millrace.EtlException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread on which a connection's statements block. A driver's socket read ignores interrupts, and H2 closes its
 * file on one, so the caller waits here instead and cancels the statement when it is interrupted.
 */
final class StatementThread implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StatementThread.class);
    private static final long LOOK_MILLIS = 5;
    private static final int LOOKS_A_CANCEL = 20;
    private static final int CANCELS_BEFORE_ABORT = 10;
    /** Aborting the caller's connection ends the caller's transaction, so it is the very last resort. */
    private static final int CANCELS_BEFORE_ABORT_IF_JOINED = 100;

    private final BlockingQueue<Optional<Runnable>> jobs = new LinkedBlockingQueue<>();
    private final Link link;
    private @Nullable Thread thread;
    private volatile boolean cancelling;

    StatementThread(Link link) {
        this.link = link;
    }

    <T> Session.Pending<T> start(Sql.Action cancel, Sql.Work<T> work) {
        FutureTask<T> job = submit(work);
        return new Session.Pending<>() {
            @Override
            public T await() {
                return resultOf(job, cancel);
            }

            @Override
            public void cancel() {
                stop(job, cancel);
            }
        };
    }

    /** Waits for the real result of some work. An interrupt only ends a wait for a lock, and stays set. */
    <T> T finish(Sql.Work<T> work) {
        FutureTask<T> job = submit(work);
        try {
            while (true) {
                try {
                    return job.get();
                } catch (InterruptedException e) {
                    cancelling = true;
                } catch (ExecutionException e) {
                    throw failureOf(e);
                }
            }
        } finally {
            if (cancelling) {
                cancelling = false;
                Thread.currentThread().interrupt();
            }
        }
    }

    boolean isCancelling() {
        return cancelling;
    }

    static EtlException interrupted() {
        return new EtlException("The thread was interrupted.");
    }

    @Override
    public void close() {
        Thread running = thread;
        thread = null;
        if (running != null) {
            jobs.add(Optional.empty());
            boolean interrupted = false;
            while (running.isAlive()) {
                try {
                    running.join();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private <T> FutureTask<T> submit(Sql.Work<T> work) {
        if (thread == null) {
            thread = new Thread(this::serve, "millrace-jdbc");
            thread.setDaemon(true);
            thread.start();
        }
        FutureTask<T> job = new FutureTask<>(work::run);
        jobs.add(Optional.of(job));
        return job;
    }

    private void serve() {
        while (true) {
            try {
                Optional<Runnable> job = jobs.take();
                if (job.isEmpty()) {
                    return;
                }
                job.get().run();
            } catch (InterruptedException e) {
                LOG.trace("A statement ended before its interrupt came", e);
            }
        }
    }

    private <T> T resultOf(FutureTask<T> job, Sql.Action cancel) {
        try {
            return job.get();
        } catch (InterruptedException e) {
            stop(job, cancel);
            Thread.currentThread().interrupt();
            throw interrupted();
        } catch (ExecutionException e) {
            throw failureOf(e);
        }
    }

    private static RuntimeException failureOf(ExecutionException e) {
        if (e.getCause() instanceof SQLException failure) {
            return new SqlFailure(failure);
        } else if (e.getCause() instanceof Error error) {
            throw error;
        }
        return e.getCause() instanceof RuntimeException failure ? failure : new EtlException(e.toString(), e);
    }

    /** Cancels again and again, because a request that overtakes its statement is lost. */
    private void stop(FutureTask<?> job, Sql.Action cancel) {
        cancelling = true;
        boolean interrupted = false;
        int patience = link.joined() ? CANCELS_BEFORE_ABORT_IF_JOINED : CANCELS_BEFORE_ABORT;
        for (int look = 0; !job.isDone(); look++) {
            if (look % LOOKS_A_CANCEL == 0) {
                send(
                        look / LOOKS_A_CANCEL < patience
                                ? cancel
                                : () -> link.connection().abort(Runnable::run));
            } else if (look > LOOKS_A_CANCEL) {
                wakeFromLockWait();
            }
            try {
                job.get(LOOK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
            } catch (ExecutionException | TimeoutException e) {
                LOG.trace("A cancelled statement has failed, or still runs", e);
            }
        }
        cancelling = false;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void send(Sql.Action request) {
        try {
            request.run();
        } catch (SQLException | RuntimeException e) {
            LOG.debug("Could not cancel a statement", e);
        }
    }

    /** H2 waits for a lock in Java, where only an interrupt wakes it, and notices a cancel only after many. */
    private void wakeFromLockWait() {
        if (thread != null && !thread.isInterrupted() && thread.getState() == Thread.State.TIMED_WAITING) {
            thread.interrupt();
        }
    }
}
