package dev.millrace.formats.internal.read;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.Type;
import dev.millrace.internal.typing.Cells;
import dev.millrace.internal.typing.TextValues;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.spi.TextFormat;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Judges whether a row is totals or a note. A row that might be is checked against those above it. */
final class Footer {
    private static final Pattern NOTE =
            Pattern.compile("(?is)(sources?:|notes?:|(generated|exported|printed) (by|on|at) |©|\\* ).*");
    private static final Pattern CURRENCY = Pattern.compile("\\p{Sc}");
    /** With fewer, a row can be the sum of the others by chance. */
    private static final int LEAST_ADDENDS = 3;
    /** How far a total may be from the sum of figures that were rounded for show. */
    private static final double ROUNDING = 0.02;

    private final HeadRow last;
    private final TextFormat format;
    private final int labelColumn;
    private final String label;
    private final TotalLabel wording;
    private final int[] numberColumns;

    /**
     * What some rows above the last one show.
     *
     * @param sums of the rows since the latest total
     * @param hasLabel whether a row is labelled as the last one is
     * @param hasTotal whether a row speaks of a total
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    record Above(double[] sums, long addends, boolean hasLabel, boolean hasTotal) {
        Above and(Above below) {
            if (below.hasTotal) {
                return new Above(below.sums, below.addends, hasLabel || below.hasLabel, true);
            }
            double[] both = new double[sums.length];
            Arrays.setAll(both, column -> sums[column] + below.sums[column]);
            return new Above(both, addends + below.addends, hasLabel || below.hasLabel, hasTotal);
        }
    }

    Footer(HeadRow last, TextFormat format) {
        this.last = last;
        this.format = format;
        int total = TotalLabel.columnIn(last);
        this.labelColumn = total >= 0 ? total : columnsOf(Type.TEXT).findFirst().orElse(-1);
        this.label = labelColumn < 0 ? "" : last.cell(labelColumn);
        this.wording = TotalLabel.of(label);
        this.numberColumns = columnsOf(Type.DECIMAL).toArray();
    }

    /** Refuses any of the first rows of a table, short of its last line, that is the total of those just above it. */
    static void refuseSubtotals(String file, List<HeadRow> rows, long lastLine, TextFormat format) {
        int start = 0;
        for (int index = 0; index < rows.size() && rows.get(index).line() < lastLine; index++) {
            if (TotalLabel.columnIn(rows.get(index)) < 0) {
                continue;
            }
            Footer footer = new Footer(rows.get(index), format);
            Above above = footer.nothingAbove();
            for (HeadRow row : rows.subList(start, index)) {
                above = above.and(footer.examine(row::cell));
            }
            if (footer.isSuspect() && footer.addsUp(above)) {
                throw footer.subtotals(file);
            }
            start = index + 1;
        }
    }

    /** Tells whether the row is shaped like a footer, and so worth a pass over the others. */
    boolean isSuspect() {
        if (isNote()) {
            return true;
        } else if (numberColumns.length == 0 || columnsOf(Type.DATE).findAny().isPresent()) {
            return false;
        }
        return wording != TotalLabel.NONE
                ? labelColumn < numberColumns[0]
                : label.isEmpty() && last.cell(0).isEmpty();
    }

    /** Tells whether some rows already show that the last one is data. */
    boolean isCleared(Above above) {
        return above.hasLabel() && wording == TotalLabel.NONE;
    }

    Above nothingAbove() {
        return new Above(new double[numberColumns.length], 0, false, false);
    }

    /** Takes some rows, and the names of the last row's columns. */
    Above examine(Cells cells, List<String> names) {
        int[] positions = names.stream().mapToInt(cells.names()::indexOf).toArray();
        Above above = nothingAbove();
        for (int row = 0;
                row < cells.size() && !isCleared(above) && cells.origins().line(row) < last.line();
                row++) {
            int current = row;
            above = above.and(examine(column -> text(cells, positions[column], current)));
        }
        return above;
    }

    /**
     * Refuses the row unless the others show that it is data, and returns a note where some doubt is left. Above a skipped
     * footer only a true sum is refused.
     */
    Optional<String> judge(String file, Above above, int skipped, long rowsBelow) {
        if (isCleared(above)) {
            return Optional.empty();
        } else if (addsUp(above) && above.hasTotal()) {
            throw subtotals(file);
        }
        String start = new Origin(file, last.line()) + ": the last row, " + last.shown();
        String skip = "skipFooter(" + (skipped + rowsBelow + 1) + ")";
        // A label that other rows have too is a category.
        boolean ownLabel = skipped == 0 && !above.hasLabel();
        if (addsUp(above) || (ownLabel && (isNote() || isLabelledTotal(above)))) {
            throw new EtlException(start + ", looks like " + (isNote() ? "a note" : "totals") + ". Say " + skip
                    + " to leave it out" + (skipped == 0 ? ", or skipFooter(0) to load it as data." : "."));
        }
        return ownLabel && wording == TotalLabel.WORD
                ? Optional.of(
                        start + ", was read as data, as it is no sum of the others. If it is totals, say " + skip + ".")
                : Optional.empty();
    }

    private Above examine(IntFunction<String> cells) {
        boolean total = wording != TotalLabel.NONE && TotalLabel.of(cells.apply(labelColumn)) != TotalLabel.NONE;
        double[] numbers = new double[numberColumns.length];
        boolean adds = false;
        for (int index = 0; index < numbers.length && !total; index++) {
            numbers[index] = number(cells.apply(numberColumns[index]));
            adds |= numbers[index] != 0;
        }
        return new Above(numbers, adds ? 1 : 0, isLabelledAlike(cells), total);
    }

    private boolean addsUp(Above above) {
        boolean sure = switch (wording) {
            case PLAIN, WORD -> true;
            case PHRASE -> numberColumns.length > 1 || last.filled() < last.reach();
            case NONE -> false;
        };
        return numberColumns.length > 0
                && above.addends() >= (sure ? 2 : LEAST_ADDENDS)
                && IntStream.range(0, numberColumns.length).allMatch(index -> isSum(above, index, 1e-9));
    }

    /** The bare word needs a second sign: a figure near its column's sum, a total just above, or cells left empty. */
    private boolean isLabelledTotal(Above above) {
        if (above.addends() == 0) {
            return above.hasTotal() && wording != TotalLabel.PHRASE;
        }
        return wording == TotalLabel.PLAIN
                || (wording == TotalLabel.WORD
                        && (IntStream.range(0, numberColumns.length).anyMatch(index -> isSum(above, index, ROUNDING))
                                || (last.filled() == numberColumns.length + 1 && last.filled() < last.reach())));
    }

    private EtlException subtotals(String file) {
        return new EtlException(new Origin(file, last.line()) + ": " + last.shown()
                + " looks like totals of the rows just above it. Say skipFooter(0) to read such rows as data, and"
                + " leave them out with filter(...).");
    }

    private boolean isLabelledAlike(IntFunction<String> cells) {
        if (labelColumn < 0) {
            return IntStream.range(0, last.cells().size())
                    .allMatch(column ->
                            !last.cell(column).isEmpty() || cells.apply(column).isEmpty());
        }
        String text = cells.apply(labelColumn);
        return isNote() ? NOTE.matcher(text).matches() : text.equals(label);
    }

    private boolean isNote() {
        return last.cells().size() > 1
                && labelColumn == 0
                && last.filled() == 1
                && NOTE.matcher(label).matches();
    }

    private boolean isSum(Above above, int index, double tolerance) {
        double total = number(last.cell(numberColumns[index]));
        return Math.abs(total - above.sums()[index]) <= Math.max(0.011, Math.abs(total) * tolerance);
    }

    private static String text(Cells cells, int position, int row) {
        return position < 0
                ? ""
                : Objects.requireNonNullElse(cells.columns().get(position).text(row, HeadRow.LONGEST_CELL), "");
    }

    private double number(String text) {
        try {
            return TextValues.parse(amount(text), Type.FLOAT, format) instanceof Double number ? number : 0;
        } catch (BadValueException e) {
            return 0;
        }
    }

    private static String amount(String text) {
        return CURRENCY.matcher(text).replaceAll("");
    }

    private IntStream columnsOf(Type type) {
        return IntStream.range(0, last.cells().size())
                .filter(column -> TextValues.resembles(amount(last.cell(column))) == type);
    }
}
