package dev.millrace;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A value computed from a row. */
@FunctionalInterface
public interface RowFunction extends Serializable {
    /** Computes for one row. An exception makes it a bad row, except an {@link EtlException}, which ends the run. */
    @Nullable
    Object apply(Record row);
}
