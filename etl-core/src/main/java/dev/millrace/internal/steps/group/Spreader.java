package dev.millrace.internal.steps.group;

import dev.millrace.Type;
import dev.millrace.internal.table.ColumnStore;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Vector;

/** Lays the cells of a pivot out side by side. A row has a cell's place and then its value; a state has all cells. */
final class Spreader implements Accumulator {
    private final int input;
    private final int[] columnOfPlace;
    private final int width;
    private final ColumnStore cells;

    /** A place that is negative, or whose column is, belongs to no cell. */
    Spreader(int input, Type type, int[] columnOfPlace, int width) {
        this.input = input;
        this.columnOfPlace = columnOfPlace;
        this.width = width;
        this.cells = new ColumnStore(type);
    }

    @Override
    public int width() {
        return width;
    }

    @Override
    public void grow(int groups) {}

    @Override
    public void add(int[] groups, Batch rows) {
        Vector places = rows.column(input);
        Vector values = rows.column(input + 1);
        for (int row = 0; row < groups.length; row++) {
            int place = (int) places.getLong(row);
            if (place >= 0 && columnOfPlace[place] >= 0) {
                cells.set(groups[row] * width + columnOfPlace[place], values, row);
            }
        }
    }

    @Override
    public void merge(int[] groups, Batch states, int column) {
        for (int cell = 0; cell < width; cell++) {
            Vector values = states.column(column + cell);
            for (int row = 0; row < groups.length; row++) {
                if (!values.isNull(row)) {
                    cells.set(groups[row] * width + cell, values, row);
                }
            }
        }
    }

    @Override
    public Vector state(int column, int firstGroup, int count) {
        return cells.take(firstGroup * width + column, width, count);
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
}
