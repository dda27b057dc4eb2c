package dev.millrace.internal.steps;

import dev.millrace.EtlException;
import dev.millrace.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepContext;
import dev.millrace.spi.Demand;
import dev.millrace.spi.Rows;
import dev.millrace.spi.Spool;
import dev.millrace.spi.Vector;
import java.math.BigDecimal;
import java.util.stream.IntStream;

public record DropSparseColumns(double nullShare) implements Step {
    public DropSparseColumns {
        if (!(nullShare > 0 && nullShare <= 1)) {
            throw new EtlException(
                    "dropSparseColumns(" + nullShare + ") needs a share above 0 and up to 1, such as 0.9.");
        }
    }

    @Override
    public String name() {
        return "dropSparseColumns(" + nullShare + ")";
    }

    @Override
    public Rows bind(Rows input, StepContext context) {
        Schema schema = input.schema();
        long[] nulls = new long[schema.size()];
        Spool spool = context.newSpool();
        input.read(Demand.all(schema.size(), Demand.Use.SPELLING)).forEach(batch -> {
            spool.write(batch);
            for (int column = 0; column < nulls.length; column++) {
                Vector values = batch.column(column);
                for (int row = 0; values.mayHaveNulls() && row < batch.size(); row++) {
                    nulls[column] += values.isNull(row) ? 1 : 0;
                }
            }
        });
        int[] sparse = IntStream.range(0, nulls.length)
                .filter(column -> isSparse(nulls[column], spool.rows()))
                .toArray();
        context.count("columns dropped", sparse.length);
        Rows spooled = Rows.of(schema, demand -> spool.read().map(batch -> batch.keep(demand)));
        return Projection.of(spooled, Projection.allExcept(schema, sparse));
    }

    /** In decimals, since 0.07 times 100 is more than 7 in doubles. */
    public boolean isSparse(long nulls, long rows) {
        return rows > 0
                && BigDecimal.valueOf(nullShare)
                                .multiply(BigDecimal.valueOf(rows))
                                .compareTo(BigDecimal.valueOf(nulls))
                        <= 0;
    }
}
