package dev.millrace.internal.steps.group;

import dev.millrace.spi.Batch;
import dev.millrace.spi.Vector;
import java.util.List;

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

    /** Returns the columns of the states of {@code count} groups that lie {@code step} apart. */
    List<Vector> states(int firstGroup, int step, int count);

    /** Returns about how many bytes a group's state takes in a batch. */
    long stateBytes(int group);

    long retainedBytes();

    /** Returns the number of columns of several accumulators' states. */
    static int totalWidth(List<Accumulator> accumulators) {
        return accumulators.stream().mapToInt(Accumulator::width).sum();
    }

    /** Has several accumulators take in their states, which lie side by side from a column on. */
    static void mergeAll(List<Accumulator> accumulators, int[] groups, Batch states, int firstColumn) {
        int column = firstColumn;
        for (Accumulator accumulator : accumulators) {
            accumulator.merge(groups, states, column);
            column += accumulator.width();
        }
    }
}
