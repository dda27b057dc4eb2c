package dev.millrace.testing;

import dev.millrace.Column;
import dev.millrace.Pipeline;
import dev.millrace.Schema;
import dev.millrace.Transform;
import dev.millrace.Type;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Demand;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** A table with a row number and a column of each kind, full of ties, nulls and values at the edges of their types. */
public final class RandomTable {
    public static final Schema SCHEMA = Schema.of(
            Column.of("id", Type.INTEGER),
            Column.of("few", Type.INTEGER),
            Column.of("whole", Type.INTEGER),
            Column.decimal("money", 2),
            Column.of("loose", Type.DECIMAL),
            Column.of("ratio", Type.FLOAT),
            Column.of("word", Type.TEXT),
            Column.of("due", Type.DATE),
            Column.of("moment", Type.TIMESTAMP),
            Column.of("flag", Type.BOOLEAN));

    private static final List<Long> WHOLES = List.of(Long.MIN_VALUE, Long.MAX_VALUE, Long.MAX_VALUE - 1, 1L << 32);
    private static final List<String> LARGE = List.of(
            "92233720368547758.07",
            "92233720368547758.08",
            "-92233720368547758.09",
            "12345678901234567890123.45",
            "12345678901234567890123.46",
            "10000000000000000.00");
    private static final List<Double> RATIOS =
            List.of(0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
    private static final List<String> STEMS =
            List.of("", "a", "A", "abcdef", "abcdefg", "é", "\uFFFD", "\uD83D\uDE00", "x".repeat(130));

    private final SplittableRandom random;
    private final int range;
    private final List<List<Object>> rows = new ArrayList<>();

    public RandomTable(long seed) {
        random = new SplittableRandom(seed);
        range = pick(List.of(2, 6, 40));
        double nullShare = pick(List.of(0.0, 0.15));
        for (long id = 0, size = random.nextInt(12) == 0 ? random.nextInt(2) : 20 + random.nextInt(200);
                id < size;
                id++) {
            List<Object> row = new ArrayList<>(List.of(id));
            randomValues().forEach(value -> row.add(random.nextDouble() < nullShare ? randomNull(value) : value));
            rows.add(row);
        }
    }

    /** Returns from {@code least} to three columns other than the row number. */
    public String[] someColumns(int least) {
        List<String> names = new ArrayList<>(SCHEMA.names().subList(1, SCHEMA.size()));
        Collections.shuffle(names, new Random(random.nextLong()));
        return names.subList(0, random.nextInt(least, 4)).toArray(String[]::new);
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Returns the rows in batches of a random size. */
    public Pipeline transform(Transform... transforms) {
        return new BatchTable(SCHEMA, rows.size(), pick(List.of(3, 16, 50)), rows::get).transform(transforms);
    }

    /** Asserts that no budget, batch size or thread count changes what some steps give, bound for text or not. */
    public void assertSameWhenSpilt(Transform... steps) {
        Demand.Use use = pick(List.of(Demand.Use.VALUE, Demand.Use.SPELLING));
        Pipeline whole = new BatchTable(SCHEMA, rows.size(), Batch.TARGET_ROWS, rows::get).transform(steps);
        Outcome.of(
                        transform(steps)
                                .memoryBudget(pick(List.of(1, 4_000, 12_000)))
                                .threads(pick(List.of(1, 3))),
                        use)
                .assertSameAs(Outcome.of(whole, use));
    }

    /** Returns the rows without their spellings. */
    List<List<Object>> values() {
        return rows.stream()
                .map(row -> row.stream()
                        .map(cell -> cell instanceof BatchTable.Spelt spelt ? spelt.value() : cell)
                        .toList())
                .toList();
    }

    private List<Object> randomValues() {
        long few = random.nextLong(-1, 4);
        return List.of(
                rarely() ? new BatchTable.Spelt(few, few + " ") : few,
                rarely() ? pick(WHOLES) : random.nextLong(-range, range),
                rarely() ? new BigDecimal(pick(LARGE)) : BigDecimal.valueOf(50 * random.nextLong(-range, range), 2),
                withSomeScale(
                        rarely()
                                ? new BigDecimal(pick(LARGE))
                                : BigDecimal.valueOf(5 * random.nextLong(-range, range), 1)),
                rarely() ? pick(RATIOS) : random.nextInt(-range, range) / 4.0,
                pick(STEMS) + (random.nextBoolean() ? "" : random.nextInt(range)),
                LocalDate.ofEpochDay(random.nextInt(-range, range)),
                LocalDateTime.ofEpochSecond(random.nextInt(-range, range), 1000 * random.nextInt(3), ZoneOffset.UTC),
                random.nextBoolean());
    }

    private Object withSomeScale(BigDecimal value) {
        BigDecimal held = rescaled(value);
        return rarely() ? new BatchTable.Spelt(held, rescaled(value).toPlainString()) : held;
    }

    private BigDecimal rescaled(BigDecimal value) {
        return value.setScale(Math.max(value.stripTrailingZeros().scale(), random.nextInt(4)));
    }

    private Object randomNull(Object value) {
        return value instanceof Long && rarely() ? new BatchTable.Spelt(null, "NA") : null;
    }

    private boolean rarely() {
        return random.nextInt(10) == 0;
    }
}
