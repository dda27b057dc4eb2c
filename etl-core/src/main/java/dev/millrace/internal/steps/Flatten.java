package dev.millrace.internal.steps;

import dev.millrace.Column;
import dev.millrace.EtlException;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepContext;
import dev.millrace.internal.text.Messages;
import dev.millrace.spi.Rows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Flattens the named columns, or else all JSON columns. */
public record Flatten(List<String> columns) implements Step {
    @Override
    public String name() {
        return Step.call("flatten", columns);
    }

    @Override
    public Rows bind(Rows input, StepContext context) {
        Schema schema = input.schema();
        Rows rows = input;
        for (Column column : columns.isEmpty()
                ? schema.columns()
                : columns.stream().map(schema::column).toList()) {
            if (column.type() == Type.JSON) {
                rows = Unnesting.of(rows, rows.schema().indexOf(column.name()), context, value -> {
                    Map<String, @Nullable Object> leaves = new LinkedHashMap<>();
                    if (value != null) {
                        addLeaves(column.name(), value, leaves);
                    }
                    return List.of(leaves);
                });
            }
        }
        return rows;
    }

    private void addLeaves(String path, @Nullable Object value, Map<String, @Nullable Object> leaves) {
        if (value instanceof Map<?, ?> object) {
            object.forEach((key, member) -> addLeaves(path + "_" + key, member, leaves));
        } else if (leaves.containsKey(path)) {
            throw new EtlException(name() + " would make two columns named " + Messages.quote(path)
                    + ". Use derive(...) to take them out.");
        } else {
            leaves.put(path, value);
        }
    }
}
