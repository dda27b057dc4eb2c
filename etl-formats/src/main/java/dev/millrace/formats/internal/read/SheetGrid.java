package dev.millrace.formats.internal.read;

import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.layout.Row;
import dev.millrace.formats.internal.layout.Table;
import dev.millrace.formats.internal.sheet.Sheet;
import dev.millrace.formats.internal.sheet.SheetRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A worksheet, whose rows are looked through for tables. */
public record SheetGrid(Sheet sheet, ReadOptions options) implements GridFile {
    private static final int CELLS_AT_A_TIME = 2000;

    @Override
    public String name() {
        return sheet.name();
    }

    @Override
    public boolean isHidden() {
        return !sheet.visible();
    }

    @Override
    public CellFile file(Table table) {
        return new SheetFile(sheet, table, options);
    }

    @Override
    public Reader rows(Input input, long firstLine) throws IOException {
        SheetRows rows = sheet.open(input, options);
        return new Reader(
                () -> {
                    List<Row> some = new ArrayList<>();
                    for (int cells = 0; cells < CELLS_AT_A_TIME && rows.next(); ) {
                        if (rows.line() >= firstLine) {
                            List<String> texts = rows.texts();
                            texts.replaceAll(text -> text.substring(0, Math.min(text.length(), Row.LONGEST_CELL)));
                            some.add(new Row(rows.line(), rows.line() + 1, texts, Row.ANY_FIELDS, false, '.'));
                            cells += texts.size() + 1;
                        }
                    }
                    return some.isEmpty() ? null : () -> some;
                },
                rows);
    }
}
