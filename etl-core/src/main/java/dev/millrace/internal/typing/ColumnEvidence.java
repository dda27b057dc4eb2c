package dev.millrace.internal.typing;

import dev.millrace.spi.Origins;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the cells of one column show of its type. It is the same however the rows were cut into chunks. */
final class ColumnEvidence implements Serializable {
    private static final byte TEXT = CellKind.TEXT.code();
    private static final byte STRING = CellKind.STRING.code();
    private static final byte NUMBER = CellKind.NUMBER.code();

    /** The {@link Readings} that every cell allows. */
    int readings = Readings.ALL;
    /** The {@link Signs} of any cell. */
    int signs;

    final Digits eitherMark = new Digits();
    final Digits withPoint = new Digits();
    final Digits withComma = new Digits();

    /** Each cell that ruled out a reading, in order; so there are at most eight. */
    private final List<Narrowing> narrowings = new ArrayList<>(2);

    private @Nullable Example firstDoubt;

    private record Narrowing(int readings, Example cell) implements Serializable {}

    void add(CellColumn column, int rows, Origins origins, Classifier classifier) {
        for (int row = 0; row < rows; row++) {
            // Most cells can tell nothing new but their size, and are passed over quickly.
            if ((readings & ~Readings.NUMBERS) == 0) {
                row = skipIntegers(column, row, rows);
                row = isMarkShown() ? skipShortFractions(column, row, rows) : row;
                row = skipNumbersAndWords(column, row, rows, classifier.number);
            } else if ((readings & ~Readings.LOCAL) == 0 && !classifier.hasDatePattern()) {
                row = skipDates(column, row, rows);
            }
            if (row < rows && column.kind(row) != CellKind.NULL) {
                classify(column, row, origins, classifier);
            }
        }
    }

    /** Adds the evidence of later rows. */
    void merge(ColumnEvidence later) {
        for (Narrowing narrowing : later.narrowings) {
            if ((readings & ~narrowing.readings()) != 0) {
                narrow(narrowing.readings(), narrowing.cell());
            }
        }
        signs |= later.signs;
        firstDoubt = firstDoubt != null ? firstDoubt : later.firstDoubt;
        eitherMark.add(later.eitherMark);
        withPoint.add(later.withPoint);
        withComma.add(later.withComma);
    }

    /** Returns the cell that ruled out the last reading or, where some are left, the first that casts doubt on them. */
    @Nullable
    Example whyText() {
        return readings == 0 ? narrowings.get(narrowings.size() - 1).cell() : firstDoubt;
    }

    boolean startsTyped() {
        return !narrowings.isEmpty() && narrowings.get(0).readings() != 0;
    }

    private void classify(CellColumn column, int row, Origins origins, Classifier classifier) {
        int cell = column.first + row * column.stride;
        int allowed = classifier.classify(column.kind(row), column.bytes, column.starts[cell], column.ends[cell], this);
        if ((readings & ~allowed) != 0) {
            narrow(allowed, Example.of(column, row, origins));
        }
        if (firstDoubt == null && Signs.any(classifier.signs, Signs.DOUBTS)) {
            firstDoubt = Example.of(column, row, origins);
        }
        signs |= classifier.signs;
    }

    private void narrow(int allowed, Example cell) {
        readings &= allowed;
        narrowings.add(new Narrowing(allowed, cell));
    }

    private int skipIntegers(CellColumn column, int from, int rows) {
        byte[] bytes = column.bytes;
        int[] starts = column.starts;
        int[] ends = column.ends;
        byte[] kinds = column.kinds;
        int stride = column.stride;
        int longest = 0;
        int row = from;
        for (int cell = column.first + from * stride; row < rows; row++, cell += stride) {
            byte kind = kinds[cell];
            if (kind == TEXT || kind == NUMBER) {
                int start = starts[cell];
                int end = ends[cell];
                if (!PlainIntegers.isPlain(bytes, start, end)) {
                    break;
                }
                longest = Math.max(longest, bytes[start] == '0' ? 0 : end - start);
            } else if (kind != 0) {
                break;
            }
        }
        eitherMark.addWhole(longest);
        return row;
    }

    private static int skipDates(CellColumn column, int from, int rows) {
        int row = from;
        for (int cell = column.first + from * column.stride; row < rows; row++, cell += column.stride) {
            if (column.kinds[cell] != 0
                    && PlainDates.read(column.bytes, column.starts[cell], column.ends[cell]) == PlainDates.NO_DAY) {
                break;
            }
        }
        return row;
    }

    /** Once a fraction has shown the mark, others like it change nothing. */
    private boolean isMarkShown() {
        boolean comma = Signs.any(signs, Signs.ONLY_COMMA);
        return Signs.any(signs, Signs.FRACTION)
                && comma != Signs.any(signs, Signs.ONLY_POINT)
                && (readings & (comma ? Readings.POINT : Readings.COMMA)) == 0;
    }

    /** Tenths, and hundredths once a sure fraction has been seen, as prices and measures mostly are. */
    private int skipShortFractions(CellColumn column, int from, int rows) {
        boolean comma = Signs.any(signs, Signs.ONLY_COMMA);
        int longestScale = Signs.any(signs, comma ? Signs.SURE_COMMA : Signs.SURE_POINT) ? 2 : 1;
        byte[] bytes = column.bytes;
        int wholeDigits = 0;
        int fractionDigits = 0;
        int row = from;
        for (int cell = column.first + from * column.stride;
                row < rows && column.kinds[cell] == TEXT;
                row++, cell += column.stride) {
            int start = column.starts[cell];
            int end = column.ends[cell];
            int scale = PlainIntegers.scaleOf(bytes, start, end, comma ? ',' : '.');
            if (scale == 0 || scale > longestScale) {
                break;
            }
            wholeDigits = Math.max(wholeDigits, bytes[start] == '0' ? 0 : end - start - 1 - scale);
            fractionDigits = Math.max(fractionDigits, scale);
        }
        if (row > from) {
            (comma ? withComma : withPoint).addFraction(wholeDigits, fractionDigits);
        }
        return row;
    }

    private int skipNumbersAndWords(CellColumn column, int from, int rows, NumberReader number) {
        boolean comma = Signs.any(signs, Signs.ONLY_COMMA);
        boolean markShown = isMarkShown();
        int row = from;
        for (int cell = column.first + from * column.stride; row < rows; row++, cell += column.stride) {
            byte kind = column.kinds[cell];
            int start = column.starts[cell];
            int end = column.ends[cell];
            if (kind == 0
                    || (readings == 0
                            && (kind == TEXT || kind == STRING)
                            && start < end
                            && column.bytes[start] >= 'A')) {
                continue;
            } else if ((kind != TEXT && kind != NUMBER)
                    || !number.readPlain(column.bytes, start, end, comma && kind == TEXT ? ',' : '.')) {
                break;
            } else if (kind == NUMBER || number.scale == 0) {
                eitherMark.add(number);
            } else if (markShown && (number.scale == 1 || showsNothingNew(number, comma))) {
                (comma ? withComma : withPoint).add(number);
            } else {
                break;
            }
            signs |= kind == TEXT && number.unscaled < 0 ? Signs.NEGATIVE : 0;
        }
        return row;
    }

    /** Tells whether the column has the signs of a plain fraction already. */
    private boolean showsNothingNew(NumberReader number, boolean comma) {
        if (number.scale == 3 && number.wholeDigits >= 1 && number.wholeDigits <= 3) {
            // Under the other mark it is a number of thousands.
            (comma ? withPoint : withComma).addWhole(number.wholeDigits + 3);
            return Signs.any(signs, comma ? Signs.DOUBTFUL_COMMA : Signs.DOUBTFUL_POINT);
        }
        return Signs.any(signs, comma ? Signs.SURE_COMMA : Signs.SURE_POINT)
                || !number.isSurelyFraction(comma ? ',' : '.');
    }
}
