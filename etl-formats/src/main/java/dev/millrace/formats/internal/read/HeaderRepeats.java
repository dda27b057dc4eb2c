package dev.millrace.formats.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.typing.CellColumn;
import dev.millrace.internal.typing.Cells;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the header among the data, where files were joined end to end or a report was printed in pages. */
final class HeaderRepeats {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final Header header;
    private final String lastName;
    private final byte[] lastWritten;

    HeaderRepeats(Header header) {
        this.header = header;
        this.lastName = header.names().get(header.namedWidth() - 1);
        this.lastWritten = header.written().get(header.namedWidth() - 1).getBytes(UTF_8);
    }

    /** Returns the lines of the rows that repeat the header, in order. */
    List<Long> linesIn(Cells cells) {
        int position = cells.names().indexOf(lastName);
        if (position < 0) {
            return List.of();
        }
        CellColumn last = cells.columns().get(position);
        List<Long> lines = new ArrayList<>();
        for (int row = 0; row < cells.size(); row++) {
            if (last.holds(row, lastWritten) && isHeader(cells, row)) {
                lines.add(cells.origins().line(row));
            }
        }
        return lines;
    }

    private boolean isHeader(Cells cells, int row) {
        HeadRow texts = HeadRow.of(cells, row);
        return IntStream.range(0, cells.names().size()).allMatch(column -> {
            String written =
                    header.written().get(header.names().indexOf(cells.names().get(column)));
            String cell = texts.cell(column);
            return cell.equals(written)
                    || cell.equals(BYTE_ORDER_MARK + written)
                    || cell.equals(BYTE_ORDER_MARK + '"' + written + '"');
        });
    }
}
