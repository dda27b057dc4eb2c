package dev.millrace.internal.distributed;

import dev.millrace.Schema;
import dev.millrace.Sink;
import dev.millrace.internal.plan.CountedRows;
import dev.millrace.internal.plan.Node;
import dev.millrace.internal.records.RecordSinkWriter;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchWriter;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Step;

/**
 * Where the steps of a run do their work: by default here, on the thread that drives it. Another engine moves the work
 * elsewhere, and the run still binds the plan, keeps the accounts, writes the rejects and commits.
 */
public interface Engine {

    Engine LOCAL = new Engine() {};

    /** Refuses a plan that cannot run, before anything is opened. */
    default void start(Node plan, RunContext context) {}

    default BatchWriter open(Sink sink, RunContext context) {
        return RecordSinkWriter.open(sink, context);
    }

    default Rows bind(Step step, Rows input, RunContext context) {
        return step.bind(input, context);
    }

    /** Returns the rows of the whole plan, as its sink is to get them. */
    default Rows result(Rows rows) {
        return rows;
    }

    /** A writer that has all the rows written elsewhere, in place of taking their batches. */
    interface RemoteWriter extends BatchWriter {

        void writeAll(CountedRows rows);

        @Override
        default void begin(Schema schema) {}

        @Override
        default void write(Batch batch) {
            throw new IllegalStateException("The rows are written elsewhere");
        }
    }

    /** A sink that asks for its load to be run by an engine. */
    record Load(Sink sink, Engine engine) implements Sink {
        @Override
        public Writer open(Schema schema) {
            return sink.open(schema);
        }
    }
}
