package dev.millrace.internal.table;

import dev.millrace.Type;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.Origins;
import dev.millrace.spi.Spool;
import dev.millrace.spi.Vector;
import dev.millrace.spi.VectorBuilder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Small operations on batches and their streams. */
public final class Batches {
    /** The origins of rows that only a step's own bookkeeping sees. They take no room, however the rows are moved. */
    public static final Origins NO_ORIGINS = Origins.consecutive("", 0);

    /** The size of a batch that goes to disk: small, as a merge holds one of each run. */
    public static final int SPILLED_BYTES = Batch.TARGET_BYTES / 4;

    /** What one step may add to a batch. Where it would add more, it cuts the batch. */
    public static final int MOST_ADDED_BYTES = 2 * Batch.TARGET_BYTES;

    private static final BatchStream EMPTY = () -> null;
    private static final int SMALLEST_REGION = 1 << 20;

    private Batches() {}

    /** Returns the same rows with no empty batch, and none too long for a {@link BatchIndex}. */
    public static BatchStream tidy(BatchStream input) {
        return flatMap(
                input,
                batch -> cut(
                        batch, batch.size() > BatchIndex.LONGEST_BATCH ? Batch.TARGET_ROWS : BatchIndex.LONGEST_BATCH));
    }

    /** Returns the same rows in batches that stay small when a step adds so many bytes to each row. */
    public static BatchStream withRoomFor(long rowBytes, BatchStream input) {
        return flatMap(input, batch -> cut(batch, (int) Math.max(1, MOST_ADDED_BYTES / Math.max(1, rowBytes))));
    }

    /** Returns the rows of a batch from one position to just before another. */
    public static Batch slice(Batch batch, int from, int to) {
        return to - from == batch.size()
                ? batch
                : batch.take(IntStream.range(from, to).toArray(), to - from);
    }

    /** Returns a batch in pieces of at most {@code rows}. */
    public static BatchStream cut(Batch batch, int rows) {
        return of(IntStream.iterate(0, from -> from < batch.size(), from -> from + rows)
                .mapToObj(from -> slice(batch, from, Math.min(batch.size(), from + rows)))
                .iterator());
    }

    public static BatchStream of(Batch batch) {
        return of(List.of(batch).iterator());
    }

    public static BatchStream of(Iterator<Batch> batches) {
        return () -> batches.hasNext() ? batches.next() : null;
    }

    public static Stream<Batch> stream(BatchStream batches) {
        return Stream.generate(() -> Optional.ofNullable(batches.next()))
                .takeWhile(Optional::isPresent)
                .map(Optional::get);
    }

    /** Returns the same rows, each with its position for a line, by which it can be recognized after a step. */
    public static Batch withPositionsAsLines(Batch batch) {
        return new Batch(batch.size(), batch.columns(batch.width()), Origins.consecutive("", 0));
    }

    /** Returns the batches of the stream that a function gives for each batch. */
    public static BatchStream flatMap(BatchStream input, Function<Batch, BatchStream> expand) {
        return new Chain(() -> {
            Batch batch = input.next();
            return batch == null ? null : expand.apply(batch);
        });
    }

    /** Returns the batches of each stream in turn. */
    public static BatchStream concat(Iterator<BatchStream> streams) {
        return concat(streams, stream -> stream);
    }

    /** Returns the batches of the stream that a function gives for each item, in turn. */
    public static <T> BatchStream concat(Iterator<T> items, Function<T, BatchStream> streamOf) {
        return new Chain(() -> items.hasNext() ? streamOf.apply(items.next()) : null);
    }

    /** Returns a stream that is made when its first batch is asked for, and let go of after its last. */
    public static BatchStream lazy(Supplier<BatchStream> stream) {
        return inTurn(List.of(stream));
    }

    /** Returns the same batches, which are also written to a spool as they pass. */
    public static BatchStream copiedTo(Spool spool, BatchStream batches) {
        return batches.map(batch -> {
            spool.write(batch);
            return batch;
        });
    }

    /** Returns a stream that does something once, after its last batch. */
    public static BatchStream atEnd(BatchStream stream, Runnable action) {
        return followedBy(stream, () -> {
            action.run();
            return EMPTY;
        });
    }

    /** Returns a stream and then another, which is made when the first has ended. */
    public static BatchStream followedBy(BatchStream stream, Supplier<BatchStream> rest) {
        return inTurn(List.of(() -> stream, rest));
    }

    /** Returns where a batch that starts at {@code from} ends: at {@code to}, or when it has its rows or its bytes. */
    public static int end(int from, int to, long maxBytes, IntToLongFunction rowBytes) {
        int limit = Math.min(to, from + Batch.TARGET_ROWS);
        int end = from;
        for (long bytes = 0; end < limit && bytes < maxBytes; end++) {
            bytes += rowBytes.applyAsLong(end);
        }
        return end;
    }

    /** Returns some columns of a batch, in the order given. */
    public static Batch select(Batch batch, int... columns) {
        return batch.withColumns(Arrays.stream(columns).mapToObj(batch::column).toArray(Vector[]::new));
    }

    public static Batch withoutOrigins(Batch batch) {
        return new Batch(batch.size(), batch.columns(batch.width()), NO_ORIGINS);
    }

    /** Returns the rows of a batch that pass a test. */
    public static Batch filter(Batch batch, IntPredicate test) {
        int[] rows = new int[batch.size()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            if (test.test(row)) {
                rows[count++] = row;
            }
        }
        return batch.filter(rows, count);
    }

    /** Takes from each row the first value that is not null. */
    public static Vector firstPresent(List<Vector> candidates) {
        Vector first = candidates.get(0);
        if (candidates.size() == 1 || !first.mayHaveNulls()) {
            return first;
        }
        VectorBuilder result = new VectorBuilder(first.type(), first.size());
        for (int row = 0; row < first.size(); row++) {
            int chosen = 0;
            while (chosen < candidates.size() && candidates.get(chosen).isNull(row)) {
                chosen++;
            }
            result.appendFrom(candidates.get(chosen % candidates.size()), row);
        }
        return result.build();
    }

    /** Returns the INTEGERs from {@code first} on. */
    public static Vector sequence(long first, int count) {
        long[] numbers = new long[count];
        for (int row = 0; row < count; row++) {
            numbers[row] = first + row;
        }
        return Vector.ofLongs(Type.INTEGER, count, numbers, null);
    }

    /** Adds a last column that numbers the rows from {@code first} on. */
    public static BatchStream numbered(BatchStream input, long first) {
        AtomicLong next = new AtomicLong(first);
        return input.map(
                batch -> batch.withColumn(batch.width(), sequence(next.getAndAdd(batch.size()), batch.size())));
    }

    /** Returns how much of the heap a batch takes up when it is kept. */
    public static long heapBytes(Batch batch) {
        long total = batch.retainedBytes();
        for (int column = 0; column < batch.width(); column++) {
            int length = batch.has(column) ? batch.column(column).bytes().length : 0;
            total += heapBytes(length) - length;
        }
        return total;
    }

    /** In a small heap G1 gives an array of half a region or more whole regions to itself. */
    static long heapBytes(int arrayBytes) {
        return arrayBytes < SMALLEST_REGION / 2 ? arrayBytes : (arrayBytes / SMALLEST_REGION + 1L) * SMALLEST_REGION;
    }

    /** Each stream is forgotten as it is handed out, so that its memory can be freed. */
    private static BatchStream inTurn(List<Supplier<BatchStream>> streams) {
        Deque<Supplier<BatchStream>> remaining = new ArrayDeque<>(streams);
        return new Chain(() -> remaining.isEmpty() ? null : remaining.remove().get());
    }

    /** Streams one after another. Each is let go of before the next is made. */
    private static final class Chain implements BatchStream {
        private final Supplier<@Nullable BatchStream> streams;
        private BatchStream current = EMPTY;

        Chain(Supplier<@Nullable BatchStream> streams) {
            this.streams = streams;
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = current.next();
            while (batch == null) {
                current = EMPTY;
                BatchStream following = streams.get();
                if (following == null) {
                    return null;
                }
                current = following;
                batch = current.next();
            }
            return batch;
        }
    }
}
