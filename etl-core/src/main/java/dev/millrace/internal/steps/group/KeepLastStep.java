package dev.millrace.internal.steps.group;

import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepContext;
import dev.millrace.spi.Rows;
import java.util.List;

/** Keeps the last row of each key, in its place. No keys means the whole row. */
public record KeepLastStep(List<String> keys) implements Step {
    @Override
    public String name() {
        return "keepLast(" + String.join(", ", keys) + ")";
    }

    @Override
    public Rows bind(Rows input, StepContext context) {
        return Repeats.dropping(input, keys, context, Repeats::beforeLast);
    }
}
