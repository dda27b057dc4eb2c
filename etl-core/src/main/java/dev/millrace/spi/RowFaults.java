package dev.millrace.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.value.JsonWriter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the bad rows of one batch while its columns are worked on one by one, so that they are reported in row
 * order, each for its first fault. Not thread-safe.
 */
public final class RowFaults {
    private record Fault(
            @Nullable String column,
            String reason,
            @Nullable Throwable cause) {}

    private final TreeMap<Integer, Fault> faults = new TreeMap<>();

    /** Starts with no bad rows. */
    public RowFaults() {}

    /** Marks a row as bad, with a reason as {@link BadRow} describes it. */
    public void add(int row, @Nullable String column, String reason) {
        add(row, column, reason, null);
    }

    /** Marks a row as bad because of an exception. */
    public void add(int row, @Nullable String column, String reason, @Nullable Throwable cause) {
        faults.putIfAbsent(row, new Fault(column, reason, cause));
    }

    /** Tells whether no row is bad. */
    public boolean isEmpty() {
        return faults.isEmpty();
    }

    /** Tells whether a row is bad. */
    public boolean has(int row) {
        return !faults.isEmpty() && faults.containsKey(row);
    }

    /**
     * Reports the bad rows to the run and returns {@code result} without them.
     *
     * @param schema the schema of {@code received}
     * @param received the batch as the step got it, for the rejects
     * @param result the same rows after the step's work
     */
    public Batch reject(RunContext context, Schema schema, Batch received, Batch result) {
        if (faults.isEmpty()) {
            return result;
        }
        faults.forEach((row, fault) -> context.reject(new BadRow(
                received.origins().get(row),
                fault.column(),
                fault.reason(),
                json(schema, received, row),
                fault.cause())));
        int[] good = IntStream.range(0, result.size()).filter(row -> !has(row)).toArray();
        return result.take(good, good.length);
    }

    private static String json(Schema schema, Batch batch, int row) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int column = 0; column < schema.size(); column++) {
            if (batch.has(column)) {
                values.put(schema.column(column).name(), shown(batch.column(column), row));
            }
        }
        return JsonWriter.write(values);
    }

    /** Returns a value, or the start of one too long to copy in a small heap. */
    private static @Nullable Object shown(Vector vector, int row) {
        Type type = vector.type();
        boolean hasBytes = type == Type.TEXT || type == Type.JSON || type == Type.BYTES;
        if (!hasBytes || vector.isNull(row) || vector.end(row) - vector.start(row) <= BadRow.LONGEST_SHOWN) {
            return vector.get(row);
        }
        byte[] start = Arrays.copyOfRange(vector.bytes(), vector.start(row), vector.start(row) + BadRow.LONGEST_SHOWN);
        return type == Type.BYTES ? start : new String(start, UTF_8);
    }
}
