package dev.millrace.internal.steps.group;

import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepContext;
import dev.millrace.internal.table.Batches;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.Demand;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a row for each key, in first-seen order, with its aggregates. With no keys it gives one row. */
public record GroupStep(List<String> keys, List<AggregateCall> calls) implements Step {
    @Override
    public String name() {
        return "groupBy(" + String.join(", ", keys) + ")"
                + calls.stream().map(AggregateCall::toString).collect(Collectors.joining(", ", ".aggregate(", ")"));
    }

    @Override
    public boolean aggregates() {
        return true;
    }

    @Override
    public Rows bind(Rows input, StepContext context) {
        GroupKeys groupKeys = new GroupKeys(keys, input.schema());
        List<Measure> measures =
                calls.stream().map(call -> new Measure(call, input.schema())).toList();
        Schema schema = groupKeys.followedBy(
                measures.stream().map(Measure::result).toList(), "Name an aggregate with as(...).");
        return Rows.of(schema, demand -> Batches.lazy(() -> read(input, groupKeys, measures, demand, context)));
    }

    private static BatchStream read(
            Rows input, GroupKeys keys, List<Measure> measures, Demand demand, RunContext context) {
        // A measure that finds bad rows changes the others' results, so it runs even if nobody reads it.
        int[] used = IntStream.range(0, measures.size())
                .filter(index ->
                        demand.needs(keys.size() + index) || measures.get(index).converts())
                .toArray();
        Demand needed = keys.demand(input.schema().size(), demand::needsSpelling);
        for (int index : used) {
            needed = measures.get(index).demand(needed, demand.use(keys.size() + index));
        }
        List<Measure> running = Arrays.stream(used).mapToObj(measures::get).toList();
        BatchStream rows = prepare(input, needed, keys, running, context);
        return aggregate(rows, keys.types(), demand::needsSpelling, running, context)
                .map(groups -> {
                    @Nullable Vector[] columns = Arrays.copyOf(groups.columns(keys.size()), demand.width());
                    for (int index = 0; index < used.length; index++) {
                        columns[keys.size() + used[index]] = groups.column(keys.size() + index);
                    }
                    return groups.withColumns(columns);
                });
    }

    /** Turns rows of keys and the input of each measure into groups of keys and results. */
    private static BatchStream aggregate(
            BatchStream prepared,
            List<Type> keys,
            IntPredicate bySpelling,
            List<Measure> measures,
            RunContext context) {
        Supplier<List<Accumulator>> accumulators = () -> IntStream.range(0, measures.size())
                .boxed()
                .flatMap(index -> measures.get(index).accumulators(keys.size() + index).stream())
                .toList();
        Grouper grouper = new Grouper(context, new Grouper.Shape(keys, bySpelling, accumulators, true));
        BatchStream rows = prepared;
        for (int index = 0; index < measures.size(); index++) {
            rows = measures.get(index).counted(rows, keys, bySpelling, keys.size() + index, context);
        }
        rows.forEach(grouper::add);
        return grouper.finish().map(states -> Measure.results(measures, states, keys.size()));
    }

    private static BatchStream prepare(
            Rows input, Demand needed, GroupKeys keys, List<Measure> measures, RunContext context) {
        return input.read(needed).map(received -> {
            Batch batch = received.keep(needed);
            RowFaults faults = new RowFaults();
            @Nullable Vector[] columns = keys.of(batch, measures.size());
            for (int index = 0; index < measures.size(); index++) {
                columns[keys.size() + index] = measures.get(index).input(batch, faults);
            }
            return faults.reject(context, input.schema(), received, batch.withColumns(columns));
        });
    }
}
