package dev.millrace.internal.run;

import dev.millrace.Progress;
import dev.millrace.RunReport;
import dev.millrace.internal.text.Messages;
import dev.millrace.spi.BadRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** All that a run counts, from which its report and its progress events are made. */
final class Accounts {
    private static final int MOST_NOTES = 1000;
    private static final int MOST_REASONS = 100;
    private static final Pattern PARTICULARS = Pattern.compile("\"[^\"]*+\"|\\d+");

    private final long startNanos = System.nanoTime();
    private final List<Tally> tallies = new ArrayList<>();
    private final Map<String, RunReport.FileFigures> files = new LinkedHashMap<>();
    private final Map<String, Long> reasons = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private long notesLeftOut;
    private long bytesRead;
    private long spilledElsewhere;

    Tally add(String name, Tally.Kind kind) {
        Tally tally = new Tally(name, kind);
        tallies.add(tally);
        return tally;
    }

    /** Steps are listed after their inputs, which they may bind themselves. */
    void moveToEnd(Tally tally) {
        tallies.remove(tally);
        tallies.add(tally);
    }

    void file(RunReport.FileFigures file) {
        files.put(file.name(), file);
    }

    void note(String sentence) {
        if (notes.size() < MOST_NOTES) {
            notes.add(sentence);
        } else {
            notesLeftOut++;
        }
    }

    void spilledElsewhere(long bytes) {
        spilledElsewhere += bytes;
    }

    void bytesRead(long bytes) {
        bytesRead += bytes;
    }

    /** Reasons are grouped by step, column and wording, without the values and figures of each row. */
    void rejected(Tally step, BadRow row) {
        step.rowsRejected++;
        String kind = PARTICULARS.matcher(row.reason()).replaceAll("_").split("\\. ", 2)[0];
        String reason =
                step.name + (row.column() == null ? "" : ", " + row.column()) + ": " + Messages.oneLine(kind, 120);
        reasons.merge(
                reasons.size() < MOST_REASONS || reasons.containsKey(reason) ? reason : "other reasons", 1L, Long::sum);
    }

    long rowsRead() {
        return sum(Tally.Kind.SOURCE, Tally::rowsIn);
    }

    Progress progress() {
        return new Progress(
                rowsRead(),
                sum(Tally.Kind.SINK, Tally::rowsOut),
                bytesRead,
                expected(tally -> tally.expectedRows),
                expected(tally -> tally.expectedBytes),
                elapsed());
    }

    RunReport report(long bytesSpilled) {
        List<String> allNotes = new ArrayList<>(notes);
        if (notesLeftOut > 0) {
            allNotes.add(notesLeftOut + " more notes are left out.");
        }
        return new RunReport(
                rowsRead(),
                sum(Tally.Kind.SINK, Tally::rowsOut),
                tallies.stream()
                        .filter(tally -> tally.kind != Tally.Kind.REJECTS)
                        .mapToLong(tally -> tally.rowsRejected)
                        .sum(),
                elapsed(),
                bytesSpilled + spilledElsewhere,
                List.copyOf(files.values()),
                tallies.stream().map(Tally::figures).toList(),
                reasons,
                allNotes);
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    private long sum(Tally.Kind kind, ToLongFunction<Tally> figure) {
        return tallies.stream()
                .filter(tally -> tally.kind == kind)
                .mapToLong(figure)
                .sum();
    }

    private OptionalLong expected(ToLongFunction<Tally> figure) {
        long total = tallies.stream()
                .filter(tally -> tally.kind == Tally.Kind.SOURCE)
                .mapToLong(figure)
                .reduce(0, Tally::sumIfKnown);
        return total < 0 ? OptionalLong.empty() : OptionalLong.of(total);
    }
}
