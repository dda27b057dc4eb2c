package dev.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineTest {
    @TempDir
    Path folder;

    @Test
    void previewShowsTypesAndTakesTheOptionsThatMessagesName() throws IOException {
        Path file = Files.writeString(
                folder.resolve("parts.csv"), "teil;tag\nGröße;02/06/2023\n", StandardCharsets.ISO_8859_1);

        Job.run(new Main(), "preview", file).failsWith("charset");
        assertThat(Job.run(new Main(), "preview", file, "--charset=windows-1252", "--date-format=dd/MM/yyyy")
                        .succeeds()
                        .out())
                .contains("DATE", "Größe", "2023-06-02");
    }

    @Test
    void loadTakesEachMode() throws IOException {
        String url = "jdbc:sqlite:" + folder.resolve("stock.db");
        Path file = Files.writeString(folder.resolve("stock.csv"), "id,n\n1,5\n");

        assertThat(Job.run(new Main(), "load", file, "--db", url, "--table=stock", "--mode=replace", "--dry-run")
                        .succeeds()
                        .out())
                .containsIgnoringCase("create table");
        Job.run(new Main(), "load", file, "--db", url, "--table=stock", "--mode=upsert", "--key=id")
                .succeeds();
        Job.run(new Main(), "load", file, "--db", url, "--table=stock", "--mode=replace")
                .succeeds();
        Files.writeString(file, "id,n\n2,6\n");
        Job.run(new Main(), "load", file, "--db", url, "--table=stock", "--mode=append")
                .succeeds();

        assertThat(Job.rows(url, "select * from stock")).containsExactly("1|5", "2|6");
    }

    @Test
    void aMisplacedUrlIsNotEchoed() {
        Job job = Job.run(new Main(), "preview", "a.csv", "jdbc:h2:x;PASSWORD=hunter2");
        assertThat(job.exitCode()).isEqualTo(2);
        assertThat(job.err()).contains("Unmatched").doesNotContain("hunter2");
    }
}
