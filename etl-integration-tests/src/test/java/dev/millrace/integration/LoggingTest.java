package dev.millrace.integration;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.millrace.Pipeline;
import dev.millrace.Source;
import dev.millrace.jdbc.Database;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class LoggingTest {
    @Test
    void aLoadLogsOneLineAtItsStartAndOneAtItsEnd(@TempDir Path folder) {
        ch.qos.logback.classic.Logger root =
                (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        ListAppender<ILoggingEvent> lines = new ListAppender<>();
        lines.start();
        root.setLevel(Level.INFO);
        root.addAppender(lines);
        try (Database db = Database.connect("jdbc:h2:" + folder.resolve("log"), "sa", "hunter2")) {
            Pipeline.from(Source.of(List.of(Map.of("id", 1))))
                    .load(db.table("items").replace());
        } finally {
            root.detachAppender(lines);
        }

        assertThat(lines.list)
                .map(ILoggingEvent::getFormattedMessage)
                .satisfiesExactly(
                        start -> assertThat(start)
                                .startsWith("Started")
                                .contains("items")
                                .doesNotContain("hunter2"),
                        end -> assertThat(end).startsWith("Ended: 1 rows read, 1 written"));
    }
}
