package dev.millrace.formats.internal.read;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.Type;
import dev.millrace.internal.typing.Cells;
import dev.millrace.internal.typing.TextValues;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.spi.TextFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Judges whether the last row of a table is totals or a note. A row that might be is checked against all the others. */
final class Footer {
    private static final String TOTAL_WORDS =
            "(?iu)(grand |sub-?)?(totals?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|totaal|totale|totales|totalt|somme|suma|summa|razem|итого|всего|合计|总计|合計)";
    private static final Pattern TOTAL = Pattern.compile(TOTAL_WORDS + "( général| general| geral)?\\s*:?");
    private static final Pattern STARTS_WITH_TOTAL = Pattern.compile(TOTAL_WORDS + "[ :].*");
    private static final Pattern NOTE =
            Pattern.compile("(?is)(sources?:|notes?:|(generated|exported|printed) (by|on|at) |©|\\* ).*");
    /** With fewer, a row can be the sum of the others by chance. */
    private static final int LEAST_ADDENDS = 3;

    private final HeadRow last;
    private final List<String> names;
    private final TextFormat format;
    private final int labelColumn;
    private final String label;
    private final int[] numberColumns;

    /** What some rows above the last one show. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    record Above(double[] sums, long addends, boolean hasLabel) {
        Above and(Above other) {
            double[] both = IntStream.range(0, sums.length)
                    .mapToDouble(column -> sums[column] + other.sums[column])
                    .toArray();
            return new Above(both, addends + other.addends, hasLabel || other.hasLabel);
        }
    }

    Footer(HeadRow last, List<String> names, TextFormat format) {
        this.last = last;
        this.names = names;
        this.format = format;
        this.labelColumn = columnsOf(Type.TEXT).findFirst().orElse(-1);
        this.label = labelColumn < 0 ? "" : last.cell(labelColumn);
        this.numberColumns = columnsOf(Type.DECIMAL).toArray();
    }

    /** Tells whether the row is shaped like a footer, and so worth a pass over the others. */
    boolean isSuspect() {
        if (isNote()) {
            return true;
        } else if (numberColumns.length == 0 || columnsOf(Type.DATE).findAny().isPresent()) {
            return false;
        }
        boolean labelled = labelColumn < numberColumns[0]
                && (TOTAL.matcher(label).matches()
                        || STARTS_WITH_TOTAL.matcher(label).matches());
        return labelled || (label.isEmpty() && last.cell(0).isEmpty());
    }

    Above nothingAbove() {
        return new Above(new double[numberColumns.length], 0, false);
    }

    Above examine(Cells cells) {
        double[] sums = new double[numberColumns.length];
        long addends = 0;
        boolean hasLabel = false;
        int[] positions = names.stream().mapToInt(cells.names()::indexOf).toArray();
        for (int row = 0; row < cells.size() && !hasLabel && cells.origins().line(row) < last.line(); row++) {
            boolean adds = false;
            for (int index = 0; index < sums.length; index++) {
                double number = number(text(cells, positions[numberColumns[index]], row));
                sums[index] += number;
                adds |= number != 0;
            }
            addends += adds ? 1 : 0;
            hasLabel = hasLabel || isLabelledAlike(cells, positions, row);
        }
        return new Above(sums, addends, hasLabel);
    }

    /** Refuses the row unless the others show that it is data. Above a skipped footer only a true sum is refused, as no option overrules that. */
    void judge(String file, Above above, int skipped, long rowsBelow) {
        boolean addsUp = above.addends() >= (label.isEmpty() ? LEAST_ADDENDS : 2)
                && IntStream.range(0, numberColumns.length)
                        .allMatch(index -> isSum(number(last.cell(numberColumns[index])), above.sums()[index]));
        // A label that other rows have too is a category.
        boolean labelled = isNote() || (TOTAL.matcher(label).matches() && above.addends() > 0);
        if (!above.hasLabel() && (addsUp || (labelled && skipped == 0))) {
            throw new EtlException(new Origin(file, last.line()) + ": the last row, " + last.shown() + ", looks like "
                    + (isNote() ? "a note" : "totals") + ". Say skipFooter(" + (skipped + rowsBelow + 1)
                    + ") to leave it out" + (skipped == 0 ? ", or skipFooter(0) to load it as data." : "."));
        }
    }

    private boolean isLabelledAlike(Cells cells, int[] positions, int row) {
        if (labelColumn < 0) {
            return IntStream.range(0, positions.length)
                    .allMatch(column -> !last.cell(column).isEmpty()
                            || text(cells, positions[column], row).isEmpty());
        }
        String text = text(cells, positions[labelColumn], row);
        return isNote() ? NOTE.matcher(text).matches() : text.equals(label);
    }

    private boolean isNote() {
        return last.cells().size() > 1
                && last.filled() == 1
                && labelColumn == 0
                && NOTE.matcher(label).matches();
    }

    private static boolean isSum(double total, double sum) {
        return Math.abs(total - sum) <= Math.max(0.011, Math.abs(total) * 1e-9);
    }

    private static String text(Cells cells, int position, int row) {
        return position < 0
                ? ""
                : Objects.requireNonNullElse(cells.columns().get(position).text(row, HeadRow.LONGEST_CELL), "");
    }

    private double number(String text) {
        try {
            return TextValues.parse(text, Type.FLOAT, format) instanceof Double number ? number : 0;
        } catch (BadValueException e) {
            return 0;
        }
    }

    private IntStream columnsOf(Type type) {
        return IntStream.range(0, last.cells().size())
                .filter(column -> TextValues.resembles(last.cell(column)) == type);
    }
}
