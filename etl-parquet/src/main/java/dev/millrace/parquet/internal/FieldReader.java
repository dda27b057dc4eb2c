package dev.millrace.parquet.internal;

import dev.millrace.Column;
import dev.millrace.Type;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.spi.Vector;
import dev.millrace.spi.VectorBuilder;
import java.util.Map;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** Reads one top-level field of one row group into vectors. */
final class FieldReader {
    /** A few bytes of a page can stand for billions of items. */
    private static final int MAX_NESTED_VALUES = 1_000_000;

    private final Type type;
    private final RecordReader<Boolean> records;
    private VectorBuilder builder;
    private int nestedValues;

    /** {@code field} is a schema of just the one field. */
    FieldReader(MessageType field, PageReadStore pages, @Nullable String createdBy) {
        type = column(field).type();
        builder = new VectorBuilder(type, 1);
        GroupConverter root = isFlat(field)
                ? flat(new LeafConverter(field.getType(0).asPrimitiveType(), () -> builder))
                : new NestedConverter(
                        field, row -> builder.append(((Map<?, ?>) row).get(field.getFieldName(0))), this::countNested);
        records = new ColumnIOFactory(createdBy).getColumnIO(field).getRecordReader(pages, new RecordMaterializer<>() {
            @Override
            public Boolean getCurrentRecord() {
                return true;
            }

            @Override
            public GroupConverter getRootConverter() {
                return root;
            }
        });
    }

    static Column column(MessageType field) {
        return isFlat(field)
                ? LeafConverter.column(field.getType(0).asPrimitiveType())
                : Column.of(field.getFieldName(0), Type.JSON);
    }

    /** Reads the next row, and returns about how many bytes its value takes. */
    int readRow() {
        int rows = builder.size();
        int bytes = builder.byteCount();
        nestedValues = 0;
        records.read();
        if (builder.size() == rows) {
            builder.appendNull();
        }
        return Long.BYTES + builder.byteCount() - bytes;
    }

    /** Returns the rows read since the last call. */
    Vector take() {
        Vector vector = builder.build();
        builder = new VectorBuilder(type, vector.size());
        return vector;
    }

    private void countNested() {
        if (++nestedValues > MAX_NESTED_VALUES) {
            throw new BadValueException("a nested value has more than " + MAX_NESTED_VALUES + " parts");
        }
    }

    private static boolean isFlat(MessageType field) {
        return field.getType(0).isPrimitive() && !field.getType(0).isRepetition(Repetition.REPEATED);
    }

    private static GroupConverter flat(LeafConverter leaf) {
        return new GroupConverter() {
            @Override
            public Converter getConverter(int field) {
                return leaf;
            }

            @Override
            public void start() {}

            @Override
            public void end() {}
        };
    }
}
