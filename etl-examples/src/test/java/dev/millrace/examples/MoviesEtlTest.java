package dev.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.testing.Server;
import dev.millrace.jdbc.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MoviesEtlTest {
    private static final String MOVIES =
            "select imdb_id, kaggle_id, title, runtime, budget, revenue, release_date from movies order by imdb_id";

    @TempDir
    Path folder;

    private Job load(String url, Path data, Object... more) {
        return Job.run(
                new MoviesEtl(),
                Stream.concat(
                                Stream.of("--data", data, "--db", url, "--rejects", folder.resolve("rejects.csv")),
                                Stream.of(more))
                        .toArray());
    }

    private static List<String> counts(Server server, String url) {
        String columns = IntStream.rangeClosed(1, 10)
                .mapToObj(halves -> server.quote("rating_" + halves / 2.0))
                .collect(Collectors.joining(", "));
        return Job.rows(url, "select imdb_id, " + columns + " from movies_with_ratings order by imdb_id");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MYSQL")
    void theRealFilesGiveTheExpectedTablesOnEachRun(Server server) {
        try (TestDatabase database = server.create(folder)) {
            for (int run = 0; run < 2; run++) {
                load(database.url(), Job.realData("movies")).succeeds();

                assertThat(Job.rows(database.url(), MOVIES))
                        .hasSize(1881)
                        .isEqualTo(Job.rows(Job.expected("movies.csv")));
                assertThat(counts(server, database.url())).isEqualTo(Job.rows(Job.expected("movies_with_ratings.csv")));
                assertThat(Job.rows(database.url(), "select count(*) from ratings"))
                        .containsExactly("100004");
            }
        }
    }

    @Test
    void kagglesFileMayHaveBeenThroughASpreadsheet() {
        String url = "jdbc:sqlite:" + folder.resolve("movies.db");
        load(url, Job.realData("movies"), "--kaggle", Job.realData("extra/movies_metadata_excel_sample.csv"))
                .succeeds();

        Map<String, String> expected = Job.rows(Job.expected("movies.csv")).stream()
                .collect(Collectors.toMap(row -> row.substring(0, 9), row -> row));
        assertThat(Job.rows(url, MOVIES).stream().filter(row -> expected.containsKey(row.substring(0, 9))))
                .hasSizeGreaterThan(100)
                .allSatisfy(row -> assertThat(row).isEqualTo(expected.get(row.substring(0, 9))));
    }

    @ParameterizedTest
    @EnumSource
    void theSamplesLoadAndAFailureLeavesAllThreeTables(Server server) throws IOException {
        Path data = Job.copyOfSamples("movies", folder);
        try (TestDatabase database = server.create(folder)) {
            load(database.url(), data).succeeds();
            assertThat(Pipeline.from(Sources.path(folder.resolve("rejects.csv")))
                            .toList())
                    .map(row -> row.getLong("line"))
                    .containsExactly(4L, 5L);

            Files.writeString(
                    data.resolve("movies_metadata.csv"),
                    Files.readString(data.resolve("movies_metadata.csv")).replace("Ledger", "Changed"));
            Files.writeString(data.resolve("ratings.csv"), "5,1,4.0,yesterday\n", StandardOpenOption.APPEND);
            load(database.url(), data).failsWith("ratings.csv, line 14", "timestamp", "yesterday");
            Files.delete(data.resolve("links.csv"));
            load(database.url(), data).failsWith("links.csv");

            assertThat(Job.rows(database.url(), MOVIES))
                    .containsExactly(
                            "tt0900001|501|The Salt Ledger|112|8000000|21500000|1994-03-04",
                            "tt0900002|502|Night Ferry to Orsk|95|12000000|621000|1998-10-16",
                            "tt0900003|503|A Field of Clocks|95|3000000|1050000000|2003-06-27",
                            "tt0900004|504|Paper Harbour|88|null|null|2007-09-14");
            assertThat(counts(server, database.url()))
                    .containsExactly(
                            "tt0900001|0|0|0|0|0|1|0|2|1|0",
                            "tt0900002|0|0|0|0|0|1|2|0|0|0",
                            "tt0900003|1|0|0|0|0|0|0|1|0|2",
                            "tt0900004|0|0|0|0|0|0|0|0|0|0");
            assertThat(Job.rows(database.url(), "select count(*) from ratings")).containsExactly("12");
        }
    }
}
