package dev.millrace;

import org.jspecify.annotations.Nullable;

/** The root of every error that Millrace reports. Its message says where, what, and what to do. */
public class EtlException extends RuntimeException {
    private final transient @Nullable RunReport report;

    /** Makes an error with no cause. */
    public EtlException(String message) {
        this(message, null, null);
    }

    /** Makes an error with its cause. */
    public EtlException(String message, @Nullable Throwable cause) {
        this(message, cause, null);
    }

    /** Makes an error that ended a run. */
    public EtlException(String message, @Nullable Throwable cause, @Nullable RunReport report) {
        super(message, cause);
        this.report = report;
    }

    /** Returns what the run had done when it failed; an empty report for an error outside any run. */
    public RunReport report() {
        return report == null ? RunReport.EMPTY : report;
    }
}
