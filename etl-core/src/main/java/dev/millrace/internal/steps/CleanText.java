package dev.millrace.internal.steps;

import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepContext;
import dev.millrace.spi.Rows;
import dev.millrace.spi.Vector;
import dev.millrace.spi.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Changes the text of some columns, or of all text columns if none is named. Other types are left alone. */
public record CleanText(String verb, List<String> columns, MapText.Mapping mapping) implements Step {
    @Override
    public String name() {
        return Step.call(verb, columns);
    }

    @Override
    public Rows bind(Rows input, StepContext context) {
        Schema schema = input.schema();
        int[] cleaned = (columns.isEmpty()
                        ? IntStream.range(0, schema.size())
                        : Arrays.stream(Projection.indexesOf(schema, columns)))
                .filter(column -> schema.column(column).type() == Type.TEXT)
                .distinct()
                .toArray();
        return Rows.of(
                schema,
                demand -> input.read(demand).map(batch -> {
                    @Nullable Vector[] vectors = batch.columns(batch.width());
                    for (int column : cleaned) {
                        vectors[column] = demand.needs(column) ? clean(batch.column(column)) : null;
                    }
                    return batch.withColumns(vectors);
                }));
    }

    private Vector clean(Vector texts) {
        VectorBuilder result = new VectorBuilder(Type.TEXT, texts.size());
        for (int row = 0; row < texts.size(); row++) {
            result.append(texts.isNull(row) ? null : mapping.apply(texts.getString(row)));
        }
        return result.build();
    }
}
