package dev.millrace.benchmarks;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The measurements, as two Markdown tables. */
final class Report {
    private final StringBuilder ratios = new StringBuilder("""

            | job | measured | against | ratio | target | |
            |---|---|---|--:|--:|---|
            """);
    private final StringBuilder programs = new StringBuilder("""

            | job | program | median | range | runs | peak memory |
            |---|---|--:|--:|--:|--:|
            """);

    void add(Job job, Map<Contender, List<Measurement>> measurements) {
        Map<Contender, Double> medians = new HashMap<>();
        measurements.forEach((contender, runs) -> {
            double[] seconds =
                    runs.stream().mapToDouble(Measurement::seconds).sorted().toArray();
            double median = (seconds[(seconds.length - 1) / 2] + seconds[seconds.length / 2]) / 2;
            long peak =
                    runs.stream().mapToLong(Measurement::peakKilobytes).max().orElseThrow();
            medians.put(contender, median);
            programs.append(String.format(
                    Locale.ROOT,
                    "| %s | %s | %.2f s | %.2f to %.2f s | %d | %d MB |%n",
                    job.title(),
                    contender.name(),
                    median,
                    seconds[0],
                    seconds[seconds.length - 1],
                    seconds.length,
                    peak / 1024));
        });
        for (Job.Ratio ratio : job.ratios()) {
            double ours = Objects.requireNonNull(medians.get(ratio.ours()));
            double theirs = Objects.requireNonNull(medians.get(ratio.theirs()));
            ratios.append(String.format(
                    Locale.ROOT,
                    "| %s | %s, %.2f s | %s, %.2f s | %.3f | %s |%n",
                    job.title(),
                    ratio.ours().name(),
                    ours,
                    ratio.theirs().name(),
                    theirs,
                    ours / theirs,
                    verdict(ours / theirs, ratio.target())));
        }
    }

    private static String verdict(double ratio, @Nullable Double target) {
        return target == null
                ? "|"
                : String.format(Locale.ROOT, "%.3f | %s", target, ratio <= target ? "met" : "MISSED");
    }

    @Override
    public String toString() {
        return programs.toString() + ratios;
    }
}
