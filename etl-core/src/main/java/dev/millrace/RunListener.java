package dev.millrace;

/**
 * Hears how a run goes. All calls come from the thread that drives the run. An exception from a listener is logged and
 * does not affect the run.
 */
public interface RunListener {
    /** The parts of a run. They overlap, since rows are loaded while others are still being read. */
    enum Phase {
        /** Scanning and reading the sources. */
        EXTRACT,
        /** Running the steps. */
        TRANSFORM,
        /** Writing to the sink, up to its commit. */
        LOAD
    }

    /** The run has started. */
    default void started() {}

    /** A phase has started. */
    default void phaseStarted(Phase phase) {}

    /** A phase has ended well. */
    default void phaseEnded(Phase phase) {}

    /** More rows have moved. Called at most ten times a second, and once after the last row. */
    default void progress(Progress progress) {}

    /** The run has succeeded. */
    default void ended(RunReport report) {}

    /** The run has failed. */
    default void failed(EtlException error) {}
}
