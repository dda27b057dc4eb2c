package dev.millrace.formats.internal.read;

import dev.millrace.Column;
import dev.millrace.formats.internal.input.Aliases;
import dev.millrace.formats.internal.layout.Header;
import dev.millrace.internal.plan.WrittenFile;
import dev.millrace.internal.text.Names;
import dev.millrace.internal.thread.Threads;
import dev.millrace.internal.typing.CellColumn;
import dev.millrace.internal.typing.CellKind;
import dev.millrace.internal.typing.Cells;
import dev.millrace.internal.typing.FileColumns;
import dev.millrace.internal.value.PlainText;
import dev.millrace.spi.BadRow;
import dev.millrace.spi.TextFormat;
import dev.millrace.spi.Workers;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Reads the cells of a file's bad rows once more, with no types, no marks for null and no step in between. */
record CellsAsWritten(
        IOSupplier<CellReader> passes,
        CellFile file,
        @Nullable Header header,
        Aliases.InFile aliases,
        FileColumns columns)
        implements WrittenFile {

    @Override
    public Map<String, String> headers() {
        Map<String, String> headers = new LinkedHashMap<>();
        if (header == null) {
            columns.schema().names().forEach(name -> headers.put(name, aliases.written(name)));
            return headers;
        }
        for (int column = 0; column < header.names().size(); column++) {
            String name = aliases.rename(header.names().get(column));
            String written = header.written().get(column);
            if (!written.isEmpty() || columns.schema().names().contains(name)) {
                headers.put(name, written.isEmpty() ? name : written);
            }
        }
        return headers;
    }

    /** Without the decimal commas of the other rows, 1.250 would be read as a fraction, so it becomes 1250. */
    @Override
    public Map<String, String> unambiguous(Map<String, String> cells) {
        Map<String, String> written = new HashMap<>(cells);
        for (Column column : columns.schema().columns()) {
            if ((column.type().isNumeric() || column.inference().doubted())
                    && column.inference().format().decimalMark() == TextFormat.DecimalMark.COMMA) {
                written.computeIfPresent(
                        column.name(),
                        (name, cell) ->
                                PlainText.LIKE_THOUSANDS.matcher(cell).matches() ? cell.replace(".", "") : cell);
            }
        }
        return written;
    }

    @Override
    public Cursor open() throws IOException {
        return new Lines(passes.get());
    }

    private final class Lines implements Cursor {
        private final CellReader reader;
        private final Names names = new Names(List.copyOf(headers().keySet()));
        private final Deque<Cells> pieces = new ArrayDeque<>();
        private int row;
        private int unsplit;
        private long latestLine = -1;
        private @Nullable Map<String, String> latest;

        Lines(CellReader reader) {
            this.reader = reader;
        }

        @Override
        public @Nullable Map<String, String> rowOn(long line) throws IOException {
            if (line != latestLine) {
                latestLine = line;
                latest = next(line);
                latest = next(line) == null ? latest : null;
            }
            return latest;
        }

        /** Moves past the next row if it starts on a line, and past all that start before. */
        private @Nullable Map<String, String> next(long line) throws IOException {
            for (Cells cells = piece(); cells != null; cells = piece()) {
                List<BadRow> bad = cells.badRows();
                while (row < cells.size() && cells.origins().line(row) < line) {
                    row++;
                }
                while (unsplit < bad.size() && bad.get(unsplit).origin().line() < line) {
                    unsplit++;
                }
                if (row < cells.size() && cells.origins().line(row) == line) {
                    return cellsOf(cells, row++);
                } else if (unsplit < bad.size() && bad.get(unsplit).origin().line() == line) {
                    return fieldsOf(bad.get(unsplit++).row(), cells.names().isEmpty() ? names.list() : cells.names());
                } else if (row < cells.size() || unsplit < bad.size()) {
                    return null;
                }
                pieces.remove();
                row = 0;
                unsplit = 0;
            }
            return null;
        }

        private @Nullable Cells piece() throws IOException {
            while (pieces.isEmpty()) {
                Threads.checkInterrupt();
                Workers.Task<List<Cells>> task = reader.next();
                if (task == null) {
                    return null;
                }
                task.run().forEach(cells -> pieces.add(aliases.rename(cells)));
            }
            return pieces.element();
        }

        /** A number of a sheet or of JSON becomes text here, and must then be written as the file's other numbers are. */
        private Map<String, String> cellsOf(Cells cells, int index) {
            boolean comma = columns.format().decimalMark() == TextFormat.DecimalMark.COMMA;
            Map<String, String> texts = new HashMap<>();
            for (int column = 0; column < cells.names().size(); column++) {
                CellColumn values = cells.columns().get(column);
                String text = values.text(index, Cells.LONGEST_SHOWN);
                int position = names.find(cells.names().get(column));
                if (text != null && position >= 0) {
                    texts.put(
                            names.list().get(position),
                            comma && values.kind(index) == CellKind.NUMBER ? text.replace('.', ',') : text);
                }
            }
            return texts;
        }

        private Map<String, String> fieldsOf(String record, List<String> all) {
            List<String> fields = file.fields(record, all.size());
            Map<String, String> texts = new HashMap<>();
            for (int column = 0; column < Math.min(fields.size(), all.size()); column++) {
                if (!fields.get(column).isEmpty()) {
                    texts.put(all.get(column), fields.get(column));
                }
            }
            return texts;
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
