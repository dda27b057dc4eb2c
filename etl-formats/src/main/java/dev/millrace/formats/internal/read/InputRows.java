package dev.millrace.formats.internal.read;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.Problem;
import dev.millrace.formats.FileTable;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.input.TableOptions;
import dev.millrace.formats.internal.layout.Layout;
import dev.millrace.formats.internal.layout.Table;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.text.Names;
import dev.millrace.internal.typing.FileColumns;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Opens the inputs of one source, each as a table. */
public final class InputRows {
    private static final String ONLY_TABLE = "table 1";

    final ReadOptions options;
    final RunContext context;
    final SharedLayouts layouts = new SharedLayouts();
    final Feeds feeds;
    private final boolean allowMissingColumns;

    /** Takes whether a header may lack a column of the declared schema, and what the files of the source have in common. */
    public InputRows(ReadOptions options, boolean allowMissingColumns, RunContext context, Feeds feeds) {
        this.feeds = feeds;
        this.options = options;
        this.allowMissingColumns = allowMissingColumns;
        this.context = context;
    }

    /** Learns an input's columns, and leaves nothing open. */
    public Rows open(Input bytes, Format format) {
        MeteredInput input = new MeteredInput(bytes, context);
        input.hold(true);
        try {
            CellFile file = inspect(input, format);
            return file == null
                    ? new TypedRows(this, input, (TypedFormat) format)
                    : new CellRows(this, input, format.name(), file, null);
        } catch (IOException e) {
            throw Input.unreadable(input.name(), e);
        } finally {
            input.hold(false);
        }
    }

    /** Finds the table to read; null if the format states its own types. */
    @Nullable
    public CellFile inspect(Input bytes, Format format) throws IOException {
        Input input = new MeteredInput(bytes, context);
        ReadOptions own = optionsFor(input);
        List<GridFile> grids = format instanceof CellFormat cells ? cells.grids(input, own) : List.of();
        if (!grids.isEmpty()) {
            Table table = new Layout(input, own, context.workers()).choose(grids, true);
            return ((GridFile) table.grid()).file(table);
        }
        refuseOptions(input, format, own.table());
        return format instanceof CellFormat cells ? cells.inspect(input, own) : null;
    }

    /** Lists the tables of an input. */
    public List<FileTable> tables(Input bytes, Format format) {
        Input input = new MeteredInput(bytes, context);
        try {
            List<GridFile> grids = format instanceof CellFormat cells ? cells.grids(input, options) : List.of();
            if (!grids.isEmpty()) {
                return new Layout(input, options, context.workers())
                        .tables(grids).stream()
                                .map(table -> new FileTable(
                                        table.name(), table.header().columns()))
                                .toList();
            }
            refuseOptions(input, format, options.table());
            return format.listsTables()
                    ? format.tables(input, options)
                    : List.of(new FileTable(
                            ONLY_TABLE, open(bytes, format).schema().names()));
        } catch (IOException e) {
            throw Input.unreadable(input.name(), e);
        }
    }

    private ReadOptions optionsFor(Input input) {
        return options.table().name() == null
                ? options
                : options.withTable(options.table().within(input.name()));
    }

    /** Refuses the options that only a grid can obey. */
    private static void refuseOptions(Input input, Format format, TableOptions table) {
        String name = table.name();
        Optional<String> inapplicable = format.inapplicable(table);
        if (inapplicable.isPresent()) {
            throw Errors.mistake(
                    inapplicable.get() + " is for CSV files and sheets, and cannot apply to " + input.name()
                            + ", which is " + format.name()
                            + ". Leave it out, or read such files with a source of their own.");
        } else if (!format.listsTables() && name != null && !name.equals(ONLY_TABLE)) {
            throw table.needlessName(input.name());
        }
    }

    /** Refuses a header that lacks a declared column, unless that is allowed. */
    void requireDeclared(String file, List<String> header, FileColumns columns) {
        int[] positions = columns.positionsIn(header);
        List<Problem> problems = new ArrayList<>();
        for (int column = 0; column < positions.length && !allowMissingColumns; column++) {
            if (positions[column] < 0) {
                String name = columns.schema().column(column).name();
                String message = "The file has no column " + Messages.quote(name) + ".";
                problems.add(new Problem(new Origin(file, 0), name, null, Problem.Code.MISSING, message));
            }
        }
        if (!problems.isEmpty()) {
            String name = String.valueOf(problems.get(0).column());
            String message = file + " has no column " + Messages.quote(name) + ", which the schema declares."
                    + new Names(columns.leftOut(header)).suggestion(name) + " Its columns are "
                    + Messages.quoteAll(header) + ". Say allowMissingColumns() to fill it with null.";
            throw new EtlException(EtlException.Kind.BAD_INPUT, message, null, null, problems);
        }
    }

    void noteLeftOut(String file, List<String> names) {
        if (!names.isEmpty()) {
            context.note(file + ": left out " + Messages.quoteAll(names) + ", which the schema does not declare.");
        }
    }
}
