package dev.millrace.internal.steps.group;

import dev.millrace.Type;
import dev.millrace.internal.table.LongPages;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Vector;
import java.util.List;

/** Counts the rows of each group, or those where a column is not null. Its state is an INTEGER. */
final class Counter implements Accumulator {
    static final int EVERY_ROW = -1;

    private final int input;
    private final LongPages counts = new LongPages();

    Counter(int input) {
        this.input = input;
    }

    @Override
    public void grow(int groups) {
        counts.grow(groups);
    }

    @Override
    public void add(int[] groups, Batch rows) {
        if (input == EVERY_ROW || !rows.column(input).mayHaveNulls()) {
            for (int group : groups) {
                counts.add(group, 1);
            }
            return;
        }
        Vector values = rows.column(input);
        for (int row = 0; row < groups.length; row++) {
            counts.add(groups[row], values.isNull(row) ? 0 : 1);
        }
    }

    @Override
    public void merge(int[] groups, Batch states, int column) {
        Vector values = states.column(column);
        for (int row = 0; row < groups.length; row++) {
            counts.add(groups[row], values.getLong(row));
        }
    }

    @Override
    public List<Vector> states(int firstGroup, int step, int count) {
        return List.of(Vector.ofLongs(Type.INTEGER, count, counts.copy(firstGroup, step, count), null));
    }

    @Override
    public long stateBytes(int group) {
        return Long.BYTES;
    }

    @Override
    public long retainedBytes() {
        return counts.retainedBytes();
    }
}
