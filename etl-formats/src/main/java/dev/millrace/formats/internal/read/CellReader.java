package dev.millrace.formats.internal.read;

import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.Workers;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.OptionalDouble;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** One pass over the rows of an input, on the run's own thread. */
public interface CellReader extends Closeable {
    /**
     * Returns the work of splitting the next rows, which any thread may do; null at the end. A format that cannot be cut
     * into chunks parses here, and returns a task that only hands its cells over.
     */
    Workers.@Nullable Task<List<Cells>> next() throws IOException;

    /** Returns the share of the input that lies behind, for a reader that does not take its bytes from first to last. */
    default OptionalDouble share() {
        return OptionalDouble.empty();
    }

    /** Returns a reader that gets its tasks from a function, and closes what that reads. */
    static CellReader of(Closeable input, IOSupplier<Workers.@Nullable Task<List<Cells>>> tasks) {
        return new CellReader() {
            @Override
            public Workers.@Nullable Task<List<Cells>> next() throws IOException {
                return tasks.get();
            }

            @Override
            public void close() throws IOException {
                input.close();
            }
        };
    }
}
