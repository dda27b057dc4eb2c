package dev.millrace.formats.internal.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.typing.CellColumn;
import dev.millrace.internal.typing.CellKind;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.BadRow;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the rest of a table to the shape of its plain first rows, at next to no cost. It decides nothing: a row that may
 * be no data only sends the whole file to {@link Layout}.
 */
public record Watch(Header header, Shape shape, boolean allData) implements Serializable {
    /** A shorter group would have shown among the first rows. */
    private static final int GROUP_ROWS = RowWindow.WITNESSES - 5;

    private static final int MOST_AVERAGED = 500;

    /** Tells whether some rows may hold another header, a comment or a total. Any thread may ask. */
    public boolean suspects(Cells cells) {
        long previous = -2;
        for (BadRow bad : cells.badRows()) {
            if (bad.origin().line() == previous + 1 || bad.row().startsWith("#")) {
                return true;
            }
            previous = bad.origin().line();
        }
        IntStream valueColumns = IntStream.of(shape.columns(Cell.Kind::isValue));
        int guard = valueColumns.filter(shape.full()::get).findFirst().orElse(-1);
        CellColumn values = column(cells, guard);
        for (int row = 0; values != null && row < cells.size(); row++) {
            if (!values.isFigure(row) && mayBeOdd(cells, values, row) && isOdd(row(cells, row))) {
                return true;
            }
        }
        // Where no value would show it, the header is sought by its last name.
        int last = header.fewestFields() - 1;
        String name = guard < 0 || guard > last ? "" : header.written().get(guard);
        boolean shows = Cell.of(name, '.').kind() == Cell.Kind.WORD;
        CellColumn names = shows || header.line() == 0 || last < 1 ? null : column(cells, last);
        if (names != null && names.find(header.written().get(last).getBytes(UTF_8), 0, cells.size()) < cells.size()) {
            return true;
        }
        for (int column = 0; !allData && column < Math.min(guard, 4); column++) {
            CellColumn labels = column(cells, column);
            for (int row = 0; labels != null && row < cells.size(); row++) {
                if (mayBeTotal(labels, row)
                        && Label.of(cell(labels, row).text()) != Label.NONE
                        && summarizes(cells, row, false)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Tells whether the last of some rows, which end the file, may be no data. */
    public boolean suspectsEnd(Cells cells) {
        int last = cells.size() - 1;
        long lastLine = last < 0 ? 0 : cells.origins().line(last);
        if (last < 0 || cells.badRows().stream().anyMatch(bad -> bad.origin().line() > lastLine)) {
            return !allData;
        }
        Row row = row(cells, last);
        boolean apart = row.filled == 1 || row.isDetail() || isOdd(row) || row.label.compareTo(Label.TOTAL) >= 0;
        boolean large = !row.kind(shape.key()).isValue()
                && (shape.kind(shape.key()).isValue()
                        || (last < MOST_AVERAGED && summarizes(cells, last, true))
                        || IntStream.rangeClosed(Math.max(0, last - 2), last)
                                .anyMatch(at -> summarizes(cells, at, false)));
        return !allData && shape.width() > 1 && (apart || large);
    }

    /** Blanks, signs and marks of missing values are common, and must cost little. */
    private boolean mayBeOdd(Cells cells, CellColumn values, int row) {
        if (values.kind(row) == CellKind.NULL || values.length(row) == 0) {
            CellColumn first = column(cells, 0);
            return first == null
                    || first.kind(row) == CellKind.NULL
                    || (first.length(row) > 0 && first.byteAt(row, 0) == '#');
        }
        byte start = values.byteAt(row, 0);
        boolean isDashes = start == '-' && values.byteAt(row, values.length(row) - 1) == '-';
        return (start < 0 || start >= 'A' || start == '#' || isDashes)
                && cell(values, row).kind().isText();
    }

    private boolean isOdd(Row row) {
        boolean isComment = row.isRule() || (row.filled == 1 && row.text(0).startsWith("#"));
        boolean isTotal = row.label != Label.NONE && shape.hasBlanks(row, shape.full());
        return isComment || isTotal || shape.names(row) > 0 || shape.isLabelled(row);
    }

    /** Tells whether a row has a number that is about as large as the sum of those around it, or is the mean of those above. */
    private boolean summarizes(Cells cells, int index, boolean mayBeMean) {
        int from = mayBeMean ? 0 : Math.max(0, index - GROUP_ROWS);
        int to = mayBeMean ? index : Math.min(cells.size(), from + GROUP_ROWS);
        for (int at : shape.columns(kind -> kind == Cell.Kind.NUMBER)) {
            CellColumn column = column(cells, at);
            double own = cell(column, index).number(), sum = 0, largest = 0;
            for (int row = from; row < to && own != 0; row++) {
                double number = row == index ? 0 : cell(column, row).number();
                sum += number;
                largest = Math.max(largest, Math.abs(number));
            }
            boolean isMean = mayBeMean && own % 1 != 0 && Math.abs(own - sum / to) <= 0.05;
            if (isMean || (Math.abs(own) > largest && Math.abs(own) > 0.9 * Math.abs(sum))) {
                return true;
            }
        }
        return false;
    }

    private static boolean mayBeTotal(CellColumn labels, int row) {
        int length = labels.kind(row) == CellKind.NULL ? 0 : labels.length(row);
        boolean endsInL = length > 2 && (labels.byteAt(row, length - 1) | ' ') == 'l';
        boolean endsAsTotal = endsInL && (labels.byteAt(row, length - 2) | ' ') == 'a';
        return endsAsTotal || (length > 2 && Label.mayStartTotal(labels.byteAt(row, 0), labels.byteAt(row, 1)));
    }

    private static Cell cell(@Nullable CellColumn column, int row) {
        return Cell.of(column == null ? "" : Objects.requireNonNullElse(column.text(row, Row.LONGEST_CELL), ""), '.');
    }

    /** Some rows of a sheet lack the columns that they all leave empty. */
    private @Nullable CellColumn column(Cells cells, int column) {
        List<String> names = header.names();
        boolean isSame = column < 0 || column >= names.size() || cells.names().size() == names.size();
        int at = isSame ? column : cells.names().indexOf(names.get(column));
        return at < 0 || column >= names.size() ? null : cells.columns().get(at);
    }

    private Row row(Cells cells, int row) {
        List<String> texts = IntStream.range(0, header.names().size())
                .mapToObj(at -> cell(column(cells, at), row).text())
                .toList();
        return new Row(0, 0, texts, Row.ANY_FIELDS, false, '.');
    }
}
