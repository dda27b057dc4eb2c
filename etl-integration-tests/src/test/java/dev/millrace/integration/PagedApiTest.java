package dev.millrace.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.millrace.Pipeline;
import dev.millrace.RunReport;
import dev.millrace.Type;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.Database;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PagedApiTest {
    private HttpServer server;
    private int failingPage;

    @BeforeEach
    void serveThreePages() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/orders", exchange -> {
            int page = Integer.parseInt(exchange.getRequestURI().getQuery().substring("page=".length()));
            byte[] body = "{\"page\": %d, \"orders\": [{\"id\": %d, \"total\": %s}]}"
                    .formatted(page, page, page == 3 ? "7.25" : "5")
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(page == failingPage ? 503 : 200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void allPagesLoadOrNone(@TempDir Path folder) {
        try (Database db = Database.connect("jdbc:sqlite:" + folder.resolve("shop.db"))) {
            String api = "http://localhost:" + server.getAddress().getPort();
            loadOrders(api, 2, db);

            failingPage = 2;
            assertThatThrownBy(() -> loadOrders(api, 3, db)).hasMessageContainingAll("503", "Nothing was loaded");
            assertThat(totals(db)).containsExactly(5.0, 5.0);

            failingPage = 0;
            assertThat(loadOrders(api, 3, db).rowsInserted()).isEqualTo(1);
            assertThat(totals(db)).containsExactly(5.0, 5.0, 7.25);
        }
    }

    private static List<Double> totals(Database db) {
        return Pipeline.from(db.query("select total from orders order by id")).toList().stream()
                .map(row -> row.getDouble("total"))
                .toList();
    }

    static RunReport loadOrders(String api, int pageCount, Database db) {
        Iterable<InputStream> pages = () -> IntStream.rangeClosed(1, pageCount)
                .mapToObj(page -> fetch(api + "/orders?page=" + page))
                .iterator();
        return Pipeline.from(Sources.json(pages).rowsAt("/orders").type("total", Type.DECIMAL))
                .load(db.table("orders").upsert("id"));
    }

    static InputStream fetch(String url) {
        try {
            URLConnection connection = URI.create(url).toURL().openConnection();
            connection.setConnectTimeout(10_000);
            connection.setReadTimeout(60_000);
            return connection.getInputStream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
