package dev.millrace.formats.internal.read;

import dev.millrace.EtlException;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.internal.plan.RunServices;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Spool;
import dev.millrace.spi.Workers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the cells of the first pass over an input in a spool, so that later passes need not parse it again. That is
 * only a saving: an input is parsed again if it has bad rows, or if the disk or the run's allowance is used up.
 */
final class ParsedOnce implements IOSupplier<CellReader> {
    private static final long SMALLEST_INPUT = 1 << 20;
    private static final long MOST_BYTES_IN_RUN = 2L << 30;

    /** Each spool is an open file until the run ends. */
    private static final int MOST_INPUTS_IN_RUN = 250;

    /** What all inputs of a run have kept. */
    private static final class Allowance {
        final AtomicLong bytes = new AtomicLong();
        int inputs;
    }

    private final MeteredInput input;
    private final CellFile file;
    private final RunContext context;
    private @Nullable Spool spool;
    private long inputBytes;
    private volatile boolean abandoned;

    private ParsedOnce(MeteredInput input, CellFile file, RunContext context) {
        this.input = input;
        this.file = file;
        this.context = context;
    }

    /** Returns what starts each pass over an input. It keeps the cells only where that pays. */
    static IOSupplier<CellReader> ifWorthwhile(
            MeteredInput input, CellFile file, ReadOptions options, RunContext context) {
        boolean small = input.size() >= 0 && input.size() < SMALLEST_INPUT;
        boolean pays = !small
                && file.isCostlyToParse()
                && options.typing().schema() == null
                && ++RunServices.of(context).shared(Allowance.class, Allowance::new).inputs <= MOST_INPUTS_IN_RUN;
        return pays ? new ParsedOnce(input, file, context) : () -> file.open(input);
    }

    /** Starts a pass. The first must have been read to its end before another starts. */
    @Override
    public CellReader get() throws IOException {
        if (abandoned) {
            return file.open(input);
        } else if (spool != null) {
            return replay(spool);
        }
        spool = context.newSpool();
        return new Recording(file.open(input), spool);
    }

    private final class Recording implements CellReader {
        private final CellReader parser;
        private final Spool kept;
        private final Allowance allowance = RunServices.of(context).shared(Allowance.class, Allowance::new);

        /** Tasks end in any order, and the spool must have their rows in the file's. */
        private final Map<Long, List<Batch>> waiting = new HashMap<>();

        private long tasksMade;
        private long tasksKept;

        Recording(CellReader parser, Spool kept) {
            this.parser = parser;
            this.kept = kept;
        }

        @Override
        public Workers.@Nullable Task<List<Cells>> next() throws IOException {
            Workers.Task<List<Cells>> parse = parser.next();
            inputBytes = input.position();
            if (parse == null || abandoned) {
                return parse;
            }
            long number = tasksMade++;
            return new SizedTask<>(parse.bytes(), () -> {
                List<Cells> parsed = parse.run();
                List<Batch> batches = new ArrayList<>();
                for (Cells cells : parsed) {
                    if (cells.badRows().isEmpty() && cells.blankRows() == 0) {
                        batches.add(SpooledCells.toBatch(cells));
                    } else {
                        abandoned = true;
                    }
                }
                keep(number, batches);
                return parsed;
            });
        }

        private synchronized void keep(long number, List<Batch> batches) {
            waiting.put(number, batches);
            long before = kept.bytes();
            try {
                while (!abandoned && waiting.containsKey(tasksKept)) {
                    Objects.requireNonNull(waiting.remove(tasksKept++)).forEach(kept::write);
                }
            } catch (EtlException diskIsFull) {
                // The input is still there to be parsed again.
                abandoned = true;
            }
            if (abandoned || allowance.bytes.addAndGet(kept.bytes() - before) > MOST_BYTES_IN_RUN) {
                abandoned = true;
                waiting.clear();
                kept.close();
            }
        }

        @Override
        public void close() throws IOException {
            parser.close();
        }
    }

    private CellReader replay(Spool kept) {
        BatchStream batches = kept.read();
        AtomicLong rows = new AtomicLong();
        return CellReader.of(() -> {}, () -> {
            Batch batch = batches.next();
            long done = rows.addAndGet(batch == null ? 0 : batch.size());
            input.moveTo(done == kept.rows() ? inputBytes : (long) ((double) inputBytes * done / kept.rows()));
            // Offsets and vectors take about twice what the batch does.
            return batch == null
                    ? null
                    : new SizedTask<>(3 * batch.retainedBytes(), () -> List.of(SpooledCells.toCells(batch)));
        });
    }
}
