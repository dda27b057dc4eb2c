package dev.millrace.internal.steps.group;

import dev.millrace.Type;
import dev.millrace.internal.table.ColumnStore;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Vector;
import java.util.List;
import java.util.stream.IntStream;

/** Lays the cells of a pivot out side by side. A row has the number of a block and then its lanes; a state has all cells. */
final class Spreader implements Accumulator {
    private final int input;
    private final int[] columnOfPlace;
    private final int width;
    private final ColumnStore cells;

    /** Places are numbered through the lanes of all blocks. */
    Spreader(int input, Type type, PivotValues.Layout layout) {
        this.input = input;
        this.columnOfPlace =
                layout.columnOfPlace().stream().mapToInt(Integer::intValue).toArray();
        this.width = layout.names().size();
        this.cells = new ColumnStore(type);
    }

    @Override
    public int width() {
        return width;
    }

    @Override
    public void grow(int groups) {
        cells.grow(groups * width);
    }

    @Override
    public void add(int[] groups, Batch rows) {
        Vector blocks = rows.column(input);
        int lanes = rows.width() - input - 1;
        for (int lane = 0; lane < lanes; lane++) {
            Vector values = rows.column(input + 1 + lane);
            for (int row = 0; row < groups.length; row++) {
                int place = (int) blocks.getLong(row) * lanes + lane;
                if (place >= 0 && place < columnOfPlace.length && columnOfPlace[place] >= 0) {
                    set(groups[row], columnOfPlace[place], values, row);
                }
            }
        }
    }

    @Override
    public void merge(int[] groups, Batch states, int column) {
        for (int cell = 0; cell < width; cell++) {
            Vector values = states.column(column + cell);
            for (int row = 0; row < groups.length; row++) {
                set(groups[row], cell, values, row);
            }
        }
    }

    @Override
    public List<Vector> states(int firstGroup, int step, int count) {
        return IntStream.range(0, width)
                .mapToObj(cell -> cells.take(firstGroup * width + cell, step * width, count))
                .toList();
    }

    @Override
    public long stateBytes(int group) {
        long total = 0;
        for (int cell = 0; cell < width; cell++) {
            total += cells.bytes(group * width + cell);
        }
        return total;
    }

    @Override
    public long retainedBytes() {
        return cells.retainedBytes();
    }

    private void set(int group, int cell, Vector values, int row) {
        if (!values.isNull(row)) {
            cells.set(group * width + cell, values, row);
        }
    }
}
