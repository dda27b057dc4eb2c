package dev.millrace.internal.table;

import java.util.Arrays;

/** A growing array of longs, in pages: growth copies nothing, and the collector needs no long stretch of free heap. */
public final class LongPages {
    private static final int SHIFT = 13;
    private static final int PAGE = 1 << SHIFT;

    private long[][] pages = {new long[0]};
    private int capacity;

    public long get(int index) {
        return pages[index >>> SHIFT][index & (PAGE - 1)];
    }

    public void set(int index, long value) {
        pages[index >>> SHIFT][index & (PAGE - 1)] = value;
    }

    public void add(int index, long amount) {
        pages[index >>> SHIFT][index & (PAGE - 1)] += amount;
    }

    public long[] copy(int first, int step, int count) {
        long[] copy = new long[count];
        for (int index = 0; index < count; index++) {
            copy[index] = get(first + index * step);
        }
        return copy;
    }

    /** Makes room for {@code size} entries; new ones are 0. */
    public void grow(int size) {
        while (capacity < size) {
            int page = capacity >>> SHIFT;
            if (page == pages.length) {
                pages = Arrays.copyOf(pages, 2 * page);
            }
            // The first page starts small, as a wide table has thousands of these.
            pages[page] =
                    page > 0 ? new long[PAGE] : Arrays.copyOf(pages[0], Math.min(PAGE, Math.max(size, 2 * capacity)));
            capacity = page * PAGE + pages[page].length;
        }
    }

    /** Counts the next growth too, since all the columns of a wide table make it at the same moment. */
    public long retainedBytes() {
        return 64L + 8L * (capacity + Math.min(capacity, PAGE));
    }
}
