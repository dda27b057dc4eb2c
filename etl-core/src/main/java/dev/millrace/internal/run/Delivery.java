package dev.millrace.internal.run;

import dev.millrace.Schema;
import dev.millrace.Sink;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.BatchWriter;
import dev.millrace.spi.Rows;
import dev.millrace.spi.Spool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one sink through its life: open, rows, prepare, and commit or abort. */
final class Delivery {
    private static final Logger LOG = LoggerFactory.getLogger(Delivery.class);

    private final Sink sink;
    private final Scope scope;
    private final Engine engine;
    private @Nullable BatchWriter writer;
    private boolean committing;
    private boolean ended;

    Delivery(Sink sink, Scope scope) {
        this(sink, scope, Engine.LOCAL);
    }

    Delivery(Sink sink, Scope scope, Engine engine) {
        this.engine = engine;
        this.sink = sink;
        this.scope = scope;
    }

    BatchWriter writer() {
        if (writer == null) {
            writer = engine.open(sink, scope);
        }
        return writer;
    }

    void deliver(Rows rows) {
        scope.run().accounts().moveToEnd(scope.tally());
        if (writer() instanceof Engine.RemoteWriter remote) {
            remote.writeAll(new Counted(rows, false, this::taken, () -> {}));
            return;
        }
        Schema schema = rows.schema();
        BatchStream batches = schema.size() == 0
                ? () -> null
                : rows.read(writer().demand(schema).andAllValues());
        if (DecimalSizes.anyUnknown(schema) && writer().needsDecimalSizes(schema)) {
            DecimalSizes sizes = new DecimalSizes(schema);
            Spool spool = scope.newSpool();
            batches.forEach(batch -> {
                spool.write(batch);
                sizes.add(batch);
            });
            schema = sizes.sized();
            batches = sizes.resize(spool.read());
        }
        writer().begin(schema);
        batches.forEach(this::write);
    }

    void write(Batch batch) {
        if (batch.size() > 0) {
            scope.tally().rowsIn += batch.size();
            writer().write(batch);
            scope.run().events().progressIfDue();
        }
    }

    private void taken(long rows) {
        scope.tally().rowsIn += rows;
        scope.run().events().progressIfDue();
    }

    void prepare() {
        writer().prepare();
    }

    void commit() {
        committing = true;
        writer().commit();
        ended = true;
    }

    /** Once the commit has begun, only the sink can say what became of the rows. */
    boolean reachedCommit() {
        return committing;
    }

    boolean commitsWithMainLoad() {
        return writer().commitsWithMainLoad();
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
            LOG.warn("Could not clean up after {}", scope.tally().name, e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
