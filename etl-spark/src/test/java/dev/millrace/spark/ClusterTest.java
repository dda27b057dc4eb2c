package dev.millrace.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.Database;
import dev.millrace.jdbc.testing.Server;
import dev.millrace.jdbc.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ClusterTest {

    private static final int RATINGS = 1_000_000;

    @TempDir
    Path folder;

    @Test
    void theMoviesJobGivesTheSameTablesAlthoughAnExecutorIsKilled() throws IOException, InterruptedException {
        Path shared = Path.of(System.getProperty("millrace.shared", "absent"), "data/movies");
        Path data = (Files.isDirectory(shared) ? shared : Path.of("../etl-examples/samples/movies"))
                .toAbsolutePath()
                .normalize();
        Path ratings = writeRatings(data);
        try (TestDatabase local = Server.POSTGRES.create(folder);
                TestDatabase cluster = Server.POSTGRES.create(folder);
                Database db = Database.connect(local.url());
                SparkSubmit job = new SparkSubmit(
                        folder, MoviesOnSpark.class, cluster.url(), data.toString(), ratings.toString())) {
            while (!job.hasEnded() && !isStagingRatings(cluster)) {
                Thread.onSpinWait();
            }
            List<ProcessHandle> executors = job.executors();
            executors.stream().findFirst().ifPresent(ProcessHandle::destroyForcibly);

            String printed = job.await();
            assertThat(executors).hasSize(2);
            assertThat(printed).contains("Lost executor", "Ratings: " + RATINGS + " read, " + RATINGS + " written");
            MoviesOnSpark.run(db, data, ratings, Pipeline::load);
            assertThat(cluster.tables()).containsExactly("movies", "movies_with_ratings", "ratings");
            for (String table : cluster.tables()) {
                assertThat(digest(cluster, table)).as(table).isEqualTo(digest(local, table));
            }
        }
    }

    /** Tells whether some parts of the ratings are staged, and so whether others are on their way. */
    private static boolean isStagingRatings(TestDatabase database) {
        String partsOfRatings = """
                select t.table_name from information_schema.columns c join information_schema.tables t
                on t.table_schema = c.table_schema and t.table_name = c.table_name || '_parts'
                where c.table_schema = current_schema and c.column_name = 'rating'
                """;
        return database.rows(partsOfRatings).stream()
                .anyMatch(parts -> database.rows("select 1 from " + parts).size() >= 3);
    }

    /** Returns the columns with their types, the count, and a hash of the rows. */
    private static List<String> digest(TestDatabase database, String table) {
        return database.rows("select column_name || ' ' || data_type from (select * from information_schema.columns"
                + " where table_schema = current_schema and table_name = '" + table + "' order by ordinal_position) c"
                + " union all select count(*) || ' ' || md5(string_agg(t::text, '' order by t::text)) from " + table
                + " t");
    }

    private Path writeRatings(Path data) throws IOException {
        List<Long> movies = Pipeline.from(Sources.csv(data.resolve("links.csv"))).toList().stream()
                .map(link -> link.getLong("movieId"))
                .toList();
        return Ratings.write(folder.resolve("ratings.csv"), RATINGS, movies);
    }
}
