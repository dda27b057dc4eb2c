package dev.millrace.jdbc.crash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.jdbc.testing.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One JVM loads into all databases at once, since starting it takes longer than the loads. */
@Tag("slow")
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KilledProcessTest {
    @TempDir
    Path folder;

    private final Map<Scenario, TestDatabase> databases = new LinkedHashMap<>();
    private Process victim;

    static IntStream points() {
        return IntStream.range(0, Scenario.POINTS);
    }

    @AfterEach
    void cleanUp() throws InterruptedException {
        if (victim != null) {
            victim.destroyForcibly().waitFor();
        }
        databases.values().forEach(TestDatabase::close);
    }

    @ParameterizedTest(name = "point {0}")
    @MethodSource("points")
    void leavesBothTablesOldOrBothNew(int point) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dorg.sqlite.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Victim.class.getName(),
                "" + point));
        for (Scenario scenario : Scenario.all()) {
            TestDatabase sql = scenario.prepare(folder);
            databases.put(scenario, sql);
            sql.disconnect();
            command.addAll(List.of(eagerToWrite(sql), "" + scenario.stepAt(point, folder)));
        }

        victim = new ProcessBuilder(command).redirectErrorStream(true).start();
        List<String> output = victim.inputReader(UTF_8)
                .lines()
                .takeWhile(line -> !line.equals(Victim.READY))
                .toList();
        // On Unix this is SIGKILL.
        int status = victim.destroyForcibly().waitFor();
        assertThat(status).as("the exit status after %s", output).isEqualTo(128 + 9);

        databases.forEach((scenario, sql) -> {
            List<String> contents = TwoTableLoad.contents(sql);
            if (point < Scenario.COMMIT_UNDER_WAY) {
                assertThat(contents).as("%s", scenario).isEqualTo(scenario.oldContents());
            } else if (point == Scenario.COMMIT_DONE) {
                assertThat(contents).as("%s", scenario).isEqualTo(scenario.newContents());
            } else {
                assertThat(settled(sql)).as("%s", scenario).isIn(scenario.oldContents(), scenario.newContents());
            }
            if (contents.equals(TwoTableLoad.EMPTY)
                    && point < Scenario.COMMIT_UNDER_WAY
                    && !scenario.server().ddlCommits()) {
                assertThat(sql.tables()).as("%s", scenario).isEmpty();
            }
            scenario.assertThatARerunSucceeds(sql);
        });
    }

    /** A server may finish the commit between two of our queries, but only once. */
    private static List<String> settled(TestDatabase sql) {
        List<String> first = TwoTableLoad.contents(sql);
        List<String> second = TwoTableLoad.contents(sql);
        return first.equals(second) ? first : TwoTableLoad.contents(sql);
    }

    /** So few rows would otherwise not reach the file before the commit, and there would be nothing to recover. */
    private static String eagerToWrite(TestDatabase sql) {
        return sql.url()
                + switch (sql.server()) {
                    case SQLITE -> "&cache_size=4";
                    case H2 -> ";WRITE_DELAY=10";
                    default -> "";
                };
    }
}
