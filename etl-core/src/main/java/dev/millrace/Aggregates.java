package dev.millrace;

import dev.millrace.internal.steps.group.AggregateCall;
import dev.millrace.internal.steps.group.AggregateCall.Kind;
import java.util.Objects;

/**
 * The aggregates for {@link Transforms#groupBy} and {@link Transforms#pivot}; import them statically. All skip nulls.
 * Where no value is left, a count is 0 and any other is null.
 */
public final class Aggregates {
    private Aggregates() {}

    /** Counts the rows, as {@code count}. */
    public static Aggregate count() {
        return new Aggregate(new AggregateCall(Kind.COUNT, null, null));
    }

    /** Counts the rows where a column is not null, as {@code count_<column>}. */
    public static Aggregate count(String column) {
        return of(Kind.COUNT, column);
    }

    /** Counts the different values of a column, exactly, as {@code count_distinct_<column>}. */
    public static Aggregate countDistinct(String column) {
        return of(Kind.COUNT_DISTINCT, column);
    }

    /**
     * Adds a column up exactly, as {@code sum_<column>}. The sum of INTEGERs is an INTEGER, and an error if it is too
     * large for one; that of FLOATs is the FLOAT nearest to the exact sum. Text is converted to DECIMAL row by row, and
     * booleans count as 1 and 0.
     */
    public static Aggregate sum(String column) {
        return of(Kind.SUM, column);
    }

    /** Divides a column's exact {@linkplain #sum sum} by its count, as the FLOAT {@code avg_<column>}. */
    public static Aggregate avg(String column) {
        return of(Kind.AVG, column);
    }

    /** Takes the least value, in the order of a sort, as {@code min_<column>}. */
    public static Aggregate min(String column) {
        return of(Kind.MIN, column);
    }

    /** Takes the greatest value, in the order of a sort, as {@code max_<column>}. */
    public static Aggregate max(String column) {
        return of(Kind.MAX, column);
    }

    /** Takes the first value that is not null, as {@code first_<column>}. */
    public static Aggregate first(String column) {
        return of(Kind.FIRST, column);
    }

    /** Takes the last value that is not null, as {@code last_<column>}. */
    public static Aggregate last(String column) {
        return of(Kind.LAST, column);
    }

    private static Aggregate of(Kind kind, String column) {
        return new Aggregate(new AggregateCall(kind, Objects.requireNonNull(column, "column"), null));
    }
}
