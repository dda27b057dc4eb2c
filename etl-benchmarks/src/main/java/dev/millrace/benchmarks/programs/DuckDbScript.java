package dev.millrace.benchmarks.programs;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Runs its arguments as statements in an in-memory DuckDB. */
public final class DuckDbScript {
    private DuckDbScript() {}

    public static void main(String[] statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            // DuckDB's guide advises this for large imports and exports. Millrace always keeps the order.
            statement.execute("set preserve_insertion_order = false");
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }
}
