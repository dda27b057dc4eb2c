package dev.millrace.examples.movies;

import static dev.millrace.Aggregates.count;
import static dev.millrace.Transforms.*;

import dev.millrace.Column;
import dev.millrace.Pipeline;
import dev.millrace.Schema;
import dev.millrace.Source;
import dev.millrace.Transform;
import dev.millrace.Type;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.stream.IntStream;

/** The pipelines of the movies job. */
public final class Movies {
    /** MovieLens's ratings. Declared, so that a bad value is an error and the file is read only once. */
    public static final Schema RATINGS = Schema.of(
            Column.of("userId", Type.INTEGER),
            Column.of("movieId", Type.INTEGER),
            Column.decimal("rating", 2, 1),
            Column.of("timestamp", Type.INTEGER));

    private static final Object[] SCORES = IntStream.rangeClosed(1, 10)
            .mapToObj(halves -> BigDecimal.valueOf(5L * halves, 1))
            .toArray();

    private static final String[] COLUMNS = """
            imdb_id kaggle_id title original_title tagline belongs_to_collection wikipedia_url imdb_link
            runtime budget revenue release_date popularity vote_average vote_count genres original_language
            overview spoken_languages country production_companies production_countries distributor
            producers director starring cinematography editors writers composers based_on
            """.split("\\s+");

    private Movies() {}

    /** Returns the films that both sources know. Kaggle's figures win; Wikipedia's fill their gaps. */
    public static Pipeline films(Source wikipedia, Source kaggle) {
        Pipeline kaggleFilms = Pipeline.from(kaggle)
                .transform(
                        filter(film -> Objects.equals(film.getBoolean("adult"), false) && !film.isNull("imdb_id")),
                        distinct("imdb_id"),
                        rename("id", "kaggle_id"));
        return Wikipedia.films(wikipedia)
                .transform(
                        join(kaggleFilms, "imdb_id").suffixes("_wiki", "_kaggle"),
                        fillGaps("runtime", Type.INTEGER, "running_time"),
                        fillGaps("budget_kaggle", Type.DECIMAL, "budget_wiki"),
                        fillGaps("revenue", Type.DECIMAL, "box_office"),
                        rename("title_kaggle", "title"),
                        rename("budget_kaggle", "budget"),
                        select(COLUMNS));
    }

    /** Adds to each film how often it got each score. MovieLens has ids of its own, which {@code links} translates. */
    public static Pipeline withRatingCounts(Source films, Source ratings, Source links) {
        Pipeline counts = Pipeline.from(ratings)
                .transform(
                        join(links, "movieId"),
                        pivot("rating", count()).by("tmdbId").prefix("rating_").values(SCORES));
        return Pipeline.from(films)
                .transform(
                        leftJoin(counts, "kaggle_id").rightKeys("tmdbId"),
                        fillNull(0, name -> name.startsWith("rating_")));
    }

    /** Kaggle writes 0 for a figure that it does not know. */
    private static Transform fillGaps(String column, Type type, String fallback) {
        return derive(column, type, film -> {
            BigDecimal figure = film.getDecimal(column);
            return figure == null || figure.signum() == 0 ? film.get(fallback) : figure;
        });
    }
}
