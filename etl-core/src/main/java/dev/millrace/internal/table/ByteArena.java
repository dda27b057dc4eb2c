package dev.millrace.internal.table;

import java.util.ArrayList;
import java.util.List;

/** Room for runs of bytes, in pages. A run is known by an address, and lies within one page. */
final class ByteArena {
    private static final int PAGE = 1 << 16;
    private static final int SHARED_RUN = PAGE / 8;

    private final List<byte[]> pages = new ArrayList<>(List.of(new byte[0]));
    private int openPage;
    private int used;
    private long retainedBytes = 96;

    long allocate(int length) {
        if (length > SHARED_RUN) {
            return (long) addPage(length) << Integer.SIZE;
        }
        int room = pages.get(openPage).length;
        if (length > room - used) {
            openPage = addPage(Math.min(PAGE, 2 * Math.max(length, room)));
            used = 0;
        }
        long address = ((long) openPage << Integer.SIZE) | used;
        used += length;
        return address;
    }

    byte[] page(long address) {
        return pages.get((int) (address >>> Integer.SIZE));
    }

    static int offset(long address) {
        return (int) address;
    }

    /** Counts the next page too, as {@link LongPages} does. */
    long retainedBytes() {
        return retainedBytes + Math.min(PAGE, 2 * pages.get(openPage).length);
    }

    private int addPage(int length) {
        pages.add(new byte[length]);
        retainedBytes += Batches.heapBytes(length);
        return pages.size() - 1;
    }
}
