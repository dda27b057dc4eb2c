package dev.millrace.spi;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, as one {@link Vector} for each column of the schema, with the origin of each row. Immutable.
 *
 * <p>A column that no later step uses may be absent, so that positions never shift and nobody pays for it.
 */
public final class Batch {
    /** The rows at which a producer should close a batch. */
    public static final int TARGET_ROWS = 4096;

    /** The bytes at which a producer should close a batch. A single row may be larger. */
    public static final int TARGET_BYTES = 1 << 20;

    private final int size;
    private final @Nullable Vector[] columns;
    private final Origins origins;

    /** Wraps the columns; a null entry is an absent column. */
    public Batch(int size, @Nullable Vector[] columns, Origins origins) {
        this.size = size;
        this.columns = columns;
        this.origins = origins;
    }

    /** Returns the number of rows. */
    public int size() {
        return size;
    }

    /** Returns the number of columns, absent ones included. */
    public int width() {
        return columns.length;
    }

    /** Tells whether a column is present. */
    public boolean has(int column) {
        return columns[column] != null;
    }

    /** Returns a column that was demanded. */
    public Vector column(int column) {
        Vector vector = columns[column];
        if (vector == null) {
            throw new IllegalStateException("Column " + column + " was not demanded");
        }
        return vector;
    }

    /** Returns the columns in a new array of the given length, with null for absent ones. */
    public @Nullable Vector[] columns(int width) {
        return Arrays.copyOf(columns, width);
    }

    /** Returns the rows' origins. */
    public Origins origins() {
        return origins;
    }

    /** Returns the same rows with other columns. */
    public Batch withColumns(@Nullable Vector[] others) {
        return new Batch(size, others, origins);
    }

    /** Returns the same rows with a column replaced or, at the position after the last, added. */
    public Batch withColumn(int column, @Nullable Vector vector) {
        @Nullable Vector[] changed = columns(Math.max(columns.length, column + 1));
        changed[column] = vector;
        return withColumns(changed);
    }

    /** Returns the same rows without the columns and spellings that are not demanded. */
    public Batch keep(Demand demand) {
        @Nullable Vector[] kept = new Vector[columns.length];
        for (int column = 0; column < kept.length; column++) {
            if (demand.needs(column)) {
                kept[column] = demand.needsSpelling(column)
                        ? column(column)
                        : column(column).withSpelling(null);
            }
        }
        return withColumns(kept);
    }

    /** Copies the rows at the first {@code count} positions of {@code rows}. */
    public Batch take(int[] rows, int count) {
        @Nullable Vector[] taken = new Vector[columns.length];
        for (int column = 0; column < taken.length; column++) {
            taken[column] = has(column) ? column(column).take(rows, count) : null;
        }
        return new Batch(count, taken, origins.take(rows, count));
    }

    /** Returns the rows at the first {@code count} of some ascending positions, with no copy if that is all. */
    public Batch filter(int[] rows, int count) {
        return count == size ? this : take(rows, count);
    }

    /** Returns about how many bytes one row takes. */
    public long rowBytes(int row) {
        long total = 12;
        for (Vector vector : columns) {
            total += vector == null ? 0 : vector.rowBytes(row);
        }
        return total;
    }

    /** Returns about how much of the heap this holds. */
    public long retainedBytes() {
        long total = 48L + 4L * columns.length + origins.retainedBytes();
        for (Vector vector : columns) {
            total += vector == null ? 0 : vector.retainedBytes();
        }
        return total;
    }
}
