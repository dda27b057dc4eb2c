package dev.millrace.internal.steps;

import dev.millrace.internal.plan.KeepsValues;
import dev.millrace.internal.table.Batches;
import dev.millrace.internal.text.Errors;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Step;
import org.jspecify.annotations.Nullable;

public record LimitStep(long rows) implements Step, KeepsValues {
    public LimitStep {
        if (rows < 0) {
            throw Errors.mistake("limit(" + rows + ") needs 0 or more rows.");
        }
    }

    @Override
    public String name() {
        return "limit(" + rows + ")";
    }

    @Override
    public boolean stopsEarly() {
        return true;
    }

    @Override
    public Rows bind(Rows input, RunContext context) {
        return Rows.of(input.schema(), demand -> new BatchStream() {
            private final BatchStream batches = input.read(demand);
            private long left = rows;

            @Override
            public @Nullable Batch next() {
                Batch batch = left == 0 ? null : batches.next();
                if (batch == null) {
                    return null;
                }
                int kept = (int) Math.min(left, batch.size());
                left -= kept;
                context.filtered((long) batch.size() - kept);
                return Batches.slice(batch, 0, kept);
            }
        });
    }
}
