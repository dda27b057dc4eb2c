package dev.millrace.internal.run;

import dev.millrace.Origin;
import dev.millrace.Record;
import dev.millrace.Schema;
import dev.millrace.Sink;
import dev.millrace.internal.distributed.Engine;
import dev.millrace.internal.plan.RunSettings;
import dev.millrace.internal.records.RecordAppender;
import dev.millrace.internal.records.RecordSinkWriter;
import dev.millrace.internal.text.Errors;
import dev.millrace.spi.BatchBuilder;
import dev.millrace.spi.BatchSink;
import dev.millrace.spi.Demand;
import dev.millrace.spi.LoadState;
import dev.millrace.spi.Rows;
import dev.millrace.spi.Spool;
import org.jspecify.annotations.Nullable;

/**
 * Lets a user's sink hand records on to a built-in one. That is a run of its own, unless it is the only one to get a load's
 * records: then it commits as that load's sink, with its rejects and its report.
 */
public final class RecordBatcher implements Sink.Writer {
    private final RecordAppender appender;
    private final Demand all;
    private final Run run;
    private final OperatorContext context;
    private final BatchSink sink;
    private SinkDriver driver;
    private Runnable beforeCommit = () -> {};
    private final BatchBuilder pending;
    /** Rows wait here until the commit, since the sink may need to know their sizes first. */
    private final Spool spool;

    private long rows;

    /** The bad rows of the load whose records come here. */
    private @Nullable RejectedCells rejectedBefore;

    public RecordBatcher(BatchSink sink, Schema schema) {

        this.sink = sink;
        run = new Run(RunSettings.DEFAULT, Run.Mode.INSPECT, sink.toString());
        context = run.sinkContext(sink.toString());
        driver = new SinkDriver(sink, context, Engine.LOCAL);
        appender = new RecordAppender(schema, schema, context);
        all = Demand.all(schema.size(), Demand.Use.SPELLING);
        pending = new BatchBuilder(schema);
        spool = context.newSpool();
    }

    @Override
    public void write(Record record) {
        rows++;
        if (record instanceof RecordSinkWriter.Written written) {
            rejectedBefore = ((OperatorContext) written.handedTo(this)).run().rejected;
        }
        Origin origin = record.origin().equals(Origin.UNKNOWN) ? new Origin("records", rows) : record.origin();
        appender.append(record, origin, null, pending, all);
        if (pending.isFull()) {
            spool.write(pending.build());
        }
    }

    boolean isOpen() {
        return !run.hasEnded();
    }

    /** Makes the commit part of another run, which has one thing to do just before it. */
    void join(OperatorContext outer, Runnable lastStep) {
        driver = new SinkDriver(sink, outer, Engine.LOCAL);
        beforeCommit = lastStep;
    }

    @Override
    public void commit() {
        try {
            driver.writer().state().flatMap(LoadState::files).ifPresent(files -> {
                throw Errors.mistake(
                        files.rules().call() + " works only on a sink that is given straight to load(...).");
            });
            spool.write(pending.build());
            driver.context.operator().rowsIn = 0;
            run.rejected.lose(context.operator(), rejectedBefore == null ? null : rejectedBefore.first());
            driver.load(Rows.of(appender.schema(), demand -> spool.read()), beforeCommit);
        } catch (Throwable e) {
            driver.abortUnlessCommitted();
            throw run.fail(e, "");
        }
        run.succeed();
    }

    @Override
    public void abort() {
        if (!run.hasEnded()) {
            run.succeed();
        }
    }
}
