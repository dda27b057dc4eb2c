package dev.millrace.formats.internal.layout;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What most of some rows have in common.
 *
 * @param kinds for each column the kind of value that most of its cells have; else WORD, or EMPTY
 * @param full the columns that most rows fill
 * @param fields the median number of fields
 */
record Shape(List<Cell.Kind> kinds, BitSet full, int fields) implements Serializable {
    static Shape of(List<Row> rows) {
        int[] fields = new int[Math.max(1, rows.size())];
        int width = 0;
        for (int at = 0; at < rows.size(); at++) {
            fields[at] = rows.get(at).fields;
            width = Math.max(width, rows.get(at).reach);
        }
        Arrays.sort(fields);
        List<Cell.Kind> kinds = new ArrayList<>();
        BitSet full = new BitSet();
        for (int column = 0; column < width; column++) {
            int filled = 0, texts = 0, numbers = 0, dates = 0, flags = 0;
            for (Row row : rows) {
                Cell.Kind kind = row.kind(column);
                filled += kind == Cell.Kind.EMPTY ? 0 : 1;
                texts += kind.isText() && row.label == Label.NONE ? 1 : 0;
                numbers += kind == Cell.Kind.NUMBER ? 1 : 0;
                dates += kind == Cell.Kind.DATE ? 1 : 0;
                flags += kind == Cell.Kind.FLAG ? 1 : 0;
            }
            boolean values = Math.max(flags, numbers + dates) >= Math.max(1, 2 * texts);
            Cell.Kind value =
                    flags > numbers + dates ? Cell.Kind.FLAG : dates > numbers ? Cell.Kind.DATE : Cell.Kind.NUMBER;
            kinds.add(values ? value : filled > 0 ? Cell.Kind.WORD : Cell.Kind.EMPTY);
            full.set(column, filled * 5 >= rows.size() * 3);
        }
        return new Shape(kinds, full, fields[fields.length / 2]);
    }

    int width() {
        return kinds.size();
    }

    boolean hasValues() {
        return kinds.stream().anyMatch(Cell.Kind::isValue);
    }

    Cell.Kind kind(int column) {
        return column < kinds.size() ? kinds.get(column) : Cell.Kind.EMPTY;
    }

    /** Returns the first column that most rows fill, where a label would stand. */
    int key() {
        return Math.max(0, full.nextSetBit(0));
    }

    int[] columns(Predicate<Cell.Kind> wanted) {
        return IntStream.range(0, width()).filter(at -> wanted.test(kind(at))).toArray();
    }

    /** Counts a row's cells that hold the kind of value that their column does. */
    int values(Row row) {
        return row.count(column -> kind(column).isValue() && row.kind(column) == kind(column));
    }

    /** Counts a row's cells that may name a column of values: text, dates above numbers, and years in a series. */
    int names(Row row) {

        return values(row) == 0 || row.hasYears() ? inValueColumns(row) : 0;
    }

    /** Counts a row's cells in the columns of values, other than marks of a missing one. */
    int inValueColumns(Row row) {
        return row.count(column -> kind(column).isValue() && row.kind(column) != Cell.Kind.MISSING);
    }

    /** Tells whether a row starts with a word where the others have a date or a number. */
    boolean isLabelled(Row row) {
        int column = Math.max(row.first, key());
        return kind(column).isValue() && row.kind(column) == Cell.Kind.WORD;
    }

    /** Tells whether a row leaves blank the key, a text or a date among some columns. */
    boolean hasBlanks(Row row, BitSet among) {
        IntPredicate isBlank = at -> !row.has(at) && (kind(at) != Cell.Kind.NUMBER || at == key());
        return row.filled < Math.max(row.reach, among.length())
                && among.stream().anyMatch(isBlank);
    }
}
