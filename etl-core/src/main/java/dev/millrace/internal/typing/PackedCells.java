package dev.millrace.internal.typing;

import dev.millrace.spi.Origins;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The good rows of some cells as one array, for a temporary file. Lengths take a byte each, unless they are large. */
public final class PackedCells {
    private static final int LONG_LENGTH = 0xFF;

    private PackedCells() {}

    /** Packs the rows' lines and cells, but not the names of the columns. */
    public static byte[] pack(Cells cells) {
        int rows = cells.size();
        int size = Integer.BYTES + rows * Long.BYTES;
        for (CellColumn column : cells.columns()) {
            for (int row = 0, cell = column.first; row < rows; row++, cell += column.stride) {
                int length = column.ends[cell] - column.starts[cell];
                size = Math.addExact(
                        size, column.kinds[cell] == 0 ? 1 : 2 + length + (length < LONG_LENGTH ? 0 : Integer.BYTES));
            }
        }
        ByteBuffer packed = ByteBuffer.allocate(size).putInt(rows);
        for (int row = 0; row < rows; row++) {
            packed.putLong(cells.origins().line(row));
        }
        int at = packed.position();
        for (CellColumn column : cells.columns()) {
            at = pack(column, rows, packed.array(), at);
        }
        return packed.array();
    }

    /** Returns cells that lie in the given array. */
    public static Cells unpack(byte[] packed, String file, List<String> names) {
        ByteBuffer buffer = ByteBuffer.wrap(packed);
        int rows = buffer.getInt();
        long[] lines = new long[rows];
        buffer.asLongBuffer().get(lines);
        int at = buffer.position() + rows * Long.BYTES;
        List<CellColumn> columns = new ArrayList<>();
        while (columns.size() < names.size()) {
            CellColumn column = new CellColumn(packed, new int[rows], new int[rows], new byte[rows], 0, 1);
            at = unpack(column, at);
            columns.add(column);
        }
        return new Cells(rows, names, columns, Origins.of(file, lines), List.of(), 0);
    }

    private static int pack(CellColumn column, int rows, byte[] packed, int start) {
        int at = start;
        for (int row = 0, cell = column.first; row < rows; row++, cell += column.stride) {
            packed[at++] = column.kinds[cell];
            if (column.kinds[cell] != 0) {
                int length = column.ends[cell] - column.starts[cell];
                packed[at++] = (byte) Math.min(length, LONG_LENGTH);
                if (length >= LONG_LENGTH) {
                    ByteBuffer.wrap(packed).putInt(at, length);
                    at += Integer.BYTES;
                }
                System.arraycopy(column.bytes, column.starts[cell], packed, at, length);
                at += length;
            }
        }
        return at;
    }

    private static int unpack(CellColumn column, int start) {
        byte[] packed = column.bytes;
        int at = start;
        for (int row = 0; row < column.kinds.length; row++) {
            column.kinds[row] = packed[at++];
            if (column.kinds[row] != 0) {
                int length = packed[at++] & 0xFF;
                if (length == LONG_LENGTH) {
                    length = ByteBuffer.wrap(packed).getInt(at);
                    at += Integer.BYTES;
                }
                column.starts[row] = at;
                at += length;
                column.ends[row] = at;
            }
        }
        return at;
    }
}
