package dev.millrace.integration.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

class SpringBootTest {
    @SpringBootApplication
    static class Application {}

    @Service
    static class Billing {
        private final CarLoader loader;
        private final JdbcTemplate jdbc;

        Billing(CarLoader loader, JdbcTemplate jdbc) {
            this.loader = loader;
            this.jdbc = jdbc;
        }

        @Transactional
        public void loadAndFail(Path file) {
            loader.load(file);
            throw new IllegalStateException("saw " + models(jdbc));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:h2:%s/app", "jdbc:sqlite:%s/app.db"})
    void aLoadCommitsAndRollsBackWithTheApplicationsTransaction(String url, @TempDir Path folder) throws IOException {
        Path first = Files.writeString(folder.resolve("first.csv"), "model\nheron\n");
        Path second = Files.writeString(folder.resolve("second.csv"), "model\nlynx\n");
        try (ConfigurableApplicationContext context = SpringApplication.run(
                Application.class,
                "--spring.datasource.url=" + url.formatted(folder),
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn")) {
            JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
            jdbc.execute("create table cars (model varchar(20))");

            context.getBean(CarLoader.class).load(first);
            assertThatThrownBy(() -> context.getBean(Billing.class).loadAndFail(second))
                    .hasMessage("saw [heron, lynx]");

            assertThat(models(jdbc)).containsExactly("heron");
            assertThat(context.getBean(HikariDataSource.class)
                            .getHikariPoolMXBean()
                            .getActiveConnections())
                    .isZero();
        }
    }

    private static List<String> models(JdbcTemplate jdbc) {
        return jdbc.queryForList("select model from cars order by model", String.class);
    }
}
