package dev.millrace.internal.run;

import dev.millrace.Schema;
import dev.millrace.Sink;
import dev.millrace.internal.distributed.Engine;
import dev.millrace.internal.plan.CountedRows;
import dev.millrace.internal.plan.DatabaseWriter;
import dev.millrace.internal.records.RecordSinkWriter;
import dev.millrace.internal.table.Batches;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.BatchWriter;
import dev.millrace.spi.Demand;
import dev.millrace.spi.Rows;
import dev.millrace.spi.Spool;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one sink through its life: open, rows, prepare, and commit or abort. */
final class SinkDriver {
    private static final Logger LOG = LoggerFactory.getLogger(SinkDriver.class);

    private final Sink sink;
    final OperatorContext context;
    private final Engine engine;
    private @Nullable BatchWriter writer;
    private boolean committing;
    private boolean ended;

    SinkDriver(Sink sink, OperatorContext context, Engine engine) {
        this.engine = engine;
        this.sink = sink;
        this.context = context;
    }

    BatchWriter writer() {
        if (writer == null) {
            writer = engine.open(sink, context);
        }
        return writer;
    }

    void deliver(Rows rows) {
        context.run().statistics.moveToEnd(context.operator());
        if (writer() instanceof Engine.RemoteWriter remote) {
            remote.writeAll(new CountedRows(rows, false, this::taken, () -> {}));
        } else if (context.operator().kind == Operator.Kind.SINK && engine.equals(Engine.LOCAL)) {
            context.run().firstBadRow.watch(() -> writeAll(rows), () -> {
                if (writer() instanceof DatabaseWriter table) {
                    table.rejectRefusedSoFar();
                }
            });
        } else {
            writeAll(rows);
        }
    }

    private void writeAll(Rows rows) {
        Schema schema = rows.schema();
        BatchStream batches = schema.size() == 0
                ? () -> null
                : rows.read(writer().demand(schema).andAll(Demand.Use.VALUE));
        Optional<Consumer<Batch>> measure =
                writer() instanceof DatabaseWriter table ? table.measure(schema) : Optional.empty();
        if (measure.isPresent()) {
            Spool measured = context.newSpool();
            batches.forEach(measure.get().andThen(measured::write));
            batches = measured.read();
        }
        if (DecimalSizes.anyUnknown(schema) && writer().needsDecimalSizes(schema)) {
            DecimalSizes sizes = new DecimalSizes(schema);
            Spool spool = context.newSpool();
            Batches.copiedTo(spool, batches).forEach(sizes::add);
            schema = sizes.sized();
            batches = sizes.resize(spool.read());
        }
        writer().begin(schema);
        if (context.operator().kind == Operator.Kind.SINK) {
            context.run().begunSink = writer();
        }
        batches.forEach(batch -> {
            // Only a table has more to say about the rows around a bad one.
            if (!(writer() instanceof DatabaseWriter)) {
                stopAtBadRow();
            }
            write(batch);
            stopAtBadRow();
        });
    }

    private void stopAtBadRow() {
        context.run().firstBadRow.stopIfFound();
    }

    void write(Batch batch) {
        if (batch.size() > 0) {
            context.operator().rowsIn += batch.size();
            writer().write(batch);
            context.run().events.progressIfDue();
        }
    }

    private void taken(long rows) {
        context.operator().rowsIn += rows;
        context.run().events.progressIfDue();
    }

    void finishDryRun() {
        if (writer() instanceof DatabaseWriter table) {
            table.finishDryRun();
        }
    }

    /** Writes the rows and commits them, after a last step that may still fail. */
    void load(Rows rows, Runnable lastStep) {
        deliver(rows);
        commit(lastStep);
    }

    /** Prepares and commits, with a last step between the two that may still fail. */
    void commit(Runnable lastStep) {
        BatchWriter open = writer();
        open.prepare();
        if (open instanceof RecordSinkWriter own
                && own.delegate().orElse(null) instanceof RecordBatcher delegate
                && delegate.isOpen()) {
            // The built-in sink finds its bad rows only once the user's sink commits it.
            AtomicBoolean done = new AtomicBoolean();
            Runnable once = () -> {
                if (!done.getAndSet(true)) {
                    lastStep.run();
                    committing = true;
                }
            };
            delegate.join(context, once);
            open.commit();
            once.run();
        } else {
            lastStep.run();
            committing = true;
            open.commit();
        }
        ended = true;
    }

    /** Once the commit has begun, only the sink can say what became of the rows. */
    boolean reachedCommit() {
        return committing;
    }

    boolean commitsWithMainLoad() {
        return writer() instanceof DatabaseWriter table && table.commitsWithMainLoad();
    }

    void abortUnlessCommitted() {
        if (writer == null || ended) {
            return;
        }
        ended = true;
        boolean interrupted = Thread.interrupted();
        try {
            writer.abort();
        } catch (RuntimeException e) {
            LOG.warn("Could not clean up after {}", context.operator().name, e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
