package dev.millrace.jdbc.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.jdbc.testing.Server;
import dev.millrace.jdbc.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A kind of database, and whether the tables are there before the load. */
record Scenario(Server server, boolean existing) {
    /** Eight points from the first statement to the last, then the commit under way, then the commit done but unheard. */
    static final int POINTS = 10;

    static final int COMMIT_UNDER_WAY = 8;
    static final int COMMIT_DONE = 9;

    private static final Map<Scenario, Integer> COMMIT_STEPS = new ConcurrentHashMap<>();

    static List<Scenario> all() {
        return Stream.of(Server.SQLITE, Server.H2, Server.POSTGRES, Server.MARIADB)
                .flatMap(server -> Stream.of(new Scenario(server, true), new Scenario(server, false)))
                .toList();
    }

    TestDatabase prepare(Path folder) {
        TestDatabase sql = server.create(folder);
        if (existing) {
            TwoTableLoad.loadOldRows(sql.url());
        }
        return sql;
    }

    /** Returns the step at a point. A whole run tells how many there are. */
    int stepAt(int point, Path folder) {
        int commit = COMMIT_STEPS.computeIfAbsent(this, unused -> {
            try (TestDatabase sql = prepare(folder)) {
                Tripwire counter = Tripwire.harmless();
                TwoTableLoad.run(sql.url(), counter);
                return counter.commitStep();
            }
        });
        assertThat(commit).isGreaterThanOrEqualTo(COMMIT_UNDER_WAY);
        return point >= COMMIT_UNDER_WAY ? commit : point * (commit - 1) / (COMMIT_UNDER_WAY - 1);
    }

    List<String> oldContents() {
        return existing ? TwoTableLoad.OLD : TwoTableLoad.EMPTY;
    }

    List<String> newContents() {
        return TwoTableLoad.loaded(existing);
    }

    void assertThatARerunSucceeds(TestDatabase sql) {
        TwoTableLoad.run(sql.url(), Tripwire.harmless());
        assertThat(TwoTableLoad.contents(sql)).as("%s after a rerun", this).isEqualTo(newContents());
        assertThat(sql.tables()).as("%s after a rerun", this).isEqualTo(TwoTableLoad.TABLES);
    }
}
