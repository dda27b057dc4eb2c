package dev.millrace.jdbc.testing;

import dev.millrace.Pipeline;
import dev.millrace.Source;
import dev.millrace.Transforms;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Small inputs, written in a line. Their rows come from {@code Source.of}, line 1 and so on. */
public final class Inputs {
    private Inputs() {}

    /** Returns the columns named between the commas of {@code header}, filled row by row. */
    public static Pipeline rows(String header, Object... values) {
        return rows(List.of(header.split(",", -1)), values);
    }

    public static Pipeline rows(List<String> names, Object... values) {
        List<Map<String, Object>> rows = new ArrayList<>();
        for (int start = 0; start < values.length; start += names.size()) {
            Map<String, Object> row = new LinkedHashMap<>();
            for (int column = 0; column < names.size(); column++) {
                row.put(names.get(column), values[start + column]);
            }
            rows.add(row);
        }
        return Pipeline.from(Source.of(rows));
    }

    /** Returns rows whose values a function gives for each number from 1. */
    public static Pipeline numbered(String header, int count, IntFunction<List<?>> row) {
        return rows(
                header,
                IntStream.rangeClosed(1, count)
                        .mapToObj(row)
                        .flatMap(List::stream)
                        .toArray());
    }

    /** Returns the columns of some rows, and no rows. */
    public static Pipeline noRows(String header, Object... values) {
        return rows(header, values).transform(Transforms.filter(row -> false));
    }

    public static BigDecimal decimal(String digits) {
        return new BigDecimal(digits);
    }
}
