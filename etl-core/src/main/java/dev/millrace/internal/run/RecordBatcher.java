package dev.millrace.internal.run;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.Record;
import dev.millrace.Schema;
import dev.millrace.Sink;
import dev.millrace.internal.plan.RunSettings;
import dev.millrace.internal.records.RecordRows;
import dev.millrace.spi.BatchBuilder;
import dev.millrace.spi.BatchSink;
import dev.millrace.spi.Rows;
import dev.millrace.spi.Spool;

/** Lets a user's sink hand records on to a built-in one, as a run of its own. */
public final class RecordBatcher implements Sink.Writer {
    private final Schema schema;
    private final Run run;
    private final Scope scope;
    private final Delivery delivery;
    private final BatchBuilder pending;
    /** Rows wait here until the commit, since the sink may need to know their sizes first. */
    private final Spool spool;

    private long rows;

    private RecordBatcher(BatchSink sink, Schema schema) {
        this.schema = schema;
        run = new Run(RunSettings.DEFAULT, Run.Mode.INSPECT, sink.toString());
        scope = run.sinkScope(sink.toString());
        delivery = new Delivery(sink, scope);
        pending = new BatchBuilder(schema);
        spool = scope.newSpool();
    }

    public static Sink.Writer open(BatchSink sink, Schema schema) {
        return new RecordBatcher(sink, schema);
    }

    @Override
    public void write(Record record) {
        rows++;
        Origin origin = record.origin().equals(Origin.UNKNOWN) ? new Origin("records", rows) : record.origin();
        RecordRows.append(record, origin, schema, pending, scope);
        if (pending.isFull()) {
            spool.write(pending.build());
        }
    }

    @Override
    public void commit() {
        try {
            if (delivery.writer().fileLedger().isPresent()) {
                throw new EtlException("onlyNewFiles() works only on a sink that is given straight to load(...).");
            }
            spool.write(pending.build());
            delivery.deliver(Rows.of(schema, demand -> spool.read()));
            delivery.prepare();
            delivery.commit();
        } catch (Throwable e) {
            delivery.abortUnlessCommitted();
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
