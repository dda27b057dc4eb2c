package dev.millrace.internal.run;

import dev.millrace.Column;
import dev.millrace.RunReport;
import dev.millrace.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The text of {@code explain()}. */
final class Explanation {
    private static final int MOST_FILES_SHOWN = 50;

    private Explanation() {}

    static String of(List<Binder.Bound> steps, RunReport report) {
        StringBuilder text = new StringBuilder();
        for (Binder.Bound step : steps) {
            String indent = "    ".repeat(step.depth());
            text.append(indent)
                    .append(step.input() == null ? "read " : "")
                    .append(step.name())
                    .append('\n');
            changes(step.input() == null ? Schema.of() : step.input(), step.output())
                    .forEach(change ->
                            text.append(indent).append("  ").append(change).append('\n'));
        }
        if (!report.files().isEmpty()) {
            text.append("\nFiles\n");
        }
        report.files().stream().limit(MOST_FILES_SHOWN).forEach(file -> {
            text.append("  ").append(file.name()).append('\n');
            file.reading()
                    .forEach((what, how) -> text.append("    ")
                            .append(what)
                            .append(": ")
                            .append(how)
                            .append('\n'));
        });
        if (report.files().size() > MOST_FILES_SHOWN) {
            text.append("  and ")
                    .append(report.files().size() - MOST_FILES_SHOWN)
                    .append(" more\n");
        }
        report.notes().forEach(note -> text.append("Note: ").append(note).append('\n'));
        return text.toString();
    }

    private static List<String> changes(Schema before, Schema after) {
        Map<String, Column> gone = new LinkedHashMap<>();
        before.columns().forEach(column -> gone.put(column.name(), column));
        Set<@Nullable String> told = new HashSet<>();
        before.columns().forEach(column -> told.add(column.inference().whyText()));
        List<String> changes = new ArrayList<>();
        for (Column column : after.columns()) {
            Column was = gone.remove(column.name());
            String reason = column.inference().whyText();
            String why = reason == null || (was == null && told.contains(reason)) ? "" : ", because of " + reason;
            if (was == null) {
                changes.add("+ " + column + why);
            } else if (!was.equals(column)) {
                changes.add("~ " + was + " -> " + column.typeName() + why);
            }
        }
        gone.keySet().forEach(name -> changes.add("- " + name));
        return changes;
    }
}
