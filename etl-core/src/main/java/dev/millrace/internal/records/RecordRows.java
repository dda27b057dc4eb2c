package dev.millrace.internal.records;

import dev.millrace.Origin;
import dev.millrace.Record;
import dev.millrace.RecordIterator;
import dev.millrace.Schema;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.internal.value.JsonWriter;
import dev.millrace.spi.BadRow;
import dev.millrace.spi.BatchBuilder;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import java.util.function.Supplier;

/** The records of a user's source or step, as batches. */
public final class RecordRows {
    private RecordRows() {}

    /** {@code fallback} gives the origin of each record that has none of its own. */
    public static Rows of(RecordIterator records, Supplier<Origin> fallback, RunContext context) {
        context.closeAtEnd(records);
        Schema schema = records.schema();
        return Rows.of(schema, demand -> {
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
            });
        });
    }

    /** Adds a record, whose own schema may order or type the columns differently. */
    public static void append(Record record, Origin origin, Schema schema, BatchBuilder builder, RunContext context) {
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
