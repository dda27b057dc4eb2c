package dev.millrace.internal.steps;

import dev.millrace.Transform;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepContext;
import dev.millrace.internal.records.BatchRecords;
import dev.millrace.internal.records.RecordRows;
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
        Input records = new Input(input, context);
        return RecordRows.of(transform.apply(records), records::lastOrigin, context);
    }

    /** The rows that a user's step gets. A built-in step that it applies to them joins the run, rejects and all. */
    public static final class Input extends BatchRecords {
        private final StepContext context;

        private Input(Rows rows, StepContext context) {
            super(rows.schema(), rows.read(Demand.all(rows.schema().size(), Demand.Use.MAYBE_TEXT)), () -> {});
            this.context = context;
        }

        public Input through(Step step) {
            return new Input(step.bind(RecordRows.of(this, this::lastOrigin, context), context), context);
        }
    }
}
