package dev.millrace.internal.records;

import dev.millrace.Record;
import dev.millrace.internal.value.JsonWriter;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Records are equal when their names and values are, whatever their origins. */
abstract class AbstractRecord implements Record {
    private Object[] values() {
        return IntStream.range(0, schema().size()).mapToObj(this::get).toArray();
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof AbstractRecord record
                && schema().names().equals(record.schema().names())
                && Arrays.deepEquals(values(), record.values());
    }

    @Override
    public final int hashCode() {
        return Arrays.deepHashCode(values());
    }

    @Override
    public final String toString() {
        return JsonWriter.write(toMap());
    }
}
