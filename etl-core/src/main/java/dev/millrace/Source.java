package dev.millrace;

import dev.millrace.internal.records.ItemSource;

/**
 * Where rows come from. Implement {@link #records()} for a source of your own:
 *
 * <pre>{@code
 * Source numbers = () -> RecordIterator.of(
 *         schema, LongStream.range(0, 10).mapToObj(n -> Record.of(schema, n)));
 * }</pre>
 */
@FunctionalInterface
public interface Source {
    /** Starts reading. A run calls it once, and closes the iterator however it ends. */
    RecordIterator records();

    /**
     * Returns a source of maps, Java records or {@link Record}s. The items are iterated once in each run, and the
     * columns' types come from all of them.
     */
    static Source of(Iterable<?> items) {
        return new ItemSource(items);
    }
}
