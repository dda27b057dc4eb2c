package dev.millrace.internal.steps;

import dev.millrace.RowTest;
import dev.millrace.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepContext;
import dev.millrace.spi.Demand;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.Rows;
import java.util.BitSet;

public record Filter(RowTest test) implements Step {
    @Override
    public String name() {
        return "filter";
    }

    @Override
    public Rows bind(Rows input, StepContext context) {
        Schema schema = input.schema();
        return Rows.of(
                schema,
                demand -> input.read(demand.andAll(Demand.Use.MAYBE_TEXT)).map(batch -> {
                    RowFaults faults = new RowFaults();
                    BitSet kept = new BitSet(batch.size());
                    Lambdas.forEachRow(
                            name(), schema, batch, faults, context, (record, row) -> kept.set(row, test.test(record)));
                    int good = faults.reject(context, schema, batch, batch).size();
                    int[] rows = kept.stream().toArray();
                    context.filtered((long) good - rows.length);
                    return batch.keep(demand).filter(rows, rows.length);
                }));
    }
}
