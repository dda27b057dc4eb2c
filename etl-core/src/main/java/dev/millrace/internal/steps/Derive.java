package dev.millrace.internal.steps;

import dev.millrace.Column;
import dev.millrace.RowFunction;
import dev.millrace.Type;
import dev.millrace.internal.plan.KeepsValues;
import dev.millrace.internal.plan.RowStep;
import dev.millrace.internal.typing.JavaValues;
import dev.millrace.internal.typing.Spellings;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Demand;
import dev.millrace.spi.Inference;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.TextFormat;
import dev.millrace.spi.Vector;
import dev.millrace.spi.VectorBuilder;
import java.util.Optional;

public record Derive(Column column, RowFunction function) implements RowStep, KeepsValues {
    @Override
    public String name() {
        return "derive(" + column.name() + ")";
    }

    @Override
    public Optional<String> computedColumn() {
        return Optional.of(column.name());
    }

    @Override
    public Rows bind(Rows input, RunContext context) {
        // A string from the lambda may be a cell of any column or a number in plain digits.
        boolean commas = Spellings.hasDecimalCommas(input.schema());
        TextFormat format = TextFormat.DEFAULT.with(
                commas ? TextFormat.DecimalMark.MIXED : TextFormat.DecimalMark.LIKELY_POINT,
                TextFormat.DateOrder.MIXED);
        Placement placement = Placement.of(
                input.schema(),
                column.withInference(new Inference(
                        column.type() == Type.TEXT ? Inference.Basis.DECLARED : Inference.Basis.STATED, null, format)));
        return Rows.of(
                placement.output(),
                demand -> placement
                        .fill(
                                input.read(placement.passing(demand).andAll(Demand.Use.SPELLING)),
                                context,
                                (batch, faults) -> derive(batch, faults, placement, context))
                        .map(batch -> batch.keep(demand)));
    }

    private Vector derive(Batch batch, RowFaults faults, Placement placement, RunContext context) {
        VectorBuilder values = new VectorBuilder(column.type(), batch.size());
        int rows = Lambdas.forEachRow(
                name(), placement.input(), batch, faults, context, () -> Placement.isFull(values), (record, row) -> {
                    values.padTo(row);
                    Object result = function.apply(record);
                    try {
                        values.append(JavaValues.forColumn(result, placement.column()));
                    } catch (BadValueException e) {
                        faults.add(row, column.name(), e.reason());
                    }
                });
        // Bad rows hold a null until they are taken out.
        return values.padTo(rows).build();
    }
}
