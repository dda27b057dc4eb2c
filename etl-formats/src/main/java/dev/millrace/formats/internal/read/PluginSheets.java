package dev.millrace.formats.internal.read;

import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.sheet.NumberFormat;
import dev.millrace.formats.internal.sheet.SerialDates;
import dev.millrace.formats.internal.sheet.Sheet;
import dev.millrace.formats.internal.sheet.SheetCell;
import dev.millrace.formats.internal.sheet.SheetRows;
import dev.millrace.formats.spi.SheetFormat;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.typing.CellKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a {@link SheetFormat} as grids. */
record PluginSheets(SheetFormat format) implements PluginFormat, GridFormat {

    @Override
    public List<GridFile> grids(Input input, ReadOptions options) throws IOException {
        List<GridFile> grids = new ArrayList<>();
        try (PluginFile file = new PluginFile(input, options)) {
            for (SheetFormat.Sheet sheet : format.sheets(file)) {
                grids.add(new SheetGrid(
                        new PluginSheet(format, grids.size(), sheet.name(), !sheet.hidden(), sheet.epoch()), options));
            }
        }
        if (grids.isEmpty()) {
            throw Errors.badInput(input.name() + " has no sheet of cells.");
        }
        return grids;
    }

    private record PluginSheet(SheetFormat format, int index, String name, boolean visible, SheetFormat.Epoch epoch)
            implements Sheet {
        @Override
        public SheetRows open(Input workbook, ReadOptions options) throws IOException {
            PluginFile file = new PluginFile(workbook, options);
            try {
                return new PluginRows(
                        file,
                        format.open(file, index),
                        new SerialDates(
                                epoch == SheetFormat.Epoch.EXCEL_1904,
                                epoch == SheetFormat.Epoch.LIBRE_OFFICE
                                        ? SerialDates.Writer.LIBRE_OFFICE
                                        : SerialDates.Writer.OTHER));
            } catch (IOException | RuntimeException e) {
                file.close();
                throw e;
            }
        }
    }

    private static final class PluginRows extends SheetRows implements SheetFormat.CellBuilder {
        private final PluginFile file;
        private final SheetFormat.SheetReader reader;
        private final SerialDates dates;
        private final Map<SheetFormat.NumberStyle, NumberFormat> formats = new HashMap<>();

        PluginRows(PluginFile file, SheetFormat.SheetReader reader, SerialDates dates) {
            this.file = file;
            this.reader = reader;
            this.dates = dates;
        }

        @Override
        public boolean next() throws IOException {
            while (reader.next(this)) {
                if (SheetCell.anyFilled(cells)) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public void close() throws IOException {
            try (file) {
                reader.close();
            }
        }

        @Override
        public void start(long row) {
            line = row;
            cells.clear();
        }

        @Override
        public void text(int column, String text) {
            add(new SheetCell(column, CellKind.TEXT, text, null));
        }

        @Override
        public void number(int column, double number, SheetFormat.NumberStyle style, boolean computed) {
            NumberFormat format = formats.computeIfAbsent(
                    style,
                    own -> own.code() == null
                            ? NumberFormat.builtIn(String.valueOf(own.id()))
                            : NumberFormat.of(own.code()));

            String stored = number == (long) number && Math.abs(number) < 1e15
                    ? Long.toString((long) number)
                    : Double.toString(number);
            add(format.read(column, stored, computed, dates));
        }

        @Override
        public void bool(int column, boolean value) {
            add(new SheetCell(column, CellKind.BOOLEAN, String.valueOf(value), null));
        }

        @Override
        public void error(int column, String code) {
            add(SheetCell.error(column, code));
        }

        @Override
        public void uncomputed(int column) {
            add(SheetCell.uncomputed(column));
        }

        private void add(SheetCell cell) {
            int at = cells.size();
            while (at > 0 && cells.get(at - 1).column() >= cell.column()) {
                at--;
            }
            if (at < cells.size() && cells.get(at).column() == cell.column()) {
                cells.set(at, cell);
            } else {
                cells.add(at, cell);
            }
        }
    }
}
