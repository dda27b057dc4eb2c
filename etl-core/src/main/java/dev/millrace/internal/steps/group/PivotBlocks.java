package dev.millrace.internal.steps.group;

import dev.millrace.Type;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Vector;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Aggregates the cells of a pivot, in blocks of up to {@value #MOST_LANES} neighbouring places of one key. A pivot with
 * few values thus looks up only its keys, and one with thousands holds no more than the blocks that have rows.
 *
 * <p>It takes rows of keys, a place and the measure's input. It gives rows of keys, a block's number and its results.
 */
final class PivotBlocks {
    private static final int MOST_LANES = 16;

    private final RunContext context;
    private final List<Type> keys;
    private final KeyRule rule;
    private final Measure measure;
    private final int lanes;
    private final Grouper grouper;

    /** {@code places} is how many are known so far. */
    PivotBlocks(RunContext context, List<Type> rowKeys, KeyRule rule, Measure measure, int places) {
        this.context = context;
        this.keys = Stream.concat(rowKeys.stream(), Stream.of(Type.INTEGER)).toList();
        this.rule = rule;
        this.measure = measure;
        this.lanes = Math.max(1, Math.min(MOST_LANES, places));
        this.grouper = new Grouper(
                context,
                new Grouper.Shape(
                        keys,
                        rule,
                        () -> List.of(new Lanes(measure.accumulators(keys.size()), keys.size() + 1, lanes)),
                        true));
    }

    /** Takes in rows ahead of {@link #finish}, which is possible unless the measure counts distinct values. */
    void add(Batch rows) {
        Vector places = rows.column(keys.size() - 1);
        long[] blocks = new long[rows.size()];
        long[] laneOfRow = new long[rows.size()];
        for (int row = 0; row < blocks.length; row++) {
            int place = (int) places.getLong(row);
            int block = place >= 0 && place < lanes ? 0 : Math.floorDiv(place, lanes);
            blocks[row] = block;
            laneOfRow[row] = place - (long) block * lanes;
        }
        grouper.add(rows.withColumn(keys.size() - 1, Vector.ofLongs(Type.INTEGER, blocks.length, blocks, null))
                .withColumn(keys.size() + 1, Vector.ofLongs(Type.INTEGER, blocks.length, laneOfRow, null)));
    }

    /** Takes in the remaining rows, and returns the blocks in first-seen order. */
    BatchStream finish(BatchStream remaining) {
        measure.counted(remaining, keys, rule, keys.size(), context).forEach(this::add);
        return grouper.finish()
                .map(states -> Measure.results(Collections.nCopies(lanes, measure), states, keys.size()));
    }
}
