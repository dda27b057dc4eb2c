package dev.millrace.internal.steps;

import dev.millrace.Transform;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepContext;
import dev.millrace.internal.records.BatchRecords;
import dev.millrace.internal.records.RecordRows;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.Demand;
import dev.millrace.spi.Rows;
import java.util.Objects;

/** A user's own {@link Transform}. */
public record UserStep(Transform transform) implements Step {
    public UserStep {
        Objects.requireNonNull(transform, "transform");
    }

    @Override
    public String name() {
        Class<?> type = transform.getClass();
        return type.isHidden() || type.isAnonymousClass() ? "transform" : type.getSimpleName();
    }

    @Override
    public Rows bind(Rows input, StepContext context) {
        BatchStream batches = input.read(Demand.all(input.schema().size(), Demand.Use.MAYBE_TEXT));
        BatchRecords records = new BatchRecords(input.schema(), batches, () -> {});
        return RecordRows.of(transform.apply(records), records::lastOrigin, context);
    }
}
