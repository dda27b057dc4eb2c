package dev.millrace.formats;

import static dev.millrace.formats.testing.Reading.rejects;
import static dev.millrace.formats.testing.Reading.withoutBadRows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Flat lines are read without Jackson. A tab after the brace sends the same line to Jackson, which must agree. */
class FlatJsonLinesTest {
    private static final List<String> VALUES = List.of(
            "0",
            "-0",
            "12",
            "-3.50",
            "1e3",
            "007",
            "1.",
            ".5",
            "-",
            "+1",
            "1.2.3",
            "NaN",
            "true",
            "false",
            "null",
            "nul",
            "truex",
            "",
            "'a'",
            "''",
            "' é😀 '",
            "'2024-01-31'",
            "'\\''",
            "'a\\\\'",
            "'\\/\\b\\f\\n\\r\\t!'",
            "'\\u00e9'",
            "'\\x'",
            "'a\tb'",
            "'open",
            "'open\\",
            "'a'b",
            "[1]",
            "{'n':1}",
            "'" + "long ".repeat(1000) + "'",
            "'\\n" + "long ".repeat(1000) + "'");
    private static final List<String> KEYS =
            List.of("'a'", "'ab'", "'b'", "'é'", "'c d'", "'e'", "'\\u0061'", "'a' ", "a");
    private static final List<String> ENDS = List.of("}", "}", "}", "}", "}", " } ", ",}", "", "} junk", "}}");

    @TempDir
    Path folder;

    @Test
    void flatLinesReadAsJacksonReadsThem() throws IOException {
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            String lines = Stream.generate(() -> line(random))
                    .limit(200)
                    .collect(Collectors.joining(seed % 2 == 0 ? "\n" : "\r\n", "{~'z':1}\n{~'z':2}\n", "\n{~'z':3}"))
                    .replace('\'', '"');
            List<String> quick = outcome(lines.replace('~', ' '));
            assertThat(quick).as("seed " + seed).hasSizeGreaterThan(150).isEqualTo(outcome(lines.replace('~', '\t')));
        }
    }

    private List<String> outcome(String text) throws IOException {
        JsonSource source = Sources.json(Files.writeString(folder.resolve("in.jsonl"), text));
        Pipeline good = Pipeline.from(withoutBadRows(source));
        List<String> outcome = new ArrayList<>(List.of(good.schema().toString()));
        good.toList().forEach(row -> outcome.add(row.origin() + " " + row.toMap()));
        rejects(source).forEach(row -> outcome.add(row.getLong("line") + " " + row.getString("reason")));
        return outcome;
    }

    private static String line(Random random) {
        return Stream.generate(() -> pick(KEYS, random) + (random.nextBoolean() ? ":" : ": ") + pick(VALUES, random))
                .limit(random.nextInt(4))
                .collect(Collectors.joining(random.nextBoolean() ? "," : " , ", "{~", pick(ENDS, random)));
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
