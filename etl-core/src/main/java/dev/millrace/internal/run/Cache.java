package dev.millrace.internal.run;

import dev.millrace.Schema;
import dev.millrace.internal.memory.TemporaryFiles;
import dev.millrace.internal.plan.MergedKeys;
import dev.millrace.internal.plan.RunSettings;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchSink;
import dev.millrace.spi.BatchSource;
import dev.millrace.spi.BatchWriter;
import dev.millrace.spi.Demand;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Spool;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Rows that one run has spooled for many others. It is the sink of the first and the source of the rest. */
public final class Cache implements AutoCloseable {
    private final Spool spool;
    private volatile Schema schema = Schema.of();

    /** The keys that were merged on the way here, by column. */
    private final Map<Integer, MergedKeys.Merge> merges = new ConcurrentHashMap<>();

    public Cache(RunSettings settings) {
        spool = new TemporaryFiles(settings.temporaryFolder()).newSpool();
    }

    public BatchSink sink() {
        return new BatchSink() {
            @Override
            public BatchWriter open(RunContext context) {
                return new Filler(MergedKeys.of(context));
            }

            @Override
            public String toString() {
                return "cache";
            }
        };
    }

    public BatchSource source() {
        return new BatchSource() {
            @Override
            public Rows open(RunContext context) {
                context.expect(spool.rows(), -1);
                return Rows.of(schema, demand -> {
                    merges.forEach((column, merge) -> MergedKeys.of(context).report(demand.use(column), merge));
                    return spool.read().map(batch -> batch.keep(demand));
                });
            }

            @Override
            public String toString() {
                return "cache";
            }
        };
    }

    @Override
    public void close() {
        spool.close();
    }

    private final class Filler implements BatchWriter {
        private final MergedKeys mergedKeys;
        private Demand asked = Demand.all(0, Demand.Use.NONE);

        Filler(MergedKeys mergedKeys) {
            this.mergedKeys = mergedKeys;
        }

        @Override
        public Demand demand(Schema columns) {
            asked = mergedKeys.ask(columns.size());
            return asked;
        }

        @Override
        public void begin(Schema columns) {
            schema = columns;
        }

        @Override
        public void write(Batch batch) {
            spool.write(batch);
        }

        @Override
        public void commit() {
            merges.putAll(mergedKeys.byColumn(asked));
        }

        @Override
        public void abort() {
            close();
        }
    }
}
