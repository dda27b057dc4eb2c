package dev.millrace.internal.steps.group;

import dev.millrace.EtlException;
import dev.millrace.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepContext;
import dev.millrace.internal.table.Batches;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.Demand;
import dev.millrace.spi.Rows;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a row for each key, with the aggregate of each value of a column in a column of its own.
 *
 * @param keys null until the user has named them
 * @param values the values that get a column, as Java values of their types; empty for all that the input has
 */
public record PivotStep(
        String column, AggregateCall call, @Nullable List<String> keys, String prefix, List<Object> values)
        implements Step {
    @Override
    public String name() {
        return "pivot(" + column + ", " + call + ")" + (keys == null ? "" : ".by(" + String.join(", ", keys) + ")");
    }

    @Override
    public boolean aggregates() {
        return true;
    }

    @Override
    public Rows bind(Rows input, StepContext context) {
        if (keys == null) {
            throw new EtlException(name()
                    + " does not say what makes a row. Add by(...) with the key columns, or by() for a single row.");
        }
        GroupKeys groupKeys = new GroupKeys(keys, input.schema());
        Measure measure = new Measure(call, input.schema());
        int position = input.schema().indexOf(column);
        PivotValues pivotValues = new PivotValues(input.schema().column(position), values);
        PivotCells cells = new PivotCells(context, groupKeys, pivotValues, measure);
        if (values.isEmpty()) {
            cells.prepare(input, position, key -> true, Demand.Use.SPELLING).forEach(cells::addEarly);
        }
        PivotValues.Layout layout = pivotValues.layout();
        Schema schema = groupKeys.followedBy(
                layout.names().stream()
                        .map(name -> measure.result().withName(prefix + name))
                        .toList(),
                "Give the pivot a prefix(...).");
        return Rows.of(
                schema,
                demand -> Batches.lazy(() -> {
                    boolean spelt =
                            IntStream.range(groupKeys.size(), schema.size()).anyMatch(demand::needsSpelling);
                    BatchStream remaining = values.isEmpty()
                            ? cells.putOff()
                            : cells.prepare(
                                    input,
                                    position,
                                    demand::needsSpelling,
                                    spelt ? Demand.Use.SPELLING : Demand.Use.VALUE);
                    return cells.finish(remaining, layout, demand);
                }));
    }
}
