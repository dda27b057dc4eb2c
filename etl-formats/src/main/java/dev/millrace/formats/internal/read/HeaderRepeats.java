package dev.millrace.formats.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.typing.CellColumn;
import dev.millrace.internal.typing.Cells;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Finds the header among the data, where files were joined end to end or a report was printed in pages. */
final class HeaderRepeats {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final Map<String, String> writtenByName = new HashMap<>();
    private final String lastName;
    private final byte[] lastWritten;

    HeaderRepeats(Header header) {
        for (int column = 0; column < header.names().size(); column++) {
            writtenByName.put(header.names().get(column), header.written().get(column));
        }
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
        int rows = cells.size();
        for (int row = last.find(lastWritten, 0, rows); row < rows; row = last.find(lastWritten, row + 1, rows)) {
            if (isHeader(cells, row)) {
                lines.add(cells.origins().line(row));
            }
        }
        return lines;
    }

    private boolean isHeader(Cells cells, int row) {

        return IntStream.range(0, cells.names().size()).allMatch(column -> {
            String written = writtenByName.get(cells.names().get(column));
            String cell = Objects.requireNonNullElse(cells.columns().get(column).text(row, Cells.LONGEST_SHOWN), "")
                    .strip();
            return cell.equals(written)
                    || cell.equals(BYTE_ORDER_MARK + written)
                    || cell.equals(BYTE_ORDER_MARK + '"' + written + '"');
        });
    }
}
