package dev.millrace.formats.internal.layout;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a table that are the sums of rows above or below them. Any row may be a sum by chance, so the evidence
 * is counted in digits: a sum that is right to three comes about once in a thousand tries. A row's looks count for some too.
 */
final class Totals {
    /** The digits that prove a total, of which one fewer leaves a doubt; and those that a sum gains by following another. */
    private static final double PROOF = 3, LINK = 1.5;

    private static final int MOST_GROUPS = 12, MOST_LABELS = 1000;
    private static final double NONE = Double.NEGATIVE_INFINITY;

    /** Rows that are each the sum of a group, one group straight after another, and the digits that they have gathered. */
    private record Chain(List<Row> rows, double digits) {
        static final Chain EMPTY = new Chain(List.of(), 0), PROVED = new Chain(List.of(), LINK);

        Chain plus(Row row, double evidence) {
            List<Row> longer = Stream.concat(rows.stream(), Stream.of(row)).toList();
            return rows.size() < MOST_GROUPS ? new Chain(longer, Math.max(0, evidence + LINK)) : EMPTY;
        }
    }

    /** The sums of the rows after a place where a group may start. The row at that place, its head, may be their total. */
    private final class Group {
        final long index;
        final @Nullable Row head;
        final double signs;
        final Chain before;
        final double[] sums = new double[columns.length], largest = new double[columns.length];
        long count;

        Group(long index, @Nullable Row head, double signs, Chain before) {
            this.index = index;
            this.head = head;
            this.signs = signs;
            this.before = before;
        }

        void add(Row row, int sign) {
            for (int at = 0; at < columns.length; at++) {
                double number = row.cell(columns[at]).number();
                sums[at] += sign * number;
                largest[at] = Math.max(largest[at], Math.abs(number));
            }
            count += sign;
        }

        /** Counts a row's figures that are about as large as the sums, or larger. */
        long outweighedBy(Row row) {
            IntPredicate isLarge = at -> Math.abs(row.cell(columns[at]).number()) > 0.8 * Math.abs(sums[at]);
            return IntStream.range(0, columns.length).filter(isLarge).count();
        }

        boolean isSpent() {
            return head != null && (head.isTotal || outweighedBy(head) == 0);
        }
    }

    private final RowPattern pattern;
    private final Shape shape;
    private final Findings findings;
    private final int[] columns;

    /** For each column the greatest common divisor of its figures, in millionths. */
    private final long[] units;

    private final List<Group> groups = new ArrayList<>();
    private final Set<String> labels = new HashSet<>();
    private final Group all;

    /** The chains that end with the latest row: of totals above their groups, and of totals below them. */
    private Chain heads = Chain.EMPTY, feet = Chain.EMPTY;

    private @Nullable Row previous;
    private long sections;
    private int headsToTry;
    private boolean hasTotals;

    Totals(RowPattern pattern, Findings findings) {
        this.pattern = pattern;
        this.shape = pattern.shape;
        this.findings = findings;
        this.columns = shape.columns(kind -> kind == Cell.Kind.NUMBER);
        this.units = new long[columns.length];
        this.all = open(-1, null, 0, Chain.EMPTY);
    }

    /** Takes the next row, with whether blank rows or the table's ends are above and below it. Tells whether it is a total. */
    boolean add(Row row, boolean opens, boolean closes, boolean mayHead) {
        if (opens || previous == null) {
            sections++;
            headsToTry = 2;
            open(row.index - 1, null, 0, Chain.EMPTY);
        }
        double looks = signs(row), signs = looks + (opens && closes ? 1 : 0), most = NONE;
        proveSubtotals(heads, row, signs, closes);
        proveSubtotals(feet, row, signs, closes);
        Group best = all;
        for (Group group : groups) {
            double evidence = group.head == null && signs >= 0 ? evidence(row, signs, group, closes) : NONE;
            best = evidence > most ? group : best;
            most = Math.max(most, evidence);
        }
        if (most >= PROOF) {
            best.before.rows.forEach(this::retract);
            prove(row);
            groups.subList(groups.indexOf(best) + 1, groups.size()).clear();
            if (labels.size() < MOST_LABELS && row.kind(row.first).isText()) {
                labels.add(row.text(row.first));
            }
        } else if (closes && row.hasFigure && isLikeTotal(row, looks, opens, all)) {
            findings.doubt(row);
        } else {
            feet = most > NONE ? best.before.plus(row, most) : Chain.EMPTY;
            boolean inDoubt = most >= PROOF - 1 || looks > PROOF || (looks == PROOF && hasTotals);
            if (inDoubt) {
                findings.doubt(row);
            }
            count(row, looks, closes, mayHead);
            if (most > NONE || inDoubt) {
                open(row.index, null, 0, feet);
            }
            return false;
        }
        feet = Chain.EMPTY;
        open(row.index, null, 0, looks >= PROOF ? Chain.EMPTY : Chain.PROVED);
        return most >= PROOF;
    }

    /** Tells whether a row near the top is larger than all the rows since, so that it may yet be their total. */
    boolean isOpen() {
        return groups.stream().anyMatch(group -> group.head != null && !group.isSpent());
    }

    /** Adds a row of data to the sums. */
    private void count(Row row, double looks, boolean closes, boolean mayHead) {
        groups.forEach(group -> group.add(row, 1));
        if (mayHead && looks >= 0 && (headsToTry-- > 0 || looks >= 1 || !heads.rows.isEmpty())) {
            open(row.index, row, looks, looks < PROOF ? heads : Chain.EMPTY);
        }
        for (int at = 0; at < columns.length; at++) {
            for (long rest = Math.round(Math.abs(row.cell(columns[at]).number()) * 1e6); rest != 0; ) {
                long unit = units[at];
                units[at] = rest;
                rest = unit % rest;
            }
        }
        for (int column = 0; column < shape.width() && (previous != null || looks < 1); column++) {
            pattern.alwaysFilled.set(column, pattern.alwaysFilled.get(column) && row.has(column));
        }
        previous = row;
        heads = Chain.EMPTY;
        judgeHeads(row, looks, closes);
    }

    /** Holds each head against the rows since, the innermost first. */
    private void judgeHeads(Row row, double looks, boolean closes) {
        for (int at = groups.size() - 1; at >= 0; at--) {
            Group group = groups.get(at);
            Row head = group.head;
            if (head == null || head.isTotal) {
                continue;
            }
            double evidence = evidence(head, group.signs, group, closes);
            IntPredicate same = column -> row.text(column).equals(head.text(column));
            boolean isOnlyRow = group.count == 1 && looks < 1 && head.hasFigure;
            if (evidence >= PROOF) {
                group.before.rows.forEach(this::retract);
                retract(head);
                heads = Chain.PROVED;
                continue;
            } else if (evidence > NONE) {
                heads = group.before.plus(head, evidence);
            } else if (isOnlyRow && IntStream.of(columns).allMatch(same)) {
                // A group of one row proves nothing, but keeps the chain whole.
                heads = group.before.plus(head, group.before.digits - LINK);
            }
            boolean isFirst = closes && group.count == all.count - 1;
            if (isFirst && (evidence >= PROOF - 1 || isLikeTotal(head, group.signs, sections > 1, group))) {
                findings.doubt(head);
            }
        }
    }

    /** The rows of a chain are subtotals if a row is the sum of all the others. */
    private void proveSubtotals(Chain chain, Row total, double signs, boolean closes) {
        List<Row> rows = chain.rows;
        if (rows.size() > (chain.digits > 0 ? 0 : 1) && rows.stream().noneMatch(row -> row.isTotal)) {
            double needed = Math.max(PROOF, 1 + Math.max(signs, evidence(total, signs, all, closes)));
            rows.forEach(row -> all.add(row, -1));
            boolean isSum = evidence(total, signs, all, closes) >= needed;
            rows.forEach(row -> all.add(row, 1));
            if (isSum) {
                rows.forEach(this::retract);
            }
        }
    }

    /** Returns the digits that a row's looks count for; none if it has a date, a number or the last row's label for its own. */
    private double signs(Row row) {
        boolean label = row.kind(row.first).isText();
        boolean isCalled = row.label == Label.TOTAL || labels.contains(row.text(row.first));
        double wording = isCalled ? PROOF : row.label == Label.PHRASE ? 1 : 0;
        boolean blanks = previous == null ? shape.hasBlanks(row, shape.full()) : pattern.hasBlanks(row);
        boolean repeats = previous != null && previous.text(row.first).equals(row.text(row.first));
        // A country above its regions may have a number for its code, as they do.
        boolean isNamed = previous == null && row.kind(row.first + 1) == Cell.Kind.WORD;
        boolean isOwn = row.hasDate || (label ? repeats && !blanks : row.has(shape.key()) && !isNamed);
        int apart = shape.isLabelled(row) || (blanks && wording > 0) ? 2 : label && blanks ? 1 : 0;
        return shape.values(row) == 0 || (wording == 0 && isOwn) ? NONE : wording + apart;
    }

    /** Returns the digits for a row's being a group's sum. Figures that were rounded are each up to half a unit out. */
    private double evidence(Row total, double signs, Group group, boolean closes) {
        boolean isCalled = signs >= PROOF;
        int fewest = signs > PROOF || (isCalled && (closes || hasTotals)) ? 1 : 2;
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
                double precision = exact ? unit : 3 * (unit + 2 * error);
                double range = isCalled ? size : recurs(total, columns[at]) ? 0 : Math.min(size, 2 * added);
                digits += Math.log10(Math.max(1, range / precision));
                digits += matches++ > 0 ? 0.25 : 0;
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
        return chance ? NONE : group.before.digits + signs + digits - (isCalled ? 0 : tries);
    }

    /** A figure that other rows have too, as prices from a list are, is often a sum by chance. */
    private boolean recurs(Row row, int column) {
        Predicate<Row> hasSame =
                other -> other.index != row.index && other.text(column).equals(row.text(column));
        return pattern.sample.stream().filter(hasSame).count() > 1;
    }

    /** Tells whether a row at an end, though no sum, is close to one or to the mean, or looks apart and is as large as the rest. */
    private boolean isLikeTotal(Row row, double looks, boolean setOff, Group group) {
        double meanDigits = 0;
        int near = 0;
        for (int at = 0; at < columns.length && previous != null && group.count > 2; at++) {
            double number = row.cell(columns[at]).number(), unit = units[at] / 1e6;
            boolean towers = number > (pattern.isReport ? 3 : 8) * group.largest[at];
            boolean isApart = towers || hasTotals || (setOff && sections <= 2);
            double error = Math.abs(number - group.sums[at]) + unit / 2;
            near += Math.abs(number) > (isApart ? 20 : columns.length > 2 ? 100 : 1000) * error ? 1 : 0;
            // The middle of an even series is its mean too, but has no more places than the others.
            double mean = group.sums[at] / group.count;
            boolean finer = units[at] > 0 && Math.round(number * 1e6) % units[at] != 0;
            double spread = Math.log10(1 + Math.abs(previous.cell(columns[at]).number() - mean) / unit);
            double worth = Math.max(0, spread + (finer ? Math.log10(3.0 * group.count) : -1));
            meanDigits += number == 0 ? 0 : Math.abs(number - mean) < unit / 2 ? worth : -1;
        }
        boolean keyless = !row.has(shape.key()) && pattern.alwaysFilled.get(shape.key()) && group.count > 2;
        boolean undated = keyless && shape.kind(shape.key()) == Cell.Kind.DATE && looks > 0;
        boolean isLarge = group.count > 1 && group.outweighedBy(row) > (looks >= 2 ? 0 : keyless ? 1 : columns.length);
        boolean isClose = looks >= 0 && (sections <= 2 || setOff) && near > Math.min(2, columns.length / 3);
        return undated || isLarge || isClose || meanDigits > PROOF;
    }

    /** Takes a row that was counted as data out of the sums again. */
    private void retract(Row total) {
        if (!total.isTotal) {
            groups.stream().filter(group -> group.index < total.index).forEach(group -> group.add(total, -1));
            prove(total);
        }
    }

    private void prove(Row total) {
        total.isTotal = true;
        hasTotals = true;
        headsToTry = 2;
        findings.passOver(total, Findings.TOTAL);
    }

    /** The first groups are kept, for the total of the whole table, and the latest. */
    private Group open(long index, @Nullable Row head, double signs, Chain before) {
        if (groups.size() == MOST_GROUPS) {

            groups.remove(
                    groups.stream().skip(4).filter(Group::isSpent).findFirst().orElse(groups.get(4)));
        }
        groups.add(new Group(index, head, signs, before));
        return groups.get(groups.size() - 1);
    }
}
