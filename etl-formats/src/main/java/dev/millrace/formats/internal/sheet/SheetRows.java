package dev.millrace.formats.internal.sheet;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;

/** One pass over the rows of a sheet that are not blank, in order. */
public abstract class SheetRows implements Closeable {
    protected final List<SheetCell> cells = new ArrayList<>();
    protected long line;

    /** Moves to the next row, and tells whether there is one. */
    public abstract boolean next() throws IOException;

    /** Returns the row's number, as Excel shows it. */
    public long line() {
        return line;
    }

    /** Returns the row's cells from left to right, until the next move. */
    public List<SheetCell> cells() {
        return cells;
    }

    /** Returns the share of the sheet that lies behind, if that is known. */
    public OptionalDouble share() {
        return OptionalDouble.empty();
    }

    /** Checks, after the last row, the parts of the workbook that the rows have drawn on. */
    public void verify() throws IOException {}

    /** Returns the row as text, with an empty one for each gap. */
    public List<String> texts() {
        List<String> texts = new ArrayList<>(Collections.nCopies(
                cells.isEmpty() ? 0 : cells.get(cells.size() - 1).column() + 1, ""));
        cells.forEach(cell -> texts.set(cell.column(), cell.text()));
        return texts;
    }
}
