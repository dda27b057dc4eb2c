package dev.millrace.internal.plan;

import dev.millrace.Schema;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchWriter;
import java.util.Optional;
import java.util.function.Consumer;

/** A writer into a table, which may have to see all rows before it can prepare the table or say what a load would change. */
public interface DatabaseWriter extends BatchWriter {
    /** Returns what must be shown every row before {@link #begin}, if anything. */
    Optional<Consumer<Batch>> measure(Schema schema);

    /** Follows the last row of a dry run, and reports the counts that the load would give. */
    void finishDryRun();

    /** Precedes the abort of a load that has met a bad row, and reports the rows so far that the table's constraints would refuse. */
    void rejectRefusedSoFar();

    /** Tells whether its commit of rejects only joined the main load's, so that it is lost if that one fails. */
    boolean commitsWithMainLoad();
}
