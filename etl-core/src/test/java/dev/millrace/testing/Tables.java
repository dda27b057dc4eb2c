package dev.millrace.testing;

import dev.millrace.Pipeline;
import dev.millrace.Record;
import dev.millrace.RecordIterator;
import dev.millrace.Schema;
import dev.millrace.Source;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Small tables for tests, from Java values. */
public final class Tables {
    private Tables() {}

    /** Returns a pipeline over the rows, under comma-separated names. Types come from the values. */
    public static Pipeline table(String header, Row... rows) {
        List<String> names = List.of(header.split(",", -1));
        List<Map<String, Object>> items = new ArrayList<>();
        for (Row row : rows) {
            Map<String, Object> item = new LinkedHashMap<>();
            IntStream.range(0, names.size())
                    .forEach(column -> item.put(names.get(column), row.values().get(column)));
            items.add(item);
        }
        return Pipeline.from(Source.of(items));
    }

    /** Returns a pipeline over the rows, which are converted to a schema. */
    public static Pipeline table(Schema schema, Row... rows) {
        return Pipeline.from(() -> RecordIterator.of(
                schema,
                Arrays.stream(rows).map(row -> Record.of(schema, row.values().toArray()))));
    }

    public static Row row(Object... values) {
        return new Row(Arrays.stream(values)
                .map(value -> value instanceof Integer whole ? (Object) whole.longValue() : value)
                .toList());
    }

    public static BigDecimal decimal(String text) {
        return new BigDecimal(text);
    }

    public static TableAssert assertThat(Pipeline pipeline) {
        return new TableAssert(pipeline);
    }

    /** The values of a row, with ints as longs. */
    public record Row(List<Object> values) {
        @Override
        public String toString() {
            return values.toString();
        }
    }
}
