package dev.millrace.formats.internal.distributed;

import dev.millrace.Schema;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.Limit;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.read.CellFile;
import dev.millrace.formats.internal.read.CellRows;
import dev.millrace.formats.internal.read.Feeds;
import dev.millrace.formats.internal.read.Format;
import dev.millrace.formats.internal.read.InputRows;
import dev.millrace.formats.internal.read.MeteredInput;
import dev.millrace.formats.internal.text.TextChunks;
import dev.millrace.internal.typing.Evidence;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What has been learnt of one input, for an engine that looks at it in one place and reads it, perhaps in splits, in
 * others.
 *
 * @param file the layout, unless the format states its own types
 * @param typed the columns, if it does
 * @param evidence that of all splits, once they have been scanned
 */
public record Survey(
        String name,
        long size,
        Format format,
        ReadOptions options,
        boolean allowMissingColumns,
        @Nullable CellFile file,
        @Nullable Schema typed,
        @Nullable Evidence evidence)
        implements Serializable {

    /** Finds an input's layout. */
    public static Survey of(
            Input input, Format format, ReadOptions options, boolean allowMissingColumns, RunContext context) {
        InputRows source = new InputRows(options, allowMissingColumns, context, new Feeds(null, ""));
        CellFile file;
        try {
            file = source.inspect(input, format);
        } catch (IOException e) {
            throw Input.unreadable(input.name(), e);
        }
        Schema typed = file == null ? source.open(input, format).schema() : null;
        return new Survey(input.name(), input.size(), format, options, allowMissingColumns, file, typed, null);
    }

    /** Cuts the input into splits of about {@code bytes}, or leaves it whole where its format cannot be cut. */
    public List<FileSplit> cut(Input input, long bytes, RunContext context) {
        TextChunks.Cuts cuts =
                file == null || size <= bytes ? null : file.cuts().orElse(null);
        try {
            return cuts == null ? List.of(FileSplit.WHOLE) : FileSplit.cut(input, cuts, options, bytes, context);
        } catch (IOException e) {
            throw Input.unreadable(name, e);
        }
    }

    public boolean needsScan() {
        return file != null
                && evidence == null
                && options.typing().schema() == null
                && !file.table().map(table -> table.header().names().isEmpty()).orElse(false);
    }

    public Evidence scan(Input input, FileSplit split, RunContext context) {
        CellFile layout = Objects.requireNonNull(file);
        Evidence found = new Evidence(List.of());
        Input part = new MeteredInput(split.of(input), context);
        CellRows.scan(part, layout, () -> layout.open(part), options, context, found);
        return found;
    }

    /** Adds the evidence of all splits, in order. */
    public Survey scanned(List<Evidence> ofSplits) {
        Evidence all = new Evidence(List.of());
        ofSplits.forEach(all::merge);
        Limit.COLUMNS.check(all.width(), options.limits(), name, 0);
        return new Survey(name, size, format, options, allowMissingColumns, file, typed, all);
    }

    /** Announces the input to a run, and returns its columns with no rows. It reads nothing. */
    public Rows describe(Feeds feeds, RunContext context) {
        if (typed != null) {
            context.expect(-1, size);
            return Rows.of(typed, demand -> () -> null);
        }
        return open(new Unread(name, size), FileSplit.WHOLE, feeds, context);
    }

    /** Takes the feeds to which all inputs of the source have been {@linkplain #describe described}. */
    public Rows open(Input input, FileSplit split, Feeds feeds, RunContext context) {
        InputRows source = new InputRows(options, allowMissingColumns, context, feeds);
        return file == null
                ? source.open(input, format)
                : new CellRows(source, split.of(input), format.name(), file, evidence);
    }

    private record Unread(String name, long size) implements Input {

        @Override
        public InputStream open() {
            throw new IllegalStateException(name + " is read elsewhere");
        }
    }
}
