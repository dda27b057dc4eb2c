package dev.millrace.internal.records;

import dev.millrace.Origin;
import dev.millrace.Schema;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchBuilder;
import dev.millrace.spi.Vector;
import org.jspecify.annotations.Nullable;

/** A view of one row of a batch. */
public final class BatchRecord extends AbstractRecord {
    private final Schema schema;
    private final Batch batch;
    private final int row;

    public BatchRecord(Schema schema, Batch batch, int row) {
        this.schema = schema;
        this.batch = batch;
        this.row = row;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public Origin origin() {
        return batch.origins().get(row);
    }

    @Override
    public @Nullable Object get(int index) {
        return batch.column(index).get(row);
    }

    @Override
    public @Nullable String getString(String name) {
        Vector values = batch.column(schema.indexOf(name));
        Vector spelling = values.spelling();
        return spelling == null || values.isNull(row) ? super.getString(name) : spelling.getString(row);
    }

    /** Adds the row as it is, with its spellings. */
    void copyTo(BatchBuilder builder) {
        builder.appendFrom(batch, row);
    }

    @Override
    public boolean isNull(String name) {
        return batch.column(schema.indexOf(name)).isNull(row);
    }
}
