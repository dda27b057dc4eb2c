package dev.millrace.internal.steps;

import dev.millrace.Column;
import dev.millrace.Type;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepContext;
import dev.millrace.spi.Rows;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record Explode(String column) implements Step {
    @Override
    public String name() {
        return Step.call("explode", List.of(column));
    }

    @Override
    public Rows bind(Rows input, StepContext context) {
        Column list = input.schema().column(column);
        if (list.type() != Type.JSON) {
            return input;
        }
        return Unnesting.of(input, input.schema().indexOf(column), context, value -> {
            List<?> items = value instanceof List<?> array ? array : Collections.singletonList(value);
            return (items.isEmpty() ? Collections.singletonList(null) : items)
                    .stream()
                            .map(item -> Collections.<String, @Nullable Object>singletonMap(list.name(), item))
                            .toList();
        });
    }
}
