package dev.millrace.internal.steps.group;

import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate as the user asked for it.
 *
 * @param column what it reads; null to count rows
 * @param alias the name that the user gave its result, if any
 */
public record AggregateCall(
        Kind kind, @Nullable String column, @Nullable String alias) implements Serializable {
    /** The aggregate functions. */
    public enum Kind {
        COUNT("count"),
        COUNT_DISTINCT("countDistinct"),
        SUM("sum"),
        AVG("avg"),
        MIN("min"),
        MAX("max"),
        FIRST("first"),
        LAST("last");

        private final String method;

        Kind(String method) {
            this.method = method;
        }
    }

    /** Returns the name of the result: its alias, or one such as {@code sum_price}. */
    public String resultName() {
        return alias != null ? alias : kind.name().toLowerCase(Locale.ROOT) + (column == null ? "" : "_" + column);
    }

    @Override
    public String toString() {
        return kind.method + "(" + (column == null ? "" : column) + ")";
    }
}
