package dev.millrace.internal.records;

import dev.millrace.Column;
import dev.millrace.Origin;
import dev.millrace.Record;
import dev.millrace.RecordIterator;
import dev.millrace.Schema;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.internal.value.JsonWriter;
import dev.millrace.spi.BadRow;
import dev.millrace.spi.BatchBuilder;
import dev.millrace.spi.Inference;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.TextFormat;
import java.util.function.Supplier;

/** The records of a user's source or step, as batches. */
public final class RecordRows {
    private RecordRows() {}

    /** {@code fallback} gives the origin of each record that has none of its own. */
    public static Rows of(RecordIterator records, Supplier<Origin> fallback, RunContext context) {
        context.closeAtEnd(records);
        Schema schema = records.schema();
        return Rows.of(
                Schema.of(schema.columns().stream()
                        .map(RecordRows::perhapsRespelt)
                        .toList()),
                demand -> {
                    BatchBuilder builder = new BatchBuilder(schema, demand);
                    return builder.stream(() -> {
                                context.checkInterrupt();
                                if (!records.hasNext()) {
                                    return false;
                                }
                                Record record = records.next();
                                Origin substitute = fallback.get();
                                Origin origin = record.origin().equals(Origin.UNKNOWN) ? substitute : record.origin();
                                append(record, origin, schema, builder, context);
                                return true;
                            })
                            .map(batch -> batch.keep(demand));
                });
    }

    /** A number that the user's code has copied is spelt with a point, whatever mark its file had. */
    private static Column perhapsRespelt(Column column) {
        TextFormat format = column.inference().format();
        return column.type().isNumeric() && format.decimalMark() == TextFormat.DecimalMark.COMMA
                ? column.withInference(new Inference(false, null, format.and(TextFormat.DEFAULT)))
                : column;
    }

    /** Adds a record, whose own schema may order or type the columns differently. */
    @SuppressWarnings("ReferenceEquality") // Equal schemas may still spell their numbers differently.
    public static void append(Record record, Origin origin, Schema schema, BatchBuilder builder, RunContext context) {
        if (record instanceof BatchRecord passed
                && passed.schema() == schema
                && passed.origin().equals(origin)) {
            passed.copyTo(builder);
            return;
        }
        boolean samePlaces = record.schema().names().equals(schema.names());
        if (!samePlaces) {
            // A value with no column to go to must not vanish.
            record.schema().names().forEach(schema::indexOf);
        }
        try {
            builder.append(
                    origin,
                    ValueRecord.convert(
                            schema,
                            origin,
                            column -> samePlaces
                                    ? record.get(column)
                                    : record.get(schema.column(column).name())));
        } catch (BadValueException e) {
            context.reject(new BadRow(origin, e.column(), e.reason(), JsonWriter.write(record.toMap()), null));
        }
    }
}
