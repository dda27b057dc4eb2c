package dev.millrace.internal.steps;

import dev.millrace.EtlException;
import dev.millrace.Problem;
import dev.millrace.Record;
import dev.millrace.Schema;
import dev.millrace.internal.plan.RunServices;
import dev.millrace.internal.records.BatchRecord;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Fault;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.RunContext;
import java.util.function.BooleanSupplier;
import java.util.function.ObjIntConsumer;

/** Calls a user's lambda on each row, and turns what it throws into a bad row. */
final class Lambdas {
    private Lambdas() {}

    /** Returns the number of rows that are done with, which is all of them unless it has stopped for being full. */
    static int forEachRow(
            String step,
            Schema schema,
            Batch batch,
            RowFaults faults,
            RunContext context,
            BooleanSupplier isFull,
            ObjIntConsumer<Record> action) {
        boolean keepsBadRows = RunServices.of(context).keepsBadRows();
        int row = 0;
        for (; row < batch.size() && (faults.isEmpty() || keepsBadRows) && !isFull.getAsBoolean(); row++) {
            context.checkInterrupt();
            try {
                action.accept(new BatchRecord(schema, batch, row), row);
            } catch (BadValueException e) {
                faults.add(row, e.column(), e.reason(), e);
            } catch (EtlException e) {
                // A misspelt column, say: every row would fail, and rejects must not hide it.
                throw new EtlException(e.kind(), batch.origins().get(row) + ", " + step + ": " + e.getMessage(), e);
            } catch (RuntimeException e) {
                context.checkInterrupt();
                BadValueException.requireRowAtFault(e, batch.origins().get(row) + ", " + step);
                faults.add(
                        row,
                        new Fault(null, Problem.Code.OTHER, step + " threw " + e, BadValueException.NOT_ACCEPTED),
                        e);
            }
        }
        return isFull.getAsBoolean() ? row : batch.size();
    }
}
