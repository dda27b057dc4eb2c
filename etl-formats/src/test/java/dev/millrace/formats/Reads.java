package dev.millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Column;
import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.Record;
import dev.millrace.RecordIterator;
import dev.millrace.RunReport;
import dev.millrace.Sink;
import dev.millrace.Source;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** What the tests of reading share: inputs made from text, and results as text. */
final class Reads {
    private Reads() {}

    static CsvSource csv(String text) {
        return csv(text.getBytes(UTF_8));
    }

    /** A source that serves any number of runs. */
    static CsvSource csv(byte[] bytes) {
        return Sources.csv(
                () -> List.<InputStream>of(new ByteArrayInputStream(bytes)).iterator());
    }

    /** Returns the names and then each row, with values between bars and null as a middle dot. */
    static List<String> table(Source source) {
        List<String> lines = new ArrayList<>();
        try (RecordIterator records = Pipeline.from(source).records()) {
            lines.add(String.join("|", records.schema().names()));
            records.forEachRemaining(record ->
                    lines.add(record.toMap().values().stream().map(Reads::show).collect(Collectors.joining("|"))));
        }
        return lines;
    }

    static String types(Source source) {
        return Pipeline.from(source).schema().columns().stream()
                .map(Column::typeName)
                .collect(Collectors.joining("|"));
    }

    static RunReport report(Source source) {
        return Pipeline.from(source).load(into(new ArrayList<>()));
    }

    static void assertFails(Source source, String... words) {
        assertThatThrownBy(() -> table(source)).isInstanceOf(EtlException.class).hasMessageContainingAll(words);
    }

    static Sink into(List<Record> records) {
        return schema -> records::add;
    }

    static Path write(Path folder, String name, String text) throws IOException {
        return write(folder, name, text.getBytes(UTF_8));
    }

    static Path write(Path folder, String name, byte[] bytes) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.write(file, bytes);
    }

    static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    /** Takes names and contents in turn; a content is text or bytes. */
    static byte[] zip(Object... entries) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(packed)) {
            for (int index = 0; index < entries.length; index += 2) {
                out.putNextEntry(new ZipEntry((String) entries[index]));
                out.write(
                        entries[index + 1] instanceof String text ? text.getBytes(UTF_8) : (byte[]) entries[index + 1]);
            }
        }
        return packed.toByteArray();
    }

    private static String show(Object value) {
        return value == null ? "·" : value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }
}
