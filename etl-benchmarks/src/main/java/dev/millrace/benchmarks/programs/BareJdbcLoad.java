package dev.millrace.benchmarks.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;

/** Loads ratings by plain JDBC, with jOOQ started to write the one insert. Arguments: the file, the table's DDL. */
public final class BareJdbcLoad {
    private BareJdbcLoad() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        List<String> lines = Files.readAllLines(Path.of(arguments[0]));
        String sql = DSL.using(SQLDialect.SQLITE)
                .insertInto(DSL.table(DSL.name("target")))
                .values(0, 0, 0, 0)
                .getSQL();
        try (Connection connection = DriverManager.getConnection(System.getenv(MillraceJobs.URL_VARIABLE));
                Statement definition = connection.createStatement()) {
            connection.setAutoCommit(false);
            definition.execute(arguments[1]);
            try (PreparedStatement insert = connection.prepareStatement(sql)) {
                for (String line : lines.subList(1, lines.size())) {
                    String[] cells = line.split(",", -1);
                    for (int cell = 0; cell < cells.length; cell++) {
                        insert.setString(cell + 1, cells[cell]);
                    }
                    insert.addBatch();
                }
                insert.executeBatch();
            }
            connection.commit();
        }
    }
}
