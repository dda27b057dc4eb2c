package dev.millrace.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and runs every code sample of the README and the manual, and follows their links. */
class ManualTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:|#)([^)#]+)");

    static Stream<ManualPage> pages() {
        return Stream.concat(
                        Stream.of(Project.ROOT.resolve("README.md")),
                        Project.filesIn(Project.ROOT.resolve("docs"), ".md").stream())
                .map(ManualPage::read);
    }

    static Stream<ManualPage> pagesWithSamples() {
        return pages().filter(page -> page.blocks().stream().anyMatch(ManualPage.Block::runs));
    }

    @ParameterizedTest
    @MethodSource("pagesWithSamples")
    void samplesRunAndPrintWhatThePageShows(ManualPage page, @TempDir Path folder) throws Exception {
        Path usedCars = Files.createDirectory(folder.resolve("used-cars"));
        for (Path sample : Project.filesIn(Project.ROOT.resolve("etl-examples/samples/used-cars"), "")) {
            Files.copy(sample, usedCars.resolve(sample.getFileName()));
        }
        String classPath = System.getProperty("java.class.path");
        Path source = Files.writeString(folder.resolve("Samples.java"), page.program());
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int compiled = javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(null, errors, errors, "-proc:none", "-encoding", "UTF-8", "-cp", classPath, source.toString());
        assertThat(compiled).as(errors.toString(UTF_8)).isZero();

        // A JVM of its own, since the samples use paths in the working directory.
        Process samples = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Dfile.encoding=UTF-8",
                        "-Dstdout.encoding=UTF-8",
                        "-cp",
                        folder + File.pathSeparator + classPath,
                        "Samples")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String printed = new String(samples.getInputStream().readAllBytes(), UTF_8).replace("\r\n", "\n");
        assertThat(samples.waitFor()).as(printed).isZero();
        page.blocks().stream()
                .filter(block -> block.role().equals("output"))
                .forEach(block -> assertThat(printed).contains(block.text()));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void quotationsAndLinksAreTrue(ManualPage page) throws IOException {
        for (ManualPage.Block block : page.blocks()) {
            if (block.language().equals("java") && !block.runs()) {
                assertThat(Files.readString(
                                Project.ROOT.resolve(block.argument("from").orElseThrow())))
                        .containsIgnoringWhitespaces(block.text());
            }
        }
        LINK.matcher(Files.readString(page.file()))
                .results()
                .forEach(link ->
                        assertThat(page.file().resolveSibling(link.group(1))).exists());
    }
}
