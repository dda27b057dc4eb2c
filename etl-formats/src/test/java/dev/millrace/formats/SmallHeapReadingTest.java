package dev.millrace.formats;

import static dev.millrace.formats.Reads.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.RunReport;
import dev.millrace.Sink;
import dev.millrace.formats.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads awkward files under the default limits, in a JVM of its own with a small heap. */
class SmallHeapReadingTest {
    @TempDir
    Path folder;

    @Test
    void hugeFieldsWideRowsAndMassesOfBadRowsFit() throws IOException, InterruptedException {
        String wideHeader = IntStream.range(0, 5_000).mapToObj(n -> "c" + n).collect(Collectors.joining(",", "", "\n"));
        String wideRow = "12,ab,1.5,2024-01-02,,".repeat(999) + "1,b,2,,x\n";
        List<String> command = ChildJvm.command(Counter.class);
        command.add(write(
                        folder,
                        "field.csv",
                        "a,b\n1,\"" + "line, one\n".repeat(5_000_000) + "\"\n" + "2,y\n".repeat(500_000))
                .toString());
        command.add(write(folder, "wide.csv", wideHeader + wideRow.repeat(500)).toString());
        command.add(write(folder, "short.csv", wideHeader + wideRow.repeat(30) + "x\n".repeat(200_000))
                .toString());
        command.add(write(folder, "open.csv", "a,b\n1,\"" + "2,some text\n".repeat(6_000_000))
                .toString());

        List<String> output = ChildJvm.output(command);

        assertThat(output).hasSize(4).startsWith("500001 good, 0 bad", "500 good, 0 bad", "30 good, 200000 bad");
        assertThat(output.get(3)).contains("line 2", "withRowBytes");
    }

    @Test
    @Tag("slow")
    void manyFilesFitAndTooManyAreRefused() throws IOException, InterruptedException {
        String text = IntStream.range(0, 30).mapToObj(n -> "name " + n).collect(Collectors.joining(",", "", "\n"))
                + "text,1.5,7,".repeat(9) + "a,b,c\n";
        List<String> command =
                ChildJvm.command(Counter.class, "-Xmx16m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
        command.add(zipOf("alike.zip", 5_000, file -> text));
        command.add(zipOf("more.zip", 7_000, file -> text));
        command.add(zipOf("unlike.zip", 1_000, file -> text.replace("name", "name of " + file)));
        command.add(zipOf(
                "sizes.zip",
                800,
                file -> text.replaceFirst("1.5", "1".repeat(1 + file / 30) + "." + "5".repeat(4 + file % 30))));

        List<String> output = ChildJvm.output(command);

        assertThat(output).hasSize(4).startsWith("5000 good, 0 bad").endsWith("800 good, 0 bad");
        assertThat(output.get(1)).contains("more.zip", "files, which is the limit", "-Xmx");
        assertThat(output.get(2)).contains("unlike.zip", "whose columns differ", "-Xmx");
    }

    private String zipOf(String name, int files, IntFunction<String> text) throws IOException {
        Object[] entries = IntStream.range(0, files)
                .boxed()
                .flatMap(file -> Stream.of(file + ".csv", text.apply(file)))
                .toArray();
        return write(folder, name, Reads.zip(entries)).toString();
    }

    /** Prints the rows of each file, or why it was refused. */
    static final class Counter {
        private Counter() {}

        public static void main(String[] files) {
            Sink nowhere = schema -> row -> {};
            for (String file : files) {
                try {
                    // So many odd rows at the end of a table are refused as notes, unless they are said to be data.
                    PathSource source = Sources.path(Path.of(file));
                    RunReport report = Pipeline.from(file.endsWith("short.csv") ? source.skipFooter(0) : source)
                            .rejects(nowhere, Long.MAX_VALUE)
                            .load(nowhere);
                    System.out.println(report.rowsWritten() + " good, " + report.rowsRejected() + " bad");
                } catch (EtlException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }
}
