package dev.millrace.formats.internal.layout;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a table that are the sums of rows above or below them. Any row may be a sum by chance, so the evidence
 * is counted in digits: a sum that is right to three comes about once in a thousand tries. A row's looks count for some too.
 */
final class Totals {
    /** The digits that prove a total. One fewer leaves a doubt. */
    private static final int PROOF = 3;

    private static final int MOST_GROUPS = 12, MOST_KEPT = 1000;
    private static final double NONE = Double.NEGATIVE_INFINITY;

    /** The sums of the rows after a place where a group may start. The row at that place, its head, may be their total. */
    private final class Group {
        final long index;
        final double[] sums = new double[columns.length];
        final double[] largest = new double[columns.length];
        final double signs;
        long count;

        @Nullable
        Row head;

        Group(long index, @Nullable Row head, double signs) {
            this.index = index;
            this.head = head;
            this.signs = signs;
        }

        void add(Row row, int sign) {
            for (int at = 0; at < columns.length; at++) {
                sums[at] += sign * row.cell(columns[at]).number();
                largest[at] =
                        Math.max(largest[at], Math.abs(row.cell(columns[at]).number()));
            }
            count += sign;
        }
    }

    private final Shape shape;
    private final BitSet alwaysFilled;
    private final Findings findings;
    private final int[] columns;

    /** For each column the greatest common divisor of its figures, in millionths. */
    private final long[] units;

    private final List<Group> groups = new ArrayList<>();
    private final Set<String> labels = new HashSet<>();
    private final Group all;

    /** Rows in doubt, which a total of all the others proves to be subtotals. */
    private final List<Row> suspects = new ArrayList<>();

    private @Nullable Row previous;
    private long sections;
    private int headsToTry;

    Totals(RowPattern pattern, Findings findings) {
        this.shape = pattern.shape;
        this.alwaysFilled = pattern.alwaysFilled;
        this.findings = findings;
        this.columns = shape.columns(kind -> kind == Cell.Kind.NUMBER);
        this.units = new long[columns.length];
        this.all = open(-1, null, 0);
    }

    /** Takes the next row, with whether blank rows or the table's ends are above and below it. Tells whether it is a total. */
    boolean add(Row row, boolean opens, boolean closes, boolean mayHead) {
        if (opens || previous == null) {
            sections++;
            headsToTry = 2;
            open(row.index - 1, null, 0);
        }
        double looks = signs(row), signs = looks + (opens && closes ? 1 : 0), most = NONE;
        for (Group group : groups) {
            most = group.head == null && signs >= 0 ? Math.max(most, evidence(row, signs, group, closes)) : most;
        }
        if (most >= PROOF && evidence(row, signs, all, closes) >= PROOF) {
            suspects.forEach(this::prove);
            suspects.clear();
        }
        if (most >= PROOF) {
            prove(row);
        } else if (most >= PROOF - 1 || (closes && row.hasFigure && isLikeTotal(row, looks, opens, all))) {
            findings.doubt(row);
            suspects.add(row);
        } else {
            count(row, closes, looks);
            if (looks > PROOF || (looks == PROOF && !labels.isEmpty())) {
                findings.doubt(row);
            }
            if (mayHead && looks >= 0 && (headsToTry-- > 0 || looks >= 1)) {
                open(row.index, row, looks);
            }
            return false;
        }
        open(row.index, null, 0);
        return most >= PROOF;
    }

    /** Tells whether a row near the top is larger than all the rows since, so that it may yet be their total. */
    boolean isOpen() {
        return groups.stream().anyMatch(group -> group.head != null && outweighs(group.head, group) > 0);
    }

    /** Adds a row of data to the sums, and holds them against their heads. */
    private void count(Row row, boolean closes, double looks) {
        groups.forEach(group -> group.add(row, 1));
        for (int at = 0; at < columns.length; at++) {
            for (long rest = Math.round(Math.abs(row.cell(columns[at]).number()) * 1e6); rest != 0; ) {
                long unit = units[at];
                units[at] = rest;
                rest = unit % rest;
            }
        }
        for (int column = 0; column < alwaysFilled.length() && (previous != null || looks < 1); column++) {
            alwaysFilled.set(column, alwaysFilled.get(column) && row.has(column));
        }
        previous = row;
        for (int at = groups.size() - 1; at >= 0; at--) {
            Group group = groups.get(at);
            Row head = group.head;
            double evidence = head == null ? NONE : evidence(head, group.signs, group, closes);
            if (head != null && evidence >= PROOF) {
                group.head = null;
                groups.stream().filter(other -> other.index < head.index).forEach(other -> other.add(head, -1));
                prove(head);

            } else if (head != null
                    && closes
                    && group.count == all.count - 1
                    && (evidence >= PROOF - 1 || isLikeTotal(head, group.signs, sections > 1, group))) {
                findings.doubt(head);
            }
        }
    }

    /** Returns the digits that a row's looks count for; none if it has a date, a number or the last row's label for its own. */
    private double signs(Row row) {
        boolean label = row.kind(row.first).isText();
        int wording = row.label == Label.TOTAL || labels.contains(row.text(row.first))
                ? PROOF
                : row.label == Label.PHRASE ? 1 : 0;
        boolean blanks = shape.hasBlanks(row, previous == null ? shape.full() : alwaysFilled);
        boolean repeats =
                !blanks && previous != null && previous.text(row.first).equals(row.text(row.first));
        if (shape.values(row) == 0 || (wording == 0 && (label ? row.hasDate || repeats : row.has(shape.key())))) {
            return NONE;
        }
        return wording + (shape.isLabelled(row) || (blanks && wording > 0) ? 2 : label && blanks ? 1 : 0);
    }

    /** Returns the digits for a row's being a group's sum. Figures that were rounded are each up to half a unit out. */
    private double evidence(Row total, double signs, Group group, boolean closes) {
        boolean isCalled = signs >= PROOF;
        int fewest = signs > PROOF || (isCalled && closes) ? 1 : 2;
        double digits = 0;
        int matches = 0, misses = 0;
        for (int at = 0; at < columns.length && group.count >= fewest; at++) {
            double size = Math.abs(total.cell(columns[at]).number());
            double error = Math.abs(total.cell(columns[at]).number() - group.sums[at]);
            double unit = Math.max(units[at] / 1e6, size * 1e-11);
            boolean exact = error < unit / 2 && total.kind(columns[at]) == Cell.Kind.NUMBER;
            // What the largest row has alone is no sign of adding.
            double added = signs > 0 || closes ? Math.abs(size - group.largest[at]) : size - group.largest[at];
            boolean adds = isCalled ? group.largest[at] > 0 : Math.min(size, added) > unit / 2;
            if (adds && (exact || error < Math.min(size / 50, unit * Math.sqrt(group.count + 1.0)))) {
                digits += Math.max(
                                0,
                                Math.log10((isCalled ? size : Math.min(size, 2 * added))
                                        / (exact ? unit : 3 * (unit + 2 * error))))
                        + (matches++ > 0 ? 0.25 : 0);
            } else if (!exact && size > 0) {
                misses++;
            }
        }
        // Chance has more tries inside a section than at its ends, in a wide table, and among the sums of two rows.
        double tries = Math.log10((double) sections)
                + (group.count == 2 && signs == 0 ? 1 : 0)
                + (closes ? 0 : signs > 0 ? 1 : 1.5)
                + (matches > misses ? 0 : 1);
        boolean chance = matches == 0 || (signs == 0 && !closes && 2 * matches < misses);
        return chance ? NONE : signs + digits - (isCalled ? 0 : tries);
    }

    /** Tells whether a row at an end, though no sum, is close to one or to the mean, or looks apart and is as large as the rest. */
    private boolean isLikeTotal(Row row, double looks, boolean setOff, Group group) {
        double nearDigits = 0, meanDigits = 0;
        for (int at = 0; at < columns.length && previous != null && group.count > 2; at++) {
            double number = row.cell(columns[at]).number(), unit = units[at] / 1e6;
            double closeness = Math.abs(number) / (2 * Math.abs(number - group.sums[at]) + unit);
            nearDigits += closeness > 10 && looks >= 0 ? Math.min(2, Math.log10(closeness)) : 0;
            // The middle of an even series is its mean too, but has no more places than the others.
            double mean = group.sums[at] / group.count;
            boolean finer = units[at] > 0 && Math.round(number * 1e6) % units[at] != 0;
            double spread = Math.log10(1 + Math.abs(previous.cell(columns[at]).number() - mean) / unit);
            double worth = Math.max(0, spread + (finer ? Math.log10(3.0 * group.count) : -1));
            meanDigits += number == 0 ? 0 : Math.abs(number - mean) < unit / 2 ? worth : -1;
        }
        boolean keyless = !row.has(shape.key()) && alwaysFilled.get(shape.key()) && group.count > 2;
        boolean undated = keyless
                && shape.kind(shape.key()) == Cell.Kind.DATE
                && row.kind(row.first).isText();
        boolean isLarge = group.count > 1 && outweighs(row, group) > (looks >= 2 ? 0 : keyless ? 1 : columns.length);
        return undated || isLarge || meanDigits > PROOF || (sections <= 2 && nearDigits >= (setOff ? 1.5 : 5));
    }

    /** Counts a row's figures that are about as large as a group's sums, or larger. */
    private long outweighs(Row row, Group group) {
        return IntStream.range(0, columns.length)
                .filter(at -> Math.abs(row.cell(columns[at]).number()) > 0.8 * Math.abs(group.sums[at]))
                .count();
    }

    private void prove(Row total) {
        if (labels.size() < MOST_KEPT && total.kind(total.first).isText()) {
            labels.add(total.text(total.first));
        }
        headsToTry = 2;
        findings.passOver(total, Findings.TOTAL);
    }

    /** The first groups are kept, for the total of the whole table, and the latest. */
    private Group open(long index, @Nullable Row head, double signs) {
        if (groups.size() == MOST_GROUPS) {
            groups.remove(groups.stream()
                    .skip(4)
                    .filter(group -> group.head != null)
                    .findFirst()
                    .orElse(groups.get(4)));
        }
        groups.add(new Group(index, head, signs));
        return groups.get(groups.size() - 1);
    }
}
