package dev.millrace.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import dev.millrace.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Numbers and dates are read and written by arithmetic of our own, which must agree with the JDK's. */
class NumbersAndDatesTest {
    @TempDir
    Path folder;

    @Test
    void datesOfAllCenturiesAreReadAndWritten() throws IOException {
        List<LocalDate> dates = Stream.concat(
                        LocalDate.of(1, 1, 1).datesUntil(LocalDate.of(9999, 12, 31), Period.ofDays(97)),
                        LocalDate.of(1999, 1, 1).datesUntil(LocalDate.of(2002, 1, 1)))
                .toList();
        assertReadAndWritten(dates, dates.stream().map(LocalDate::toString));
    }

    @Test
    void oneImpossibleDateAmongManyMakesTheColumnText() throws IOException {
        for (String odd : List.of(
                "1900-02-29", "2023-04-31", "2023-13-01", "2023-00-10", "0000-01-01", "2023-1/-01", "2023-01-0:")) {
            Pipeline rows = read(Stream.of("2023-01-01", "2023-01-02", odd, "2023-01-03"));
            assertThat(rows.schema().column("value").type()).as(odd).isEqualTo(Type.TEXT);
        }
    }

    @Test
    void aDateFormatOutranksTheIsoSpelling() throws IOException {
        Path file = Files.writeString(folder.resolve("swapped.csv"), "value\n2023-01-02\n2023-03-04\n");
        assertThat(Pipeline.from(Sources.csv(file).dateFormat("yyyy-dd-MM")).toList())
                .extracting(record -> record.getDate("value"))
                .containsExactly(LocalDate.of(2023, 2, 1), LocalDate.of(2023, 4, 3));
    }

    @Test
    void numbersOfEveryLengthAndScaleAreReadAndWritten() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        List<Long> wholes = new ArrayList<>(List.of(Long.MAX_VALUE, Long.MIN_VALUE));
        for (int digits = 0; digits <= 18; digits++) {
            long power = BigDecimal.TEN.pow(digits).longValueExact();
            wholes.addAll(List.of(power, power - 1, power + 1, -power));
            random.longs(50, -power, power).forEach(wholes::add);
        }
        assertReadAndWritten(wholes, wholes.stream().map(String::valueOf));
        for (int scale : List.of(1, 2, 7, 8, 9, 16, 17, 18, 19, 25)) {
            List<BigDecimal> decimals = wholes.stream()
                    .map(whole -> BigDecimal.valueOf(whole, scale))
                    .toList();
            assertReadAndWritten(decimals, decimals.stream().map(BigDecimal::toPlainString));
        }
    }

    private void assertReadAndWritten(List<?> values, Stream<String> texts) throws IOException {
        Pipeline rows = read(texts);
        assertThat(rows.toList().stream().map(record -> record.get("value")).toList())
                .isEqualTo(values);
        rows.load(Sinks.csv(folder.resolve("out.csv")));
        assertThat(folder.resolve("out.csv")).hasSameBinaryContentAs(folder.resolve("in.csv"));
    }

    private Pipeline read(Stream<String> texts) throws IOException {
        String content = texts.collect(Collectors.joining("\n", "value\n", "\n"));
        return Pipeline.from(Sources.csv(Files.writeString(folder.resolve("in.csv"), content)));
    }
}
