package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Job.Ratio;
import dev.millrace.benchmarks.data.Inputs;
import dev.millrace.benchmarks.data.OrderFormat;
import dev.millrace.benchmarks.programs.DuckDbScript;
import dev.millrace.benchmarks.programs.JacksonLoop;
import dev.millrace.benchmarks.programs.WoodstoxLoop;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;

/** Jobs that read files, and write a CSV file or print totals. */
final class FileJobs {
    private final Workspace workspace;
    private final Inputs inputs;
    private final Path output;
    private final long ratings;

    FileJobs(Workspace workspace) {
        this.workspace = workspace;
        this.inputs = workspace.inputs();
        this.output = workspace.scratch().resolve("output.csv");
        this.ratings = workspace.scaled(Inputs.ALL_RATINGS);
    }

    /** DuckDB's PIVOT would read the file twice, so it is given the counts. */
    Job pivot() throws IOException {
        Path file = inputs.ratings(ratings);
        Result result = new CsvResult(output, false, null);
        Contender duckDb = duckDb(
                "DuckDB",
                result,
                "create table counts as select movieId, rating, count(*) as n from '" + file + "' group by all",
                copy("pivot counts on rating using coalesce(sum(n), 0) group by movieId"));
        return Job.of(
                Inputs.count(ratings) + " ratings pivoted",
                new Ratio(millrace("Millrace", result, "pivot", file, output), duckDb, 1.5));
    }

    Job sort() throws IOException {
        Path file = inputs.ratings(ratings);
        Result result = new CsvResult(output, true, null);
        return Job.of(
                Inputs.count(ratings) + " ratings sorted",
                new Ratio(
                        millrace("Millrace", result, "sort", file, output),
                        smallDuckDb(result, "from '" + file + "' order by timestamp"),
                        3.0));
    }

    Job join() throws IOException {
        long movies = workspace.scaled(5_000_000);
        Path left = inputs.ratings(ratings);
        Path right = inputs.movies(movies);
        Result result = new CsvResult(output, false, null);
        return Job.of(
                Inputs.count(ratings) + " ratings joined to " + Inputs.count(movies) + " movies",
                new Ratio(
                        millrace("Millrace", result, "join", left, output, right),
                        smallDuckDb(result, "from '" + left + "' join '" + right + "' using (movieId)"),
                        3.0));
    }

    Job json() throws IOException {
        return read(OrderFormat.JSON_LINES, "JSON Lines", "Jackson", JacksonLoop.class);
    }

    Job xml() throws IOException {
        return read(OrderFormat.XML, "XML", "Woodstox", WoodstoxLoop.class);
    }

    Job scaling() throws IOException {
        return Job.of(
                "ten times the rows",
                new Ratio(copied(ratings, inputs), copied(ratings / 10, inputs), 11.0),
                new Ratio(sorted(ratings), sorted(ratings / 10), 13.0));
    }

    /** The input is too large to keep. */
    Job huge() throws IOException {
        Inputs passing = new Inputs(workspace.scratch());
        return Job.of(
                "ten times as many again", new Ratio(copied(ratings * 10, passing), copied(ratings, inputs), null));
    }

    private Contender copied(long rows, Inputs from) throws IOException {
        Path file = from.ratings(rows);
        return millrace(Inputs.count(rows) + " to a file", new CopyResult(output, file), "copy", file, output);
    }

    private Contender sorted(long rows) throws IOException {
        Path file = inputs.ratings(rows);
        return millrace(Inputs.count(rows) + " sorted", new CsvResult(output, true, file), "sort", file, output);
    }

    private Job read(OrderFormat format, String formatName, String peer, Class<?> loop) throws IOException {
        long rows = workspace.scaled(Inputs.ORDERS);
        Path file = inputs.orders(format, rows);
        return Job.of(
                Inputs.count(rows) + " orders read from " + formatName,
                new Ratio(
                        millrace("Millrace", Result.PRINTED, "read", file),
                        new Contender(peer + " tokens", Program.peer(Set.of(), loop, file), Result.PRINTED),
                        2.5));
    }

    private Contender smallDuckDb(Result result, String query) {
        return duckDb(
                "DuckDB in 256 MB",
                result,
                "set memory_limit = '256MiB'; set temp_directory = '"
                        + workspace.scratch().resolve("spill") + "'",
                copy(query));
    }

    private String copy(String query) {
        return "copy (" + query + ") to '" + output + "'";
    }

    private static Contender duckDb(String name, Result result, Object... statements) {
        return new Contender(name, Program.peer(Set.of("duckdb"), DuckDbScript.class, statements), result);
    }

    private static Contender millrace(String name, Result result, Object... arguments) {
        return new Contender(name, Program.millrace(Set.of(), arguments), result);
    }
}
