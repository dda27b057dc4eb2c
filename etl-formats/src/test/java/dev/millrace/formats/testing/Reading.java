package dev.millrace.formats.testing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Column;
import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.Record;
import dev.millrace.RunReport;
import dev.millrace.Source;
import dev.millrace.internal.value.JsonWriter;
import java.util.ArrayList;
import java.util.List;

/** What a source gives, in forms that are short to write in a test. */
public final class Reading {
    private Reading() {}

    /** Returns each row as a compact JSON object, with {@code '} for each quote. */
    public static List<String> rows(Source source) {
        return Pipeline.from(source).toList().stream()
                .map(row -> JsonWriter.write(row.toMap()).replace('"', '\''))
                .toList();
    }

    public static List<String> types(Source source) {
        return Pipeline.from(source).schema().columns().stream()
                .map(Column::toString)
                .toList();
    }

    public static List<Long> lines(Source source) {
        return Pipeline.from(source).toList().stream()
                .map(row -> row.origin().line())
                .toList();
    }

    public static RunReport report(Source source) {
        return Pipeline.from(source).load(schema -> row -> {});
    }

    /** Returns the rejects of a run that allows any number of them. */
    public static List<Record> rejects(Source source) {
        List<Record> rejects = new ArrayList<>();
        Pipeline.from(source).rejects(schema -> rejects::add, Long.MAX_VALUE).load(schema -> row -> {});
        return rejects;
    }

    public static Source withoutBadRows(Source source) {
        return Source.of(Pipeline.from(source)
                .rejects(schema -> row -> {}, Long.MAX_VALUE)
                .toList());
    }

    public static void assertRefused(Source source, String... words) {
        assertThatThrownBy(() -> report(source))
                .isInstanceOf(EtlException.class)
                .hasMessageContainingAll(words)
                .hasMessageNotContaining("The run failed with");
    }
}
