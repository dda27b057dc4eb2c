package dev.millrace.internal.steps;

import dev.millrace.Problem;
import dev.millrace.RowTest;
import dev.millrace.Schema;
import dev.millrace.internal.plan.RowChoice;
import dev.millrace.internal.plan.RowStep;
import dev.millrace.internal.table.Batches;
import dev.millrace.internal.text.Messages;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Demand;
import dev.millrace.spi.Fault;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Keeps the rows that pass a test. The others are filtered or, if the test is a rule with a name, are bad rows. */
public record Filter(RowTest test, @Nullable String rule) implements RowStep, RowChoice {
    @Override
    public String name() {
        return rule == null ? "filter" : "check(" + rule + ")";
    }

    @Override
    public Rows bind(Rows input, RunContext context) {
        Schema schema = input.schema();
        return Rows.of(
                schema,
                demand -> input.read(demand.andAll(Demand.Use.SPELLING)).map(batch -> {
                    RowFaults faults = new RowFaults();
                    BitSet kept = new BitSet(batch.size());
                    Lambdas.forEachRow(name(), schema, batch, faults, context, () -> false, (record, row) -> {
                        kept.set(row, test.test(record));
                        if (!kept.get(row) && rule != null) {
                            faults.add(
                                    row,
                                    new Fault(
                                            null,
                                            Problem.Code.CHECK,
                                            "the row fails the check " + Messages.quote(rule)));
                        }
                    });
                    Batch good = faults.reject(context, schema, batch, batch);
                    context.filtered((long) good.size() - kept.cardinality());
                    return Batches.filter(batch.keep(demand), kept::get);
                }));
    }
}
