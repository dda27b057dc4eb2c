package dev.millrace.spi;

import java.util.Iterator;

/** The threads of a run. They start when first needed and end with the run. */
public interface Workers {
    /** Returns how many threads may work at once, the run's own included. */
    int threads();

    /**
     * Runs tasks on all threads and gives their results in order.
     *
     * <p>{@code tasks} is advanced only on the thread that pulls results, and only a few tasks ahead. An exception
     * from it or from a task is thrown at that task's place in the order. A lone task starts no thread.
     */
    <T> Iterator<T> inOrder(Iterator<? extends Task<T>> tasks);

    /**
     * A piece of work that touches nothing shared.
     *
     * @param <T> its result
     */
    @FunctionalInterface
    interface Task<T> {
        /** Does the work. */
        T run();

        /** Returns about how much heap the task and its result hold, so that fewer large ones run ahead. */
        default long bytes() {
            return Batch.TARGET_BYTES;
        }
    }
}
