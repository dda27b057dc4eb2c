package dev.millrace.formats.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.Origin;
import dev.millrace.formats.Limits;
import dev.millrace.formats.internal.input.Limit;
import dev.millrace.internal.typing.CellColumn;
import dev.millrace.internal.typing.CellKind;
import dev.millrace.internal.typing.Cells;
import dev.millrace.internal.value.JsonWriter;
import dev.millrace.spi.BadRow;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Origins;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects cells from a parser that goes token by token, and cuts them into pieces of a batch's size. It enforces the
 * limits on fields, rows and columns. Not thread-safe.
 *
 * <p>A row is {@link #startRow}, then {@code add} for some columns in any order, then {@link #endRow} or
 * {@link #rejectRow}. Columns that a row leaves out are null.
 */
public final class CellsBuilder {
    /** Keeps the arrays of a piece clear of the size at which the collector treats them as huge. */
    private static final int PIECE_BYTES = 384 << 10;

    private static final int PIECE_CELLS = 128 << 10;

    private final String file;
    private final Limits limits;
    private final Map<String, Integer> positions = new HashMap<>();
    private final List<Slots> columns = new ArrayList<>();
    private final BitSet inPiece = new BitSet();
    private List<Cells> pieces = new ArrayList<>();
    private List<BadRow> badRows = new ArrayList<>();
    private byte[] bytes = new byte[1024];
    private long[] lines = new long[16];
    private int used;
    private int rows;
    private int width;
    private long badBytes;
    private long line;
    private int rowStart;
    private @Nullable BadRow fault;

    public CellsBuilder(String file, Limits limits) {
        this.file = file;
        this.limits = limits;
    }

    /** Returns the position of a column, adding it if it is new. Positions hold for the builder's whole life. */
    public int column(String name) {
        Integer known = positions.get(name);
        if (known != null) {
            return known;
        }
        Limit.COLUMNS.check(columns.size() + 1L, limits, file, line);
        positions.put(name, columns.size());
        columns.add(new Slots(name));
        return columns.size() - 1;
    }

    public void startRow(long startLine) {
        line = startLine;
        rowStart = used;
        fault = null;
    }

    /** Tells whether the current row has a cell in a column already, other than a null. */
    public boolean has(int column) {
        byte[] kinds = columns.get(column).kinds;
        return rows < kinds.length && kinds[rows] != 0;
    }

    /** Adds a null, so that the column exists even if it never has a value. */
    public void addNull(int column) {
        set(column, CellKind.NULL, used);
    }

    /** Adds a cell of valid UTF-8. */
    public void add(int column, CellKind kind, byte[] source, int start, int end) {
        makeRoom(end - start);
        System.arraycopy(source, start, bytes, used, end - start);
        set(column, kind, used + end - start);
    }

    /** Adds a cell from a parser's buffer, with no object if it is ASCII. */
    public void add(int column, CellKind kind, char[] source, int offset, int length) {
        makeRoom(length);
        byte[] target = bytes;
        int start = used;
        int all = 0;
        for (int index = 0; index < length; index++) {
            char character = source[offset + index];
            all |= character;
            target[start + index] = (byte) character;
        }
        if (all < 0x80) {
            set(column, kind, start + length);
        } else {
            add(column, kind, new String(source, offset, length));
        }
    }

    /** Adds a cell. Half of a surrogate pair makes the row bad. */
    public void add(int column, CellKind kind, String text) {
        if (!JsonWriter.isUnicode(text)) {
            String name = columns.get(column).name;
            String reason = "the value holds half of a surrogate pair, which is not Unicode text";
            markBad(name, reason, JsonWriter.write(Map.of(name, text)));
        }
        byte[] encoded = text.getBytes(UTF_8);
        add(column, kind, encoded, 0, encoded.length);
    }

    /** Has {@link #endRow} reject the current row, unless an earlier fault does. */
    public void markBad(@Nullable String column, String reason, String text) {
        fault = fault != null ? fault : new BadRow(new Origin(file, line), column, reason, text, null);
    }

    public void endRow() {
        if (fault != null) {
            rejectRow(fault.column(), fault.reason(), fault.row());
            return;
        }
        if (rows == lines.length) {
            lines = Arrays.copyOf(lines, rows * 2);
        }
        lines[rows++] = line;
        cutIfFull();
    }

    /** Drops the cells of the current row, so that it can be started again. */
    public void dropRow() {
        inPiece.stream().filter(this::has).forEach(position -> columns.get(position).kinds[rows] = 0);
        used = rowStart;
    }

    /** Drops the cells of the current row and records it as bad, with a reason and a text as {@link BadRow} has them. */
    public void rejectRow(@Nullable String column, String reason, String text) {
        dropRow();
        badRows.add(new BadRow(new Origin(file, line), column, reason, text, null));
        badBytes += text.length();
        cutIfFull();
    }

    /** Tells whether a whole piece is ready, so that a parser that reads on the run's thread should hand it over. */
    public boolean isFull() {
        return !pieces.isEmpty();
    }

    /** Returns the rows since the last call, between rows; an empty list if there are none. */
    public List<Cells> build() {
        cut();
        List<Cells> built = pieces;
        pieces = new ArrayList<>();
        return built;
    }

    private void makeRoom(int length) {
        long needed = (long) used + length;
        Limit.FIELD_BYTES.check(length, limits, file, line);
        Limit.ROW_BYTES.check(needed - rowStart, limits, file, line);
        if (needed > bytes.length) {
            long roomy =
                    needed > PIECE_BYTES ? needed + needed / 8 : Math.min(needed * 2, PIECE_BYTES + PIECE_BYTES / 8);
            bytes = Arrays.copyOf(bytes, (int) roomy);
        }
    }

    private void set(int column, CellKind kind, int end) {
        Slots slots = columns.get(column);
        if (rows >= slots.kinds.length) {
            width += inPiece.get(column) ? 0 : 1;
            inPiece.set(column);
            slots.resize(Math.max(Math.max(16, slots.lastRows), rows * 2));
        }
        slots.starts[rows] = used;
        slots.ends[rows] = end;
        slots.kinds[rows] = kind.code();
        used = end;
    }

    private void cutIfFull() {
        if (rows + badRows.size() >= Batch.TARGET_ROWS
                || used + badBytes >= PIECE_BYTES
                || (long) rows * width >= PIECE_CELLS) {
            cut();
        }
    }

    private void cut() {
        if (rows == 0 && badRows.isEmpty()) {
            return;
        }
        List<String> names = new ArrayList<>();
        List<CellColumn> cells = new ArrayList<>();
        inPiece.stream().mapToObj(columns::get).forEach(slots -> {
            names.add(slots.name);
            cells.add(slots.handOver(bytes, rows));
        });
        pieces.add(new Cells(rows, names, cells, Origins.of(file, Arrays.copyOf(lines, rows)), badRows, 0));
        badRows = new ArrayList<>();
        bytes = new byte[0];
        inPiece.clear();
        used = 0;
        rows = 0;
        width = 0;
        badBytes = 0;
    }

    /** The cells of one column in the current piece. */
    private static final class Slots {
        final String name;
        int[] starts = {};
        int[] ends = {};
        byte[] kinds = {};
        int lastRows;

        Slots(String name) {
            this.name = name;
        }

        void resize(int rows) {
            starts = Arrays.copyOf(starts, rows);
            ends = Arrays.copyOf(ends, rows);
            kinds = Arrays.copyOf(kinds, rows);
        }

        CellColumn handOver(byte[] bytes, int rows) {
            if (kinds.length < rows) {
                resize(rows);
            }
            CellColumn cells = new CellColumn(bytes, starts, ends, kinds, 0, 1);
            lastRows = rows;
            resize(0);
            return cells;
        }
    }
}
