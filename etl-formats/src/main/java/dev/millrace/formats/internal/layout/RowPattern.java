package dev.millrace.formats.internal.layout;

import dev.millrace.internal.text.Names;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Holds a row against the first rows of a table, to tell whether it is one of them, a note, or the start of another table. */
final class RowPattern {
    private static final Predicate<String> SENTENCE =
            Pattern.compile("(?s).*: .*|[^\\p{L}\\d][^ ]* .*|[^ ]* .*\\.").asMatchPredicate();
    private static final Pattern FOOTNOTE_MARK = Pattern.compile("\\p{P}*(\\d\\d?|\\p{L})?\\p{P}*");

    final Heading heading;
    final Shape shape;
    final List<Row> sample;
    final boolean oneColumn;

    /** The columns that no row of data has left blank. */
    final BitSet alwaysFilled = new BitSet();

    /** Whether blank rows have stood among the data. */
    boolean hasGaps;

    private final RowWindow window;

    private final Set<String> titles = new HashSet<>();

    /** Whether the table has a title or names over several rows, which makes notes likelier than sparse rows. */
    final boolean isReport;

    /** The blank lines between all rows, in a file that is double spaced. */
    private final long spacing;

    /** Whether rows have been data with a single cell, or with a word in place of their date or number. */
    private boolean sparse, labelled;

    /** Takes the prose above the table, which a report that is printed in pages repeats. */
    RowPattern(RowWindow window, Heading heading, List<Row> prose) {
        this.window = window;
        this.heading = heading;
        this.shape = heading.shape;
        this.sample = heading.sample;
        this.isReport = !prose.isEmpty() || heading.rows.size() > 1;
        this.oneColumn = heading.header.names().size() == 1
                || (heading.named < 2 && shape.full().cardinality() < 2);
        this.spacing = window.has(3) ? Math.min(window.get(1).gap, Math.min(window.get(2).gap, window.get(3).gap)) : 0;
        alwaysFilled.set(0, shape.width());
        prose.forEach(title -> titles.add(withoutDigits(title)));
    }

    void acceptMisfit(Row row) {
        sparse |= row.filled == 1;
        labelled |= shape.isLabelled(row);
    }

    boolean isSetOff(Row row) {
        return row.gap > spacing;
    }

    boolean hasBlanks(Row row) {
        return shape.hasBlanks(row, alwaysFilled);
    }

    /** Tells whether a row of the window is like the table's rows. Those before it are not; {@code atTop}, none has been. */
    boolean fits(int index, boolean atTop) {
        Row row = window.get(index);
        if (row.filled == 0 || oneColumn) {
            return (oneColumn || atTop) && !isHeader(row);
        }
        boolean isOdd = shape.isLabelled(row) || isDetail(row) || isHeader(row) || isCalledTotal(row);
        boolean afterGap = !atTop && isSetOff(window.get(0));
        if (isOdd || !hasLength(row) || outnumbersHeader(row)) {
            return false;
        } else if (shape.values(row) > 0) {
            // Balances below a statement have dates and amounts, but not all that a payment has.
            return !(afterGap && !hasGaps && !window.has(index + 3) && hasBlanks(row));
        }
        boolean amongNotes = afterGap && index > 0 && row.filled < shape.full().cardinality();
        boolean mayName = shape.names(row) > 0 || (atTop && (shape.hasValues() || restatesHeader(row)));
        return row.filled > 1 && !amongNotes && !mayName && !isComment(row);
    }

    /** A table starts with names above rows of another shape, or after a break with any names or shape of its own. */
    boolean startsTable(int index) {
        Row row = window.get(index);
        Row title = index > 0 && window.get(index - 1).filled == 1 ? window.get(index - 1) : null;
        // With no blank row above it, a lone cell may be a sparse row as well as a title.
        boolean isTitled = title != null
                && (isSetOff(window.get(0)) || !hasLength(title) || isHeader(row) || window.hasNames(index));
        boolean setOff = isSetOff(row) || isTitled;
        if (!setOff && (oneColumn || row.hasValue || fits(index, false))) {
            return false;
        } else if (row.filled < 2) {
            return !oneColumn && isSetOff(row) && !sparse && !fits(index, false) && new Prose(window).isList(index);
        } else if (isHeader(row)) {
            return title != null && !isComment(title) && !isTitle(title);
        }
        return (oneColumn || headsOtherRows(index, setOff)) && new Prose(window).lengthAt(index) == 0;
    }

    private boolean hasLength(Row row) {
        return heading.header.accepts(
                row.fields == Row.ANY_FIELDS ? heading.header.names().size() : row.fields, row.reach);
    }

    private boolean headsOtherRows(int index, boolean setOff) {
        Row row = window.get(index);
        List<Row> below = window.below(index);
        Shape other = Shape.of(below);
        if (below.isEmpty() || (isDetail(row) && !other.kind(row.reach - 1).isValue())) {
            return false;
        }
        boolean names = window.hasNames(index) && !isWithheld(row);
        Set<String> written = new HashSet<>(heading.header.written());
        int sameNames = row.count(column -> written.contains(row.text(column)));
        boolean otherWidth =
                row.filled == other.width() && (alwaysFilled.get(row.filled) || row.fields != shape.fields());
        boolean otherKinds = other.full().stream()
                .anyMatch(column -> shape.kind(column).isValue() && shape.kind(column) != other.kind(column));
        if (!setOff) {
            // One row of words among values is more often a bad row than a header.
            boolean differs = otherWidth || (otherKinds && below.size() > 2) || sameNames * 2 >= row.filled;
            return names && below.size() > 1 && differs;
        } else if (row.hasValue) {
            return names || (below.size() > 1 && (otherWidth || otherKinds) && !fits(index, false));
        }
        return names || (otherWidth && below.size() > 1) || (otherKinds && !fits(index, false)) || sameNames > 0;
    }

    /** Tells whether a misfit directly below the header may be units, more names or the real header. */
    boolean mayBeNames(Row row) {
        // A lone cell may name the first column, unless more of them show the rows to be sparse.
        long rowsSeen = sample.isEmpty() ? -1 : sample.get(sample.size() - 1).index - heading.firstIndex;
        boolean isCorner = isReport && rowsSeen == sample.size() && shape.hasValues();
        boolean isLone = row.filled == 1 && (isCorner || (row.cell(row.first).words() > 3 && isSentence(row)));
        return (isLone || restatesHeader(row) || namesValues(row) || outnumbersHeader(row)) && !isComment(row);
    }

    /** Tells whether a misfit directly below the header may be an opening balance, or a total that is no sum. */
    boolean mayBeOpening(Row row) {
        long totals =
                sample.stream().filter(other -> other.label == Label.TOTAL).count();
        boolean isBalance = row.label == Label.SUMMARY && shape.kinds().contains(Cell.Kind.DATE);
        return isBalance || (isReport && isCalledTotal(row) && totals == 1);
    }

    /** Tells whether a misfit among the rows may be the heading or the balance of some. */
    boolean mayBeHeading(Row row, boolean setOff) {
        boolean heads = row.filled == 1 ? setOff || (!sparse && isSentence(row)) : setOff && shape.names(row) > 0;
        // A firm or a category may be called Total, but not Subtotal.
        boolean isSubtotal = isCalledTotal(row) && row.text(row.first).matches("(?is)(sub|grand).*");
        return isSubtotal || (heads && !row.hasValue) || (breaks(row) && shape.hasBlanks(row, shape.full()));
    }

    /** Tells whether a misfit at the end may be a total, a balance or a note. In a plain table, a firm may be called Total. */
    boolean mayBeFooter(Row row, boolean setOff) {
        boolean isFirm = "total".equalsIgnoreCase(row.text(row.first)) && row.filled >= alwaysFilled.cardinality();
        boolean mayBeNote = setOff || (row.filled == 1 && (isReport || isSentence(row)));
        return breaks(row) || (isCalledTotal(row) && (isReport || !isFirm)) || (mayBeNote && !sparse);
    }

    /** Tells whether a row has a label in place of a date or a number. A letter or two, as in chromosome X, is a value. */
    boolean breaks(Row row) {
        boolean isLabel =
                row.filled < shape.full().cardinality() || row.text(row.first).length() > 4;
        return isDetail(row) || (isLabel && !labelled && shape.isLabelled(row) && sample.size() > 2);
    }

    /** Tells whether a misfit that is set off below the table has nothing that could be data. */
    boolean isNote(Row row) {
        boolean couldBeRow = hasLength(row) && row.count(alwaysFilled::get) == alwaysFilled.cardinality();
        if (isDetail(row) || (row.filled == 1 && !hasLength(row))) {
            return true;
        } else if (row.filled == 1 && sparse) {
            return isSentence(row) && SENTENCE.test(row.text(row.first));
        } else if (row.filled == 1) {
            int length = row.text(row.first).length();
            boolean unlikeKeys = row.cell(row.first).words() > 1
                    || sample.stream().allMatch(other -> other.text(row.first).length() < length);
            return isReport || (row.first <= shape.key() && (isSentence(row) || (unlikeKeys && !couldBeRow)));
        }
        boolean narrow = row.filled < shape.full().cardinality() && shape.hasValues();
        boolean phrase = row.spaced && sample.stream().noneMatch(other -> other.spaced && other.index < row.index);
        if (shape.values(row) > 0) {
            return (narrow && row.reach == 2 && shape.isLabelled(row)) || (phrase && !hasLength(row));
        }
        boolean hasSentence = row.count(column -> row.cell(column).words() > 3) > 0;
        return phrase || shape.isLabelled(row) || (!couldBeRow && (narrow || hasSentence));
    }

    /** Tells whether a row is a rule of dashes, or starts with {@code #} and does not split as the rows do. {@code #12} is a value. */
    boolean isComment(Row row) {
        String start = row.text(0);
        if (!start.startsWith("#") || shape.values(row) > 0 || (row.filled > 1 && start.matches("#\\w+"))) {
            return row.isRule();
        }
        return row.fields != shape.fields() || (start.startsWith("# ") && (row.spaced || row.filled == 1));
    }

    /** The name of a lone column may be a value too. Files that were joined end to end keep their byte order marks. */
    boolean isHeader(Row row) {
        for (Row names : heading.rows) {
            int last = names.reach - 1;
            IntPredicate same =
                    at -> row.text(at).replaceFirst("^\uFEFF\"?(.*?)\"?$", "$1").equals(names.text(at));
            boolean endsAlike = row.filled == names.filled && row.text(last).equals(names.text(last));
            if (names.filled > 1 && endsAlike && row.count(same) == row.filled) {
                return true;
            }
        }
        return false;
    }

    boolean isTitle(Row row) {
        return titles.contains(withoutDigits(row));
    }

    private static String withoutDigits(Row row) {
        return String.join(",", row.texts()).replaceAll("\\d", "");
    }

    /** Tells whether a row is called a total or a mean. A grade called Average shows further up too. */
    private boolean isCalledTotal(Row row) {
        boolean isGrade = row.label == Label.SUMMARY
                && sample.stream().skip(1).anyMatch(other -> other.label == row.label && other.index + 1 < row.index);
        return row.hasValue && row.label.compareTo(Label.TOTAL) >= 0 && !isGrade;
    }

    /** Tells whether a row has a word of its own above each column of values, where no later row has one. */
    private boolean namesValues(Row row) {
        int[] columns = shape.columns(Cell.Kind::isValue);
        List<Row> later = sample.stream()
                .filter(other -> other.index > row.index && other.hasValue)
                .toList();
        // Among few columns, text that starts with a digit is a typo.
        IntPredicate word = at -> row.kind(at).isText()
                && (columns.length > 2 || !Character.isDigit(row.text(at).charAt(0)));
        IntPredicate alone =
                at -> later.stream().noneMatch(other -> other.kind(at).isText());
        boolean enough =
                columns.length > (row.index == heading.firstIndex ? 0 : 1) && columns.length + later.size() > 3;
        return enough && !isWithheld(row) && Arrays.stream(columns).allMatch(word.and(alone));
    }

    /** The same short mark in each column stands for figures that are withheld. */
    private boolean isWithheld(Row row) {
        String mark = row.text(row.reach - 1);
        return mark.length() < 4 && row.count(column -> row.text(column).equals(mark)) >= Math.max(2, shape.names(row));
    }

    /** Such as {@code First name} below {@code first_name}, in most columns. */
    private boolean restatesHeader(Row row) {
        List<String> names = heading.header.written();
        IntPredicate restates =
                at -> at < names.size() && Names.snakeCase(row.text(at)).equals(Names.snakeCase(names.get(at)));
        return row.count(restates) >= Math.max(2, row.filled * 0.7);
    }

    /** Tells whether the first row has far more cells than the header has names. */
    private boolean outnumbersHeader(Row row) {
        return row.index == heading.firstIndex && row.filled > 2 * heading.named;
    }

    /** Tells whether a lone cell reads as a note, and not as the cells above and below it do. */
    private boolean isSentence(Row row) {
        Cell cell = row.cell(row.first);
        boolean punctuated = SENTENCE.test(cell.text());
        Predicate<Cell> isUnlike =
                other -> cell.words() > other.words() + 1 || (punctuated && !SENTENCE.test(other.text()));
        return (punctuated || cell.words() > 3)
                && sample.stream().allMatch(other -> other.filled < 2 || isUnlike.test(other.cell(row.first)));
    }

    /** Tells whether a row is a name with a colon, or the mark of a footnote, before its text; and the table's rows are not. */
    private boolean isDetail(Row row) {
        if (row.isDetail()) {
            return sample.stream().filter(Row::isDetail).count() * 2 < sample.size();
        }
        Cell mark = row.cell(row.first), text = row.cell(row.reach - 1);
        boolean isMarked = row.filled == 2 && FOOTNOTE_MARK.matcher(mark.text()).matches();
        boolean isSign = isSetOff(row) && !mark.text().matches("\\p{L}");
        boolean isNoKey =
                isSign && !shape.kind(row.first).isValue() && shape.full().cardinality() > 2;
        boolean isOdd = isNoKey || shape.kind(row.reach - 1).isValue();
        boolean isNote = isMarked && isOdd && text.kind().isText() && text.words() > 1;
        return isNote
                && (sample.isEmpty()
                        || !FOOTNOTE_MARK.matcher(sample.get(0).text(row.first)).matches());
    }
}
