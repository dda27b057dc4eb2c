package dev.millrace.spark;

import static dev.millrace.Aggregates.count;
import static dev.millrace.Transforms.pivot;
import static dev.millrace.Transforms.sortBy;

import dev.millrace.Pipeline;
import dev.millrace.Sink;
import dev.millrace.formats.Sinks;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.Database;
import dev.millrace.jdbc.testing.Server;
import dev.millrace.jdbc.testing.TestDatabase;
import dev.millrace.testing.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.spark.sql.SparkSession;

/** Times the same loads on the local engine and on Spark with the same cores. The profile spark-cost runs it. */
public final class Cost {

    private static final int ROWS = 5_000_000;

    private Cost() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createTempDirectory("millrace-cost");
        Path file = Ratings.write(
                folder.resolve("ratings.csv"),
                ROWS,
                LongStream.range(0, 45_000).boxed().toList());
        System.out.printf("%,d rows, %d MB%n", ROWS, Files.size(file) / 1_000_000);
        Pipeline ratings = Pipeline.from(Sources.csv(file));
        long start = System.nanoTime();
        try (SparkSession session = SparkSession.builder()
                .master("local[*]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .getOrCreate()) {
            System.out.printf("Starting Spark: %d ms%n", (System.nanoTime() - start) / 1_000_000);
            SparkRunner spark = SparkRunner.on(session);
            compare(
                    "pivot to CSV",
                    ratings.transform(pivot("rating", count()).by("movieId")),
                    () -> Sinks.csv(folder.resolve(UUID.randomUUID() + ".csv")),
                    spark);
            compare(
                    "sort to CSV",
                    ratings.transform(sortBy("movieId")),
                    () -> Sinks.csv(folder.resolve(UUID.randomUUID() + ".csv")),
                    spark);
            try (TestDatabase database = Server.POSTGRES.create(folder);
                    Database db = Database.connect(database.url())) {
                compare(
                        "load into PostgreSQL",
                        ratings,
                        () -> {
                            db.execute("drop table if exists ratings");
                            return db.table("ratings").replace();
                        },
                        spark);
            }
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    private static void compare(String name, Pipeline pipeline, Supplier<Sink> sinks, SparkRunner spark) {
        System.out.printf(
                "%s, ms: local %s, Spark %s%n",
                name, times(Pipeline::load, pipeline, sinks), times(spark::load, pipeline, sinks));
    }

    private static List<Long> times(Runs.Engine engine, Pipeline pipeline, Supplier<Sink> sinks) {
        return Stream.generate(
                        () -> engine.load(pipeline, sinks.get()).elapsed().toMillis())
                .limit(2)
                .toList();
    }
}
