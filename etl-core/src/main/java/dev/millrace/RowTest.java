package dev.millrace;

import java.io.Serializable;

/** A question about a row. */
@FunctionalInterface
public interface RowTest extends Serializable {
    /** Answers for one row. An exception makes it a bad row, except an {@link EtlException}, which ends the run. */
    boolean test(Record row);
}
