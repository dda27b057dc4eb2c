package dev.millrace.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import dev.millrace.internal.value.PlainText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** A second opinion on what a step should give. */
public final class DuckDb {
    private static final String COLUMNS =
            "id bigint, few bigint, whole bigint, money decimal(30, 2), loose decimal(34, 6),"
                    + " ratio double, word varchar, due date, moment timestamp, flag boolean";

    private DuckDb() {}

    /** Asserts that a pipeline gives the rows of a query, in which the tables are named t0, t1 and so on. */
    public static void assertAgrees(Pipeline pipeline, String query, RandomTable... tables) {
        List<List<Object>> expected = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            for (int table = 0; table < tables.length; table++) {
                statement.execute("create table t" + table + "(" + COLUMNS + ")");
                String rows =
                        tables[table].values().stream().map(DuckDb::literals).collect(Collectors.joining(", "));
                if (!rows.isEmpty()) {
                    statement.execute("insert into t" + table + " values " + rows);
                }
            }
            try (ResultSet result = statement.executeQuery(query)) {
                while (result.next()) {
                    expected.add(comparable(row(result)));
                }
            }
        } catch (SQLException e) {
            throw new AssertionError(query, e);
        }
        assertThat(pipeline.toList().stream()
                        .map(record -> comparable(record.toMap().values()))
                        .toList())
                .as(query)
                .isEqualTo(expected);
    }

    private static String literals(List<Object> row) {
        return row.stream()
                .map(value -> value == null ? "null" : "'" + PlainText.of(value) + "'")
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private static List<Object> row(ResultSet result) throws SQLException {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            boolean timestamp = result.getMetaData().getColumnTypeName(column).equals("TIMESTAMP");
            row.add(timestamp ? result.getObject(column, LocalDateTime.class) : result.getObject(column));
        }
        return row;
    }

    /** Numbers compare by value, and doubles to twelve digits, as DuckDB's averages are not exact. */
    private static List<Object> comparable(Collection<Object> row) {
        return row.stream()
                .map(value -> {
                    if (value instanceof Double real) {
                        return Double.isFinite(real)
                                ? new BigDecimal(real, new MathContext(12)).stripTrailingZeros()
                                : real;
                    }
                    return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
                })
                .toList();
    }
}
