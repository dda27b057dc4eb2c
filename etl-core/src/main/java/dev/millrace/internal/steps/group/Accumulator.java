package dev.millrace.internal.steps.group;

import dev.millrace.spi.Batch;
import dev.millrace.spi.Vector;

/**
 * One running figure for each group. Its state can be written out as columns and merged in again, which is what lets
 * it spill. Rows and states always come in the order of the input.
 */
interface Accumulator {
    /** Returns the number of columns of a state. */
    default int width() {
        return 1;
    }

    /** Makes room for a number of groups; new ones have seen no row. */
    void grow(int groups);

    /** Takes in rows, each for the group at its position in {@code groups}. */
    void add(int[] groups, Batch rows);

    /** Takes in states, which start at a column of the batch. */
    void merge(int[] groups, Batch states, int column);

    /** Returns one column of the states of some groups. */
    Vector state(int column, int firstGroup, int count);

    /** Returns about how many bytes a group's state takes in a batch. */
    long stateBytes(int group);

    long retainedBytes();
}
