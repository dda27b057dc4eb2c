package dev.millrace.examples.movies;

import static dev.millrace.Transforms.*;

import dev.millrace.Pipeline;
import dev.millrace.Record;
import dev.millrace.Source;
import dev.millrace.Transform;
import dev.millrace.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Cleans the infoboxes of Wikipedia's film articles. */
public final class Wikipedia {
    private Wikipedia() {}

    /** Returns one row for each film with an IMDb id. */
    public static Pipeline films(Source infoboxes) {
        return Pipeline.from(infoboxes)
                .transform(
                        filter(Wikipedia::isFilm),
                        coalesce("Directed by", "Director").as("director"),
                        coalesce("Country of origin", "Country").as("country"),
                        coalesce("Distributed by", "Distributor").as("distributor"),
                        coalesce("Edited by", "Editor(s)").as("editors"),
                        coalesce("Length", "Running time").as("running_time"),
                        coalesce("Released", "Original release", "Release date").as("Release date"),
                        coalesce("Theme music composer", "Music by", "Composer(s)")
                                .as("composers"),
                        coalesce("Producer", "Produced by", "Producer(s)").as("producers"),
                        coalesce("Productioncompany ", "Productioncompanies ", "Production company(s)")
                                .as("Production company(s)"),
                        coalesce(
                                        "Written by",
                                        "Story by",
                                        "Screenplay by",
                                        "Screen story by",
                                        "Adaptation by",
                                        "Writer(s)")
                                .as("writers"),
                        extract("imdb_link", "tt0*(\\d+)").as("imdb_id"),
                        derive("imdb_id", Type.TEXT, film -> imdbId(film.getString("imdb_id"))),
                        distinct("imdb_id"),
                        dropSparseColumns(0.9),
                        rename("url", "wikipedia_url"),
                        rename("Box office", "box_office"),
                        rename("Budget", "budget"),
                        rename("Starring", "starring"),
                        rename("Cinematography", "cinematography"),
                        rename("Based on", "based_on"),
                        derive("box_office", Type.DECIMAL, film -> Dollars.parse(film.getList("box_office"))),
                        derive("budget", Type.DECIMAL, film -> Dollars.parse(film.getList("budget"))),
                        derive("running_time", Type.INTEGER, film -> RunningTime.minutes(film.getList("running_time"))))
                .transform(asArrays(
                        "country",
                        "distributor",
                        "producers",
                        "director",
                        "starring",
                        "cinematography",
                        "editors",
                        "writers",
                        "composers",
                        "based_on"));
    }

    private static boolean isFilm(Record infobox) {
        return has(infobox, "imdb_link")
                && (has(infobox, "Director") || has(infobox, "Directed by"))
                && !has(infobox, "No. of episodes");
    }

    /** A key that no infobox of this file uses is not a column at all. */
    private static boolean has(Record infobox, String key) {
        return infobox.schema().find(key).isPresent() && !infobox.isNull(key);
    }

    /** Links pad the number with any number of zeros; Kaggle pads it to seven digits. */
    private static @Nullable String imdbId(@Nullable String number) {
        return number == null ? null : "tt" + "0".repeat(Math.max(0, 7 - number.length())) + number;
    }

    private static Transform[] asArrays(String... columns) {
        return Arrays.stream(columns)
                .map(column -> derive(column, Type.JSON, film -> film.isNull(column) ? null : film.getList(column)))
                .toArray(Transform[]::new);
    }

    static String text(List<Object> pieces) {
        return pieces.stream().map(String::valueOf).collect(Collectors.joining(" "));
    }
}
