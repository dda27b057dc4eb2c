package dev.millrace.integration.spring;

import dev.millrace.Pipeline;
import dev.millrace.RunReport;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.Database;
import java.nio.file.Path;
import java.sql.Connection;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class CarLoader {
    private final DataSource dataSource;

    CarLoader(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    @Transactional
    public RunReport load(Path file) {
        Connection connection = DataSourceUtils.getConnection(dataSource);
        try (Database db = Database.using(connection)) {
            return Pipeline.from(Sources.path(file)).load(db.table("cars").append());
        } finally {
            DataSourceUtils.releaseConnection(connection, dataSource);
        }
    }
}
