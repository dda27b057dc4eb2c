package dev.millrace.jdbc.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.EtlException;
import dev.millrace.jdbc.Database;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Tests that run the public API and Microsoft's driver against a {@link Recorder}. */
@Timeout(60)
abstract class OnRecorder {
    final Recorder server = new Recorder();
    TdsListener listener;
    Database db;

    @BeforeEach
    final void listen() throws IOException {
        listener = new TdsListener(server::reply);
        db = Database.connect(listener.url());
    }

    @AfterEach
    final void hangUp() throws IOException {
        db.close();
        listener.close();
    }

    /** Returns the lines of arguments and of bulk rows that follow each request that starts with some words. */
    final List<String> valuesAfter(String words) {
        List<String> lines = server.requests().stream().flatMap(String::lines).toList();
        List<String> values = new ArrayList<>();
        boolean wanted = false;
        for (String line : lines) {
            if (!line.startsWith("-- ")) {
                wanted = line.startsWith(words);
            } else if (wanted) {
                values.add(line.substring(3));
            }
        }
        return values;
    }

    /** Asserts a failure with some words, after which nothing was committed. */
    final void assertRefused(ThrowableAssert.ThrowingCallable load, String... words) {
        assertThatThrownBy(load).isInstanceOf(EtlException.class).hasMessageContainingAll(words);
        assertThat(server.requests()).doesNotContain("IF @@TRANCOUNT > 0 COMMIT TRAN");
    }
}
