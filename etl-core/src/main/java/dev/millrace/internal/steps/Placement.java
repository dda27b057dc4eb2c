package dev.millrace.internal.steps;

import dev.millrace.Column;
import dev.millrace.Schema;
import dev.millrace.internal.table.Batches;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.Demand;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Vector;
import dev.millrace.spi.VectorBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Where a computed column goes: in place of the column that its name finds, or else at the end. */
record Placement(Schema input, Schema output, int index) {
    static Placement of(Schema input, Column column) {
        List<Column> columns = new ArrayList<>(input.columns());
        int index = input.find(column.name()).orElse(columns.size());
        if (index == columns.size()) {
            columns.add(column);
        } else {
            columns.set(index, column.withName(columns.get(index).name()));
        }
        return new Placement(input, input.withColumns(columns), index);
    }

    Column column() {
        return output.column(index);
    }

    /** What the input must give for the columns that only pass through. */
    Demand passing(Demand demand) {
        return Demand.of(input.size(), column -> column == index ? Demand.Use.NONE : demand.use(column));
    }

    /** Returns rows whose column is computed from one input column. */
    Rows compute(Rows rows, int from, RunContext context, BiFunction<Batch, RowFaults, Vector> function) {
        Predicate<String> absentFrom = input.column(from).inference().absentFrom();
        Schema computed = absentFrom == null
                ? output
                : of(input, column().withInference(column().inference().withAbsentFrom(absentFrom)))
                        .output();
        return Rows.of(
                computed, demand -> fill(rows.read(passing(demand).and(Demand.Use.SPELLING, from)), context, function));
    }

    /** Puts a function's values in the column. It may stop after the first rows of a batch, and is then given the rest. */
    BatchStream fill(BatchStream batches, RunContext context, BiFunction<Batch, RowFaults, Vector> function) {
        Deque<Batch> rest = new ArrayDeque<>();
        return () -> {
            Batch batch = rest.isEmpty() ? batches.next() : rest.remove();
            if (batch == null) {
                return null;
            }
            RowFaults faults = new RowFaults();
            Vector values = function.apply(batch, faults);
            if (values.size() < batch.size()) {
                rest.add(Batches.slice(batch, values.size(), batch.size()));
            }
            Batch done = Batches.slice(batch, 0, values.size());
            return faults.reject(context, input, done, done.withColumn(index, values));
        };
    }

    /** Tells whether a function should stop, lest its values fill the heap. */
    static boolean isFull(VectorBuilder values) {
        return values.byteCount() >= Batches.MOST_ADDED_BYTES;
    }
}
