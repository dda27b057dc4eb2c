package dev.millrace.internal.table;

import java.util.Arrays;

/** What {@link LongPages} is, for ints. */
public final class IntPages {
    private static final int SHIFT = 14;
    private static final int PAGE = 1 << SHIFT;

    private int[][] pages = {new int[0]};
    private int capacity;

    public int get(int index) {
        return pages[index >>> SHIFT][index & (PAGE - 1)];
    }

    public void set(int index, int value) {
        pages[index >>> SHIFT][index & (PAGE - 1)] = value;
    }

    /** Makes room for {@code size} entries; new ones are 0. */
    public void grow(int size) {
        while (capacity < size) {
            int page = capacity >>> SHIFT;
            if (page == pages.length) {
                pages = Arrays.copyOf(pages, 2 * page);
            }
            pages[page] =
                    page > 0 ? new int[PAGE] : Arrays.copyOf(pages[0], Math.min(PAGE, Math.max(size, 2 * capacity)));
            capacity = page * PAGE + pages[page].length;
        }
    }

    public long retainedBytes() {
        return 64L + 4L * (capacity + Math.min(capacity, PAGE));
    }
}
