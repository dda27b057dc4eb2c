package dev.millrace.formats.internal.table;

import dev.millrace.Type;
import dev.millrace.internal.typing.TextValues;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.spi.TextFormat;
import java.util.regex.Pattern;

/** The sums of some rows, by column. */
final class Sums {
    private static final Pattern CURRENCY = Pattern.compile("\\p{Sc}");
    private static final double CENT = 0.011;
    private static final double NOTHING = 1e-6;
    private static final double FLOATING_POINT_ERROR = 1e-9;
    /** How far a total may be from the sum of figures that were rounded for show. */
    private static final double ROUNDING = 0.02;

    private final double[] sums;
    private long addends;

    Sums(int width) {
        this.sums = new double[width];
    }

    /** Returns the number or amount in a cell, or 0. */
    static double figure(String cell, TextFormat format) {
        try {
            return TextValues.parse(withoutCurrency(cell), Type.FLOAT, format) instanceof Double number ? number : 0;
        } catch (BadValueException notANumber) {
            return 0;
        }
    }

    static String withoutCurrency(String cell) {
        for (int index = 0; index < cell.length(); index++) {
            if (Character.getType(cell.codePointAt(index)) == Character.CURRENCY_SYMBOL) {
                return CURRENCY.matcher(cell).replaceAll("");
            }
        }
        return cell;
    }

    void add(double[] figures) {
        boolean adds = false;
        for (int column = 0; column < sums.length; column++) {
            sums[column] += figures[column];
            adds |= figures[column] != 0;
        }
        addends += adds ? 1 : 0;
    }

    boolean isEmpty() {
        return addends == 0;
    }

    /** Tells whether each figure of a row is its column's sum. */
    boolean match(Suspect suspect, double[] figures) {
        return !suspect.numberColumns.isEmpty()
                && addends >= suspect.leastAddends()
                && suspect.numberColumns.stream().allMatch(column -> isSum(figures, column, FLOATING_POINT_ERROR));
    }

    /** Tells whether any figure of a row is about its column's sum. */
    boolean comeNear(Suspect suspect, double[] figures) {
        return suspect.numberColumns.stream().anyMatch(column -> isSum(figures, column, ROUNDING));
    }

    private boolean isSum(double[] figures, int column, double tolerance) {
        double size = Math.abs(figures[column]);
        // A cent is much beside 0.003.
        double slack = Math.max(size * tolerance, Math.min(CENT, size * ROUNDING + NOTHING));
        return Math.abs(figures[column] - sums[column]) <= slack;
    }
}
