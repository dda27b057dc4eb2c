package dev.millrace.internal.steps.group;

import dev.millrace.spi.Batch;
import dev.millrace.spi.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives each group several cells, side by side in one set of accumulators. A column of the rows says to which of its
 * group's lanes a row belongs. A state is the states of the first lane, then those of the second, and so on.
 */
final class Lanes implements Accumulator {
    private final List<Accumulator> accumulators;
    private final int laneColumn;
    private final int lanes;
    private final int laneWidth;

    Lanes(List<Accumulator> accumulators, int laneColumn, int lanes) {
        this.accumulators = accumulators;
        this.laneColumn = laneColumn;
        this.lanes = lanes;
        this.laneWidth = Accumulator.totalWidth(accumulators);
    }

    @Override
    public int width() {
        return lanes * laneWidth;
    }

    @Override
    public void grow(int groups) {
        accumulators.forEach(accumulator -> accumulator.grow(groups * lanes));
    }

    @Override
    public void add(int[] groups, Batch rows) {
        Vector laneOfRow = rows.column(laneColumn);
        int[] cells = new int[groups.length];
        for (int row = 0; row < cells.length; row++) {
            cells[row] = groups[row] * lanes + (int) laneOfRow.getLong(row);
        }
        accumulators.forEach(accumulator -> accumulator.add(cells, rows));
    }

    @Override
    public void merge(int[] groups, Batch states, int column) {
        int[] cells = new int[groups.length];
        for (int lane = 0; lane < lanes; lane++) {
            for (int row = 0; row < cells.length; row++) {
                cells[row] = groups[row] * lanes + lane;
            }
            Accumulator.mergeAll(accumulators, cells, states, column + lane * laneWidth);
        }
    }

    @Override
    public List<Vector> states(int firstGroup, int step, int count) {
        List<Vector> states = new ArrayList<>();
        for (int lane = 0; lane < lanes; lane++) {
            for (Accumulator accumulator : accumulators) {
                states.addAll(accumulator.states(firstGroup * lanes + lane, step * lanes, count));
            }
        }
        return states;
    }

    @Override
    public long stateBytes(int group) {
        long total = 0;
        for (Accumulator accumulator : accumulators) {
            for (int lane = 0; lane < lanes; lane++) {
                total += accumulator.stateBytes(group * lanes + lane);
            }
        }
        return total;
    }

    @Override
    public long retainedBytes() {
        return accumulators.stream().mapToLong(Accumulator::retainedBytes).sum();
    }
}
