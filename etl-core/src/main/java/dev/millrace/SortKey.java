package dev.millrace;

import dev.millrace.internal.steps.sort.SortStep;
import java.util.Objects;

/** A column to sort by, and its direction; see {@link Transforms#sortBy(SortKey...)}. Immutable. */
public final class SortKey {
    private final SortStep.Key key;

    private SortKey(String column, boolean descending) {
        key = new SortStep.Key(Objects.requireNonNull(column, "column"), descending);
    }

    /** Puts the least value first, and nulls last. */
    public static SortKey ascending(String column) {
        return new SortKey(column, false);
    }

    /** Puts the greatest value first, and nulls last. */
    public static SortKey descending(String column) {
        return new SortKey(column, true);
    }

    SortStep.Key key() {
        return key;
    }

    @Override
    public String toString() {
        return key.toString();
    }
}
