package dev.millrace.spark;

import dev.millrace.Pipeline;
import dev.millrace.RunReport;
import dev.millrace.Sink;
import dev.millrace.Source;
import dev.millrace.examples.movies.Movies;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.Database;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** The movies job as an application for spark-submit. Its arguments are the database's URL, a folder and the ratings. */
public final class MoviesOnSpark {

    interface Loader {
        RunReport load(Pipeline pipeline, Sink sink);
    }

    private MoviesOnSpark() {}

    public static void main(String[] arguments) throws IOException {
        try (SparkSession session = SparkSession.builder().getOrCreate();
                Database db = Database.connect(arguments[0])) {
            SparkRunner spark = SparkRunner.on(session);
            run(db, Path.of(arguments[1]), Path.of(arguments[2]), spark::load);
        }
    }

    /** The pipelines are the same for any engine. */
    static void run(Database db, Path data, Path ratings, Loader engine) {
        Source kaggle =
                Pipeline.from(Sources.csv(data.resolve("movies_metadata.csv"))).rejects(schema -> row -> {}, 20);
        Pipeline films = Movies.films(Sources.json(data.resolve("wikipedia-movies.json")), kaggle);
        Pipeline scores = Pipeline.from(Sources.csv(ratings).schema(Movies.RATINGS));
        Pipeline counted = Movies.withRatingCounts(films, scores, Sources.csv(data.resolve("links.csv")));
        db.transaction(tx -> {
            engine.load(films, tx.table("movies").replace());
            engine.load(counted, tx.table("movies_with_ratings").replace());
            RunReport report = engine.load(scores, tx.table("ratings").replace());
            System.out.println("Ratings: " + report.rowsRead() + " read, " + report.rowsWritten() + " written");
        });
    }
}
