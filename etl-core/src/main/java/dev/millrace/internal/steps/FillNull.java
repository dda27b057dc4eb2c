package dev.millrace.internal.steps;

import dev.millrace.Column;
import dev.millrace.NamePredicate;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.plan.RowStep;
import dev.millrace.internal.table.Batches;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.typing.CommonType;
import dev.millrace.internal.typing.JavaValues;
import dev.millrace.internal.typing.Spellings;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.internal.value.PlainText;
import dev.millrace.spi.Demand;
import dev.millrace.spi.Inference;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Step;
import dev.millrace.spi.Vector;
import dev.millrace.spi.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills the named columns, or those that pass the test, or else all that are of the value's kind. */
public record FillNull(
        Object value, List<String> columns, @Nullable NamePredicate test) implements RowStep {
    @Override
    public String name() {
        return Step.call(
                "fillNull",
                Stream.concat(Stream.of(PlainText.of(value)), columns.stream()).toList());
    }

    @Override
    public Rows bind(Rows input, RunContext context) {
        Schema schema = input.schema();
        int[] filled = columns.isEmpty()
                ? IntStream.range(0, schema.size())
                        .filter(column -> isChosen(schema.column(column)))
                        .toArray()
                : Projection.indexesOf(schema, columns);
        if (columns.isEmpty() && test == null) {
            noteColumnsOfNoKind(schema, context);
        }
        List<Column> widened = new ArrayList<>(schema.columns());
        Arrays.stream(filled).forEach(column -> widened.set(column, holdingValue(schema.column(column))));

        return Rows.of(schema.withColumns(widened), demand -> {
            Demand needed = Demand.of(
                    schema.size(),
                    column -> CommonType.use(schema.column(column), widened.get(column), demand.use(column)));
            return Batches.withRoomFor((long) PlainText.of(value).length() * filled.length, input.read(needed))
                    .map(batch -> {
                        RowFaults faults = new RowFaults();
                        @Nullable Vector[] vectors = batch.columns(batch.width());
                        for (int column : filled) {
                            Column from = schema.column(column);
                            boolean spelt = demand.needsSpelling(column);
                            vectors[column] = needed.needs(column)
                                    ? fill(batch.column(column), from, widened.get(column), spelt, faults)
                                    : null;
                        }
                        return faults.reject(context, schema, batch, batch.withColumns(vectors));
                    });
        });
    }

    private void noteColumnsOfNoKind(Schema schema, RunContext context) {
        List<String> passedOver = schema.columns().stream()
                .filter(column -> column.inference().vacant() && !isChosen(column))
                .map(Column::name)
                .toList();
        if (!passedOver.isEmpty()) {
            context.note(name() + " left " + Messages.quoteAll(passedOver)
                    + ", where no value shows the type. Name the columns to fill.");
        }
    }

    private boolean isChosen(Column column) {
        Type type = JavaValues.typeOf(value);
        return test != null
                ? test.test(column.name())
                : column.type() == type || (column.type().isNumeric() && type.isNumeric());
    }

    /** A column keeps its type if the value is one of that type too; otherwise it widens, as in a union. */
    private Column holdingValue(Column column) {
        Column own = Column.of(column.name(), JavaValues.typeOf(value));
        if (column.inference().vacant()) {
            return own;
        }
        try {
            Object converted = JavaValues.forColumn(value, column);
            boolean sameKind = value instanceof Number && column.type().isNumeric();
            if (converted != null && (sameKind || PlainText.of(converted).equals(PlainText.of(value)))) {
                // A number among text is written with a point.
                return column.type() == Type.TEXT
                                && (value instanceof Number
                                        || PlainText.of(value).matches("-?\\d+\\.\\d+"))
                        ? column.withInference(Spellings.and(column.inference(), Inference.NONE))
                        : column;
            }
            return CommonType.of(column, own);
        } catch (BadValueException e) {
            return CommonType.of(column, own);
        }
    }

    private Vector fill(Vector values, Column from, Column to, boolean keepSpelling, RowFaults faults) {
        Vector widened = CommonType.widen(values, from, to, keepSpelling, faults);
        if (!values.mayHaveNulls() && !widened.mayHaveNulls()) {
            return widened;
        }
        VectorBuilder one = new VectorBuilder(to.type(), 1);
        one.append(JavaValues.forColumn(value, to));
        Vector plain = one.build();
        Vector filler = Spellings.holdsText(to.type())
                ? Spellings.withFormats(plain, to, plain, Column.of(to.name(), Type.TEXT))
                : keepSpelling && to.type() == Type.DECIMAL ? plain.withSpelling(written()) : plain;
        VectorBuilder result = new VectorBuilder(to.type(), values.size());
        for (int row = 0; row < values.size(); row++) {
            boolean missing = values.isNull(row) || widened.isNull(row);
            result.appendFrom(missing ? filler : widened, missing ? 0 : row);
        }
        return result.build();
    }

    /** Returns the value as the program wrote it: 0, though its column has decimals. */
    private Vector written() {
        VectorBuilder text = new VectorBuilder(Type.TEXT, 1);
        text.append(PlainText.of(value));
        return text.build();
    }
}
