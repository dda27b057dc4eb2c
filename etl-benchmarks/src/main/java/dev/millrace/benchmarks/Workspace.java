package dev.millrace.benchmarks;

import dev.millrace.benchmarks.data.Inputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** One job's inputs, scratch folder and database schema. Closing it removes all but the inputs. */
final class Workspace implements AutoCloseable {
    private final Inputs inputs;
    private final Path scratch;
    private final double scale;
    private final List<Server> servers = new ArrayList<>();

    Workspace(Path folder, double scale) throws IOException {
        this.inputs = new Inputs(Files.createDirectories(folder.toAbsolutePath()));
        this.scratch = Files.createTempDirectory(folder.toAbsolutePath(), "scratch");
        this.scale = scale;
    }

    Inputs inputs() {
        return inputs;
    }

    Path scratch() {
        return scratch;
    }

    long scaled(long count) {
        return Math.max(1, Math.round(count * scale));
    }

    /** The server whose JDBC URL is in the environment variable, with a new schema. */
    Server server(String variable) throws SQLException {
        Server server = Server.open(variable);
        servers.add(server);
        return server;
    }

    @Override
    public void close() throws IOException, SQLException {
        for (Server server : servers) {
            server.dropSchema();
        }
        PathUtils.deleteDirectory(scratch);
    }
}
