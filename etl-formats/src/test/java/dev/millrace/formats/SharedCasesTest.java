package dev.millrace.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.Record;
import dev.millrace.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the cases that may lie beside the checkout: each a folder with an input and its {@code expected.json}. */
class SharedCasesTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @TestFactory
    List<DynamicTest> everyCaseGivesItsExpectedResult() throws IOException {
        Path cases = Path.of(System.getProperty("millrace.shared", "shared"), "cases");
        assumeTrue(Files.isDirectory(cases), "There are no cases at " + cases);
        try (Stream<Path> files = Files.walk(cases, 3)) {
            List<DynamicTest> tests = files.filter(
                            file -> file.getFileName().toString().startsWith("input."))
                    .sorted()
                    .map(input ->
                            DynamicTest.dynamicTest(cases.relativize(input).toString(), () -> check(input)))
                    .toList();
            assertThat(tests).isNotEmpty();
            return tests;
        }
    }

    private static void check(Path input) throws IOException {
        JsonNode expected = JSON.readTree(input.resolveSibling("expected.json").toFile());
        Pipeline pipeline = Pipeline.from(Sources.path(input));
        if (expected.has("error")) {
            expected.get("error")
                    .forEach(word -> assertThatThrownBy(pipeline::toList)
                            .isInstanceOf(EtlException.class)
                            .message()
                            .containsIgnoringCase(word.asText()));
            return;
        }
        List<Record> records = pipeline.toList();
        assertThat(records).as("%s", input).hasSize(expected.get("rows").size());
        expected.path("text")
                .forEach(name -> assertThat(
                                records.get(0).schema().column(name.asText()).type())
                        .as("%s", input)
                        .isEqualTo(Type.TEXT));
        for (int index = 0; index < records.size(); index++) {
            JsonNode row = expected.get("rows").get(index);
            Record record = records.get(index);
            assertThat(record.schema().names())
                    .as("%s", input)
                    .containsAll(
                            row.properties().stream().map(Map.Entry::getKey).toList());
            for (String name : record.schema().names()) {
                checkValue(record, name, row.path(name).textValue());
            }
        }
    }

    private static void checkValue(Record record, String name, String expected) {
        String place = record.origin() + ", " + name;
        if (expected != null && record.get(name) instanceof Number) {
            assertThat(record.getDecimal(name)).as(place).isEqualByComparingTo(expected);
        } else if (record.schema().column(name).type() == Type.INTEGER && expected != null && expected.isEmpty()) {
            // A quoted empty cell is null among numbers.
            assertThat(record.get(name)).as(place).isNull();
        } else {
            assertThat(record.getString(name)).as(place).isEqualTo(expected);
        }
    }
}
