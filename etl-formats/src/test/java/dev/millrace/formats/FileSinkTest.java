package dev.millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.Source;
import dev.millrace.Transforms;
import dev.millrace.formats.testing.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What all file sinks share: the target changes whole or not at all. */
class FileSinkTest {
    @TempDir
    Path folder;

    private final Pipeline names = Pipeline.from(Source.of(List.of(Map.of("name", "Ada"), Map.of("name", "Bo"))));
    private final Pipeline nothing = names.transform(Transforms.filter(row -> false));

    @Test
    void compressesByExtensionInAnyCase() throws IOException {
        Path file = folder.resolve("names.JSONL.GZ");
        names.load(Sinks.path(file));
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            assertThat(in).hasContent("{\"name\":\"Ada\"}\n{\"name\":\"Bo\"}\n");
        }
    }

    @Test
    void aFailureInTheLastRowLeavesTheOldFileAndNothingElse() throws IOException {
        Path file = Files.writeString(folder.resolve("numbers.csv"), "old");
        Pipeline failing = Pipeline.from(Source.of(LongStream.range(0, 20_000)
                        .mapToObj(n -> Map.of("n", n))
                        .toList()))
                .transform(Transforms.check("small", row -> row.getLong("n") < 19_999));
        assertThatThrownBy(() -> failing.load(Sinks.path(file)))
                .isInstanceOf(EtlException.class)
                .hasMessageContaining("small");
        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("numbers.csv");
    }

    @Test
    void aDryRunTouchesNothing() {
        names.dryRun(Sinks.path(folder.resolve("names.csv")));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void keepsPermissionsAndLinks() throws IOException {
        assumeTrue(folder.getFileSystem().supportedFileAttributeViews().contains("posix"));
        Path file = Files.writeString(folder.resolve("names.csv"), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw----"));
        Path link = Files.createSymbolicLink(folder.resolve("latest.csv"), Path.of("names.csv"));
        names.load(Sinks.path(link));
        assertThat(link).isSymbolicLink();
        assertThat(file).hasContent("name\nAda\nBo\n");
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-rw----"));
    }

    @Test
    void keepsAnAccessControlList() throws Exception {
        Path file = Files.writeString(folder.resolve("names.csv"), "old rows, which are longer than the new");
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/setfacl")));
        // The permissions now show the list's mask as the group's, which itself may do nothing.
        run("setfacl", "--set", "u::rw,u:4242:rw,g::-,o::-", file.toString());
        names.load(Sinks.path(file));

        assertThat(file).hasContent("name\nAda\nBo\n");
        assertThat(run("getfacl", "-cnp", file.toString()).lines())
                .containsExactly("user::rw-", "user:4242:rw-", "group::---", "mask::rw-", "other::---", "");
        assertThat(folder).isDirectoryNotContaining("glob:**.tmp");
    }

    private static String run(String... command) throws Exception {
        Process process = new ProcessBuilder(command).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assumeTrue(process.waitFor() == 0, "The file system has no access control lists");
        return output;
    }

    @Test
    void noRowsReplaceAFileOnlyIfAllowed() {
        Path file = folder.resolve("names.csv");
        names.load(Sinks.path(file));
        assertThatThrownBy(() -> nothing.load(Sinks.path(file))).hasMessageContainingAll("names.csv", "allowEmpty()");
        assertThat(file).hasContent("name\nAda\nBo\n");
        nothing.load(Sinks.csv(file).allowEmpty());
        assertThat(file).hasContent("name\n");
    }

    @Test
    void noRowsMakeANewFileAndARerunIsSafe() {
        Path file = folder.resolve("names.json");
        nothing.load(Sinks.path(file));
        nothing.load(Sinks.path(file));
        assertThat(file).hasContent("[]");
    }

    @Test
    void yesterdaysRejectsAreReplacedEvenByNone() throws IOException {
        Path rejects = Files.writeString(folder.resolve("rejects.csv"), "old");
        names.rejects(Sinks.path(rejects), 5).load(Sinks.path(folder.resolve("names.csv")));
        assertThat(rejects).hasContent("file,line,step,column,reason,row\n");
    }

    @Test
    void refusesTargetsThatCannotBeWritten() {
        assertThatThrownBy(() -> names.load(Sinks.csv(folder))).hasMessageContaining("is a folder");
        assertThatThrownBy(() -> names.load(Sinks.csv(folder.resolve("absent/names.csv"))))
                .hasMessageContaining("there is no folder");
        assertThatThrownBy(() -> Sinks.path(folder.resolve("names.ods"))).hasMessageContaining("Sinks.csv");
    }

    @ParameterizedTest
    @CsvSource({"names.xlsx,dev.millrace:etl-excel", "names.parquet,dev.millrace:etl-parquet"})
    void namesTheMissingModule(String name, String dependency) {
        assertThatThrownBy(() -> Sinks.path(folder.resolve(name)))
                .isInstanceOf(EtlException.class)
                .hasMessageContaining(dependency);
    }

    @Test
    void twoSinksOfOneRunCannotShareAFile() {
        Path file = folder.resolve("out.csv");
        Pipeline rows = Pipeline.from(Reads.csv("a,b\n1,2\n"));

        assertThatThrownBy(() -> rows.rejects(Sinks.path(file), 1).load(Sinks.path(file)))
                .hasMessageContaining("two sinks in one run");
        assertThat(file).doesNotExist();
    }

    @Test
    @Tag("slow")
    void theHiddenFileOfAnotherProcessIsDeletedOnceThatIsDead() throws IOException, InterruptedException {
        List<String> command = ChildJvm.command(Stalled.class);
        command.add(folder.resolve("other.csv").toString());
        Process other = new ProcessBuilder(command).start();
        try {
            assertThat(other.inputReader().readLine()).isEqualTo("writing");
            Path hidden = folder.toFile().listFiles()[0].toPath();
            Path notOurs = Files.createFile(folder.resolve(".millrace-notes.tmp"));
            Files.setLastModifiedTime(hidden, FileTime.fromMillis(0));
            Files.setLastModifiedTime(notOurs, FileTime.fromMillis(0));

            names.load(Sinks.path(folder.resolve("names.csv")));
            assertThat(hidden).exists();

            other.destroyForcibly().waitFor();
            names.load(Sinks.path(folder.resolve("names.csv")));
            assertThat(folder.toFile().list()).containsExactlyInAnyOrder("names.csv", ".millrace-notes.tmp");
        } finally {
            other.destroyForcibly();
        }
    }

    @Test
    void aTargetThatALoadOnSparkSetAsideIsKept() throws IOException {
        Path aside = Files.writeString(folder.resolve(".millrace-" + UUID.randomUUID() + ".tmp"), "the only copy");
        Files.setLastModifiedTime(aside, FileTime.fromMillis(0));

        names.load(Sinks.path(folder.resolve("names.csv")));

        assertThat(aside).exists();
    }

    /** Stops in the middle of a load. */
    static final class Stalled {
        private Stalled() {}

        public static void main(String[] target) {
            Pipeline.from(Source.of(List.of(Map.of("n", 1))))
                    .transform(Transforms.filter(row -> {
                        System.out.println("writing");
                        return new Scanner(System.in, UTF_8).hasNext();
                    }))
                    .load(Sinks.path(Path.of(target[0])));
        }
    }
}
