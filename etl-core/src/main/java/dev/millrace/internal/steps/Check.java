package dev.millrace.internal.steps;

import dev.millrace.RowTest;
import dev.millrace.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepContext;
import dev.millrace.internal.text.Messages;
import dev.millrace.spi.Demand;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.Rows;

public record Check(String rule, RowTest test) implements Step {
    @Override
    public String name() {
        return "check(" + rule + ")";
    }

    @Override
    public Rows bind(Rows input, StepContext context) {
        Schema schema = input.schema();
        return Rows.of(
                schema,
                demand -> input.read(demand.andAll(Demand.Use.MAYBE_TEXT)).map(batch -> {
                    RowFaults faults = new RowFaults();
                    Lambdas.forEachRow(name(), schema, batch, faults, context, (record, row) -> {
                        if (!test.test(record)) {
                            faults.add(row, null, "the row fails the check " + Messages.quote(rule));
                        }
                    });
                    return faults.reject(context, schema, batch, batch.keep(demand));
                }));
    }
}
