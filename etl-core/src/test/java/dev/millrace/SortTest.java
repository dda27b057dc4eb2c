package dev.millrace;

import static dev.millrace.Transforms.select;
import static dev.millrace.Transforms.sortBy;
import static dev.millrace.Transforms.sortByDescending;
import static dev.millrace.testing.Tables.assertThat;
import static dev.millrace.testing.Tables.row;
import static dev.millrace.testing.Tables.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.spi.Demand;
import dev.millrace.testing.BatchTable;
import dev.millrace.testing.DuckDb;
import dev.millrace.testing.Outcome;
import dev.millrace.testing.RandomTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortTest {
    private static final Schema NUMBERED = Schema.of(Column.of("key", Type.INTEGER), Column.of("id", Type.INTEGER));

    private final Pipeline cars =
            table("make,year", row("vw", 2015), row(null, 2011), row("bmw", 2012), row("vw", 2019), row("bmw", null));

    @Test
    void isStableAndPutsNullsLastInBothDirections() {
        assertThat(cars.transform(sortBy("make")))
                .hasRows(row("bmw", 2012), row("bmw", null), row("vw", 2015), row("vw", 2019), row(null, 2011));
        assertThat(cars.transform(sortByDescending("make")))
                .hasRows(row("vw", 2015), row("vw", 2019), row("bmw", 2012), row("bmw", null), row(null, 2011));
    }

    @Test
    void mixesDirections() {
        assertThat(cars.transform(sortBy(SortKey.ascending("make"), SortKey.descending("year")), select("year")))
                .hasRows(row(2012), row((Object) null), row(2019), row(2015), row(2011));
    }

    @Test
    void ordersTextByCodePoint() {
        assertThat(table("s", row("\uD83D\uDE00"), row("\uFFFD"), row("a\0"), row("a"), row("Z"), row(""))
                        .transform(sortBy("s")))
                .hasRows(row(""), row("Z"), row("a"), row("a\0"), row("\uFFFD"), row("\uD83D\uDE00"));
    }

    @Test
    void readsOnlyItsKeysAndWhatFollowingStepsUse() {
        BatchTable source = BatchTable.of(RandomTable.SCHEMA);

        assertThat(source.transform(sortBy("word"), select("id"))).hasRows();
        assertThat(source.reads()).containsExactly(List.of("id", "word"));
    }

    @Test
    void findsMistakes() {
        assertThat(cars.transform(sortBy("yaer"))).failsWith("sortBy(yaer)", "Did you mean \"year\"");
        assertThatThrownBy(Transforms::sortByDescending).hasMessageContaining("at least one column");
    }

    @Test
    void aFolderThatCannotTakeTheRunsIsNamed(@TempDir Path folder) {
        assertThat(cars.transform(sortBy("year")).memoryBudget(1).temporaryFolder(folder.resolve("gone")))
                .failsWith("gone", "temporaryFolder(");
    }

    @Test
    void anInterruptEndsAMergeAndLeavesNoFile(@TempDir Path folder) {
        Pipeline sorted =
                new BatchTable(NUMBERED, 100_000, 4096, number -> List.of((long) -number, 0L)).transform(sortBy("key"));
        Pipeline spilling = sorted.memoryBudget(1_000_000).temporaryFolder(folder);

        assertThatThrownBy(() -> spilling.load(Outcome.sink(
                        Demand.Use.VALUE, batch -> Thread.currentThread().interrupt())))
                .hasMessageContaining("interrupted");

        assertThat(Thread.interrupted()).isTrue();
        assertThat(folder).isEmptyDirectory();
    }

    /** In one batch too long for a pile, in several piles, and in more runs than are kept open at once. */
    @ParameterizedTest
    @CsvSource({"150000, 100000000", "4096, 100000000", "4096, 3000000", "500, 1"})
    void sortsManyRows(int batchRows, long budget) {
        IntFunction<List<Object>> rowOfNumber = number -> List.of(number * 7919L % 1009 * 1_000_003, (long) number);
        List<Long> ids = new ArrayList<>();

        new BatchTable(NUMBERED, 150_000, batchRows, rowOfNumber)
                .transform(sortBy("key"))
                .memoryBudget(budget)
                .load(Outcome.sink(
                        Demand.Use.VALUE,
                        batch -> IntStream.range(0, batch.size())
                                .forEach(row -> ids.add(batch.column(1).getLong(row)))));

        List<Long> expected = IntStream.range(0, 150_000)
                .mapToObj(rowOfNumber)
                .sorted(Comparator.comparing(row -> (Long) row.get(0)))
                .map(row -> (Long) row.get(1))
                .toList();
        assertThat(Arrays.mismatch(ids.toArray(), expected.toArray())).isEqualTo(-1);
    }

    @Property(tries = 40, seed = "5")
    void agreesWithDuckDb(@ForAll long seed) {
        RandomTable table = new RandomTable(seed);
        SortKey[] keys = randomKeys(table);
        String order = Arrays.stream(keys)
                .map(key -> key.toString().replace("descending", "desc") + " nulls last")
                .collect(Collectors.joining(", "));

        DuckDb.assertAgrees(table.transform(sortBy(keys)), "select * from t0 order by " + order + ", id", table);
    }

    @Property(tries = 100, seed = "6")
    void spillingChangesNothing(@ForAll long seed) {
        RandomTable table = new RandomTable(seed);

        table.assertSameWhenSpilt(sortBy(randomKeys(table)));
    }

    private static SortKey[] randomKeys(RandomTable table) {
        return Arrays.stream(table.someColumns(1))
                .map(column -> table.pick(List.of(SortKey.ascending(column), SortKey.descending(column))))
                .toArray(SortKey[]::new);
    }
}
