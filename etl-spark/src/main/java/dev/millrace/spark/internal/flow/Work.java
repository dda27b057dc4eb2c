package dev.millrace.spark.internal.flow;

import dev.millrace.spi.BatchStream;
import dev.millrace.spi.Demand;
import java.io.Serializable;

/** What a task does to the batches of its partition. */
@FunctionalInterface
public interface Work extends Serializable {

    BatchStream apply(BatchStream batches, Task task);

    /** Leaves out what is not demanded, so that it is not shuffled, and all batches have the same columns. */
    static Work keep(Demand demand) {
        return (batches, task) -> batches.map(batch -> batch.keep(demand));
    }
}
