package dev.millrace.jdbc.internal.state;

import dev.millrace.spi.Batch;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one file gives an upsert, to show that a correction has lost none: its row would stay in the table. They
 * are stored as their number, the sum of their hashes and, if there are few, each hash.
 */
final class FileKeys {

    /** The {@link #text} of a file with no keys. */
    static final String NONE = "0 0";

    private static final int MOST_LISTED = 10_000;
    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final long rowsBefore;
    private final long sumBefore;

    /** The listed hashes of the file's earlier version that have yet to come. */
    private final Set<Long> awaited = new HashSet<>();

    private final boolean wasStored;
    private final boolean wasListed;
    private boolean beginsAsBefore;
    private @Nullable StringBuilder list = new StringBuilder();
    private long rows;
    private long sum;

    /** Takes the {@link #text} of the file's earlier version; null if the load of that did not store its keys. */
    FileKeys(@Nullable String before) {
        long[] numbers = numbers(Objects.requireNonNullElse(before, NONE)).toArray();
        rowsBefore = numbers[0];
        sumBefore = numbers[1];
        wasStored = before != null;
        wasListed = numbers.length - 2 == rowsBefore;
        Arrays.stream(numbers).skip(2).forEach(awaited::add);
    }

    /** Returns the hashes that a {@link #text} lists. */
    static LongStream listed(String text) {
        return numbers(text).skip(2);
    }

    private static LongStream numbers(String text) {
        return Stream.of(text.split(" ", -1)).mapToLong(word -> Long.parseLong(word, Character.MAX_RADIX));
    }

    /** Takes a row whose values have the table's types. */
    void add(Batch batch, int row, int[] keyColumns, boolean mayList) {
        long hash = 0;
        for (int column : keyColumns) {
            String text = text(batch.column(column).get(row));
            hash = mix(hash, text.length());
            for (int at = 0; at < text.length(); at++) {
                hash = mix(hash, text.charAt(at));
            }
        }
        rows++;
        sum += hash;
        awaited.remove(hash);
        beginsAsBefore |= rows == rowsBefore && sum == sumBefore;
        list = list == null || !mayList || rows > MOST_LISTED
                ? null
                : list.append(' ').append(word(hash));
    }

    /** Returns why the file cannot take the place of its earlier version, if it cannot. Without stored keys, the sign is that it has shrunk by half a row. */
    Optional<String> loss(long sizeBefore, long size) {
        if (!wasStored && sizeBefore - size > size / (2 * (rows + 1))) {
            return Optional.of(
                    "is shorter, with no record of its keys, so it may have lost some of the rows that it gave");
        } else if (beginsAsBefore || (wasListed && awaited.isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(
                wasListed || rows <= rowsBefore
                        ? "no longer gives all the rows that it gave"
                        : "has new rows before its end, so it may have lost some of those that it gave");
    }

    String text() {
        return word(rows) + " " + word(sum) + (list == null ? "" : list);
    }

    private static String word(long number) {
        return Long.toString(number, Character.MAX_RADIX);
    }

    /** The hashes are stored, so this must never change. */
    private static long mix(long hash, int value) {
        long product = (hash + value) * ODD_MULTIPLIER;
        return product ^ (product >>> Integer.SIZE);
    }

    /** A key reads the same after its column has been widened. */
    private static String text(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
    }
}
