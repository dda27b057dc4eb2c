package dev.millrace.internal.steps.sort;

import java.util.Arrays;

/** Sorts ranges of words, stably, and moves an address along with each. */
final class RadixSort {
    private static final int INSERTION_LIMIT = 32;
    private static final int WIDEST_DIGIT = 11;

    private final long[] words;
    private final int[] addresses;
    private final long[] spareWords;
    private final int[] spareAddresses;
    private final int[] starts = new int[1 << WIDEST_DIGIT];

    RadixSort(long[] words, int[] addresses) {
        this.words = words;
        this.addresses = addresses;
        spareWords = new long[words.length];
        spareAddresses = new int[words.length];
    }

    /** Splits the range by the highest bits in which its words differ, and then each piece in the same way. */
    void sort(int from, int to) {
        if (to - from <= INSERTION_LIMIT) {
            insertionSort(from, to);
            return;
        }
        long least = words[from];
        long most = least;
        boolean ordered = true;
        for (int index = from + 1; index < to; index++) {
            ordered &= words[index] >= most;
            least = Math.min(least, words[index]);
            most = Math.max(most, words[index]);
        }
        if (ordered) {
            return;
        }
        int digitBits = Math.min(WIDEST_DIGIT, Integer.SIZE - Integer.numberOfLeadingZeros(to - from));
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(most - least) - digitBits);
        distribute(from, to, least, shift, 1 << digitBits);
        if (shift == 0) {
            return;
        }
        int start = from;
        for (int index = from + 1; index <= to; index++) {
            if (index == to || (words[index] - least) >>> shift != (words[start] - least) >>> shift) {
                if (index - start > 1) {
                    sort(start, index);
                }
                start = index;
            }
        }
    }

    private void distribute(int from, int to, long least, int shift, int digits) {
        Arrays.fill(starts, 0, digits, 0);
        for (int index = from; index < to; index++) {
            starts[(int) ((words[index] - least) >>> shift)]++;
        }
        for (int digit = 0, start = from; digit < digits; digit++) {
            int count = starts[digit];
            starts[digit] = start;
            start += count;
        }
        for (int index = from; index < to; index++) {
            int place = starts[(int) ((words[index] - least) >>> shift)]++;
            spareWords[place] = words[index];
            spareAddresses[place] = addresses[index];
        }
        System.arraycopy(spareWords, from, words, from, to - from);
        System.arraycopy(spareAddresses, from, addresses, from, to - from);
    }

    private void insertionSort(int from, int to) {
        for (int index = from + 1; index < to; index++) {
            long word = words[index];
            int address = addresses[index];
            int place = index;
            for (; place > from && words[place - 1] > word; place--) {
                words[place] = words[place - 1];
                addresses[place] = addresses[place - 1];
            }
            words[place] = word;
            addresses[place] = address;
        }
    }
}
