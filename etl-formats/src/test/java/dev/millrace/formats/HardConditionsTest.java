package dev.millrace.formats;

import static dev.millrace.formats.Reads.gzip;
import static dev.millrace.formats.Reads.write;
import static dev.millrace.formats.Reads.zip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.Record;
import dev.millrace.RecordIterator;
import dev.millrace.RunReport;
import dev.millrace.Source;
import dev.millrace.Transforms;
import dev.millrace.Type;
import dev.millrace.formats.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A full disk, a huge value, an odd locale, a reader that walks away, and a file that is rewritten under it. */
class HardConditionsTest {
    private static final String MANY_ROWS = IntStream.range(0, 300_000)
            .mapToObj(row -> row + ",name " + row)
            .collect(Collectors.joining("\n", "id,name\n", "\n"));

    @TempDir
    Path folder;

    @Test
    void aFullDiskLeavesTheOldFileAndNothingElse() throws IOException, InterruptedException {
        assumeTrue(Files.isExecutable(Path.of("/bin/sh")), "The size of files cannot be limited here");
        write(folder, "in.csv", MANY_ROWS);
        Path output = write(folder, "out/out.csv", "old\n");
        Path temporary = Files.createDirectory(folder.resolve("temporary"));
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", "ulimit -f 200 && exec \"$@\"", "sh"));
        command.addAll(ChildJvm.command(Copier.class, "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1"));
        command.add(folder.toString());

        List<String> messages = ChildJvm.output(command);

        assertThat(messages).hasSize(2).allMatch(message -> message.endsWith("Nothing was loaded."));
        assertThat(messages.get(0)).contains("cannot be written", output.toString());
        assertThat(messages.get(1)).contains(temporary.toString(), "temporaryFolder");
        assertThat(output).hasContent("old");
        assertThat(folder.resolve("out").toFile().list()).containsExactly("out.csv");
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aFieldOf50MegabytesIsWrittenOrRejectedInASmallHeap() throws IOException, InterruptedException {
        Path input = write(folder, "in.csv", "a,b\n1,\"" + "line, é€\n".repeat(4_200_000) + "\"\n2,y\n");
        List<String> command = ChildJvm.command(Converter.class);
        command.add(input.toString());

        assertThat(ChildJvm.output(command)).containsExactly("csv 2", "jsonl 2", "xml 2", "rejected 1");
        assertThat(Files.mismatch(input, folder.resolve("out.csv"))).isEqualTo(-1);
    }

    @Test
    void shortRowsMayBecomeLongInASmallHeap() throws IOException, InterruptedException {
        List<String> command = ChildJvm.command(Lengthener.class, "-Xmx64m", "-XX:TieredStopAtLevel=1");
        command.add(write(folder, "narrow.csv", "a,b\n" + "1,\n".repeat(8_000)).toString());
        String names =
                IntStream.range(0, 2_000).mapToObj(column -> ",c" + column).collect(Collectors.joining());
        command.add(write(folder, "wide.csv", "a,b" + names + "\n1,x" + ",1".repeat(2_000) + "\n")
                .toString());

        assertThat(ChildJvm.output(command)).containsExactly("8000", "8000", "8000", "8001");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "xml"})
    void longValuesAndWideRowsAreWrittenWhole(String extension) {
        Map<String, Object> row = new LinkedHashMap<>(Map.of("text", " é\"🙂<\n".repeat(30_000)));
        LongStream.range(1, 5_000).forEach(column -> row.put("a column with the number " + column, column));
        Path file = folder.resolve("out." + extension);

        Pipeline.from(Source.of(List.of(row, row))).load(Sinks.path(file));

        assertThat(Pipeline.from(Sources.path(file)).toList())
                .map(Record::toMap)
                .containsExactly(row, row);
    }

    @Test
    void aFormulaCannotHideInALongValue() throws IOException {
        Path file = folder.resolve("out.csv");
        for (String start : List.of(" ", "\u2003", "-1")) {
            Pipeline.from(Source.of(List.of(Map.of("a", start.repeat(70_000) + "+A1"))))
                    .load(Sinks.path(file));

            assertThat(Files.readString(file).replace("\"", "")).isEqualTo("a\n'" + start.repeat(70_000) + "+A1\n");
        }
    }

    @Test
    void theTurkishDotlessIChangesNothing() throws IOException, InterruptedException {
        write(folder, "IN/A.ZIP", zip("LIST.CSV", "ID,DAY,PRICE\n1,3 APRIL 2024,1234.5\n2,4 april 2024,n/a\n"));
        write(folder, "IN/DESKTOP.INI", "x");
        List<String> command =
                ChildJvm.command(Turkish.class, "-Duser.language=tr", "-Duser.country=TR", "-XX:TieredStopAtLevel=1");
        command.add(folder.toString());

        assertThat(ChildJvm.output(command)).containsExactly("notes: []");
        assertThat(folder.resolve("OUT.CSV")).hasContent("ID,DAY,PRICE\n1,2024-04-03,1234.5\n2,2024-04-04,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv", "a.csv.gz", "a.zip", "nested.zip"})
    void anIteratorClosedEarlyLeavesNothingBehind(String name) throws IOException {
        assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")), "Open files cannot be listed here");
        byte[] text = MANY_ROWS.getBytes(UTF_8);
        Path file = write(
                folder,
                name,
                switch (name) {
                    case "a.csv" -> text;
                    case "a.csv.gz" -> gzip(text);
                    case "a.zip" -> zip("a.csv", text);
                    default -> zip("inner.zip", zip("a.csv", text));
                });
        Path temporary = Files.createDirectory(folder.resolve("temporary"));
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        try (RecordIterator records = Pipeline.from(Sources.path(file))
                .threads(4)
                .temporaryFolder(temporary)
                .records()) {
            assertThat(records.next().getString("name")).isEqualTo("name 0");
            assertThat(openFiles()).isNotEmpty();
        }

        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().startsWith("millrace-"))
                .isSubsetOf(before);
        assertThat(openFiles()).isEmpty();
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aFileRewrittenInMidReadIsAnError() throws IOException {
        Path file = write(folder, "a.csv", MANY_ROWS);
        try (RecordIterator records = Pipeline.from(Sources.path(file)).records()) {
            assertThat(records.next().getLong("id")).isZero();
            Files.writeString(file, MANY_ROWS.replace("0,", "xx,"));

            assertThatThrownBy(() -> records.forEachRemaining(record -> {}))
                    .isInstanceOf(EtlException.class)
                    .hasMessageContainingAll("a.csv", "changed while");
        }
    }

    private List<Path> openFiles() throws IOException {
        List<Path> open = new ArrayList<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    open.add(Files.readSymbolicLink(descriptor));
                } catch (NoSuchFileException closedMeanwhile) {
                    // The JVM's own threads open and close files at any time.
                }
            }
        }
        Path own = folder.toRealPath();
        return open.stream().filter(path -> path.startsWith(own)).toList();
    }

    /** Copies a file, plainly and then through a sort that must spill, and prints why each failed. */
    static final class Copier {
        private Copier() {}

        public static void main(String[] arguments) {
            Path folder = Path.of(arguments[0]);
            Pipeline rows =
                    Pipeline.from(Sources.path(folder.resolve("in.csv"))).temporaryFolder(folder.resolve("temporary"));
            for (Pipeline pipeline : List.of(rows, rows.memoryBudget(1 << 20).transform(Transforms.sortBy("name")))) {
                try {
                    pipeline.load(Sinks.path(folder.resolve("out/out.csv")));
                } catch (EtlException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }

    /** Writes a file in each text format, and prints the counts of rows. */
    static final class Converter {
        private Converter() {}

        public static void main(String[] arguments) {
            Path input = Path.of(arguments[0]);
            for (String extension : List.of("csv", "jsonl", "xml")) {
                RunReport report =
                        Pipeline.from(Sources.path(input)).load(Sinks.path(input.resolveSibling("out." + extension)));
                System.out.println(extension + " " + report.rowsWritten());
            }
            RunReport report = Pipeline.from(Sources.path(input))
                    .transform(Transforms.check("second", row -> row.getLong("a") == 2))
                    .rejects(Sinks.path(input.resolveSibling("rejects.csv")), 1)
                    .load(schema -> row -> {});
            System.out.println("rejected " + report.rowsRejected());
        }
    }

    /** Prints the rows that each way of lengthening them gives. */
    static final class Lengthener {
        private Lengthener() {}

        public static void main(String[] files) {
            Pipeline narrow = Pipeline.from(Sources.path(Path.of(files[0])));
            String text = "y".repeat(10_000);
            for (Pipeline rows : List.of(
                    narrow.transform(Transforms.fillNull(text, "b")),
                    narrow.transform(Transforms.derive("b", Type.TEXT, row -> text)),
                    narrow.transform(Transforms.replaceAll("a", "1", text)),
                    Pipeline.from(narrow, Sources.path(Path.of(files[1]))))) {
                System.out.println(rows.stream().count());
            }
        }
    }

    /** Copies a folder whose names and values are full of the letter I. */
    static final class Turkish {
        private Turkish() {}

        public static void main(String[] arguments) {
            Path folder = Path.of(arguments[0]);
            RunReport report = Pipeline.from(Sources.path(folder.resolve("IN")).type("price", Type.DECIMAL))
                    .transform(Transforms.distinct("id"))
                    .load(Sinks.path(folder.resolve("OUT.CSV")));
            System.out.println("notes: " + report.notes());
        }
    }
}
