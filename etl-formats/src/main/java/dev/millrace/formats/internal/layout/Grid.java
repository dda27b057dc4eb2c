package dev.millrace.formats.internal.layout;

import dev.millrace.formats.internal.input.Input;
import dev.millrace.spi.Workers;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Rows and columns among which tables lie: a CSV file or a sheet. It holds nothing open. */
public interface Grid extends Serializable {
    /** Starts reading the rows that are not blank, from a line on. */
    Reader rows(Input input, long firstLine) throws IOException;

    /** Returns the name of a sheet; empty for a file of text. */
    default String name() {
        return "";
    }

    default boolean isHidden() {
        return false;
    }

    /** One pass over the rows: {@code next} gives the work that makes some more, and null at the end. */
    record Reader(IOSupplier<Workers.@Nullable Task<List<Row>>> next, Closeable resource) implements Closeable {
        @Override
        public void close() throws IOException {
            resource.close();
        }
    }
}
