package dev.millrace.internal.steps.group;

import dev.millrace.Type;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Vector;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns batches of keys, followed by the input of each measure, into a row for each group: its keys and its results. */
final class Aggregation {
    private final RunContext context;
    private final List<Type> keys;
    private final IntPredicate bySpelling;
    private final List<Measure> measures;
    private final Grouper grouper;

    Aggregation(RunContext context, List<Type> keys, IntPredicate bySpelling, List<Measure> measures) {
        this.context = context;
        this.keys = keys;
        this.bySpelling = bySpelling;
        this.measures = measures;
        this.grouper = new Grouper(context, new Grouper.Shape(keys, bySpelling, this::accumulators, true));
    }

    /** Takes in rows ahead of {@link #finish}, which is possible unless a measure counts distinct values. */
    void add(Batch batch) {
        grouper.add(batch);
    }

    /** Takes in the remaining rows, and returns the groups. */
    BatchStream finish(BatchStream remaining) {
        BatchStream rows = remaining;
        int[] stateColumns = new int[measures.size() + 1];
        stateColumns[0] = keys.size();
        for (int index = 0; index < measures.size(); index++) {
            Measure measure = measures.get(index);
            rows = measure.countsDistinct()
                    ? withoutRepeatedValues(rows, keys.size() + index, measure.inputType())
                    : rows;
            stateColumns[index + 1] = stateColumns[index]
                    + measure.accumulators(0).stream()
                            .mapToInt(Accumulator::width)
                            .sum();
        }
        rows.forEach(grouper::add);
        return grouper.finish().map(states -> {
            @Nullable Vector[] columns = states.columns(keys.size() + measures.size());
            for (int index = 0; index < measures.size(); index++) {
                columns[keys.size() + index] = measures.get(index).finish(states, stateColumns[index]);
            }
            return states.withColumns(columns);
        });
    }

    private List<Accumulator> accumulators() {
        return IntStream.range(0, measures.size())
                .boxed()
                .flatMap(index -> measures.get(index).accumulators(keys.size() + index).stream())
                .toList();
    }

    /** Makes a column null wherever its group has had the value before, so that counting it counts distinct values. */
    private BatchStream withoutRepeatedValues(BatchStream rows, int column, Type type) {
        int[] columns = IntStream.concat(IntStream.range(0, keys.size()), IntStream.of(column))
                .toArray();
        List<Type> types = Stream.concat(keys.stream(), Stream.of(type)).toList();
        Repeats.Marker nullRepeats = (batch, repeats) -> {
            Vector values = batch.column(column);
            for (int row = 0; row < repeats.length; row++) {
                repeats[row] |= values.isNull(row);
            }
            return batch.withColumn(
                    column, Vector.ofLongs(Type.BOOLEAN, repeats.length, new long[repeats.length], repeats));
        };
        return new Repeats(context, columns, types, key -> key < keys.size() && bySpelling.test(key), nullRepeats)
                .afterFirst(rows);
    }
}
