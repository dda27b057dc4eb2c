package dev.millrace.formats.internal.layout;

import dev.millrace.formats.internal.input.TableOptions;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes the rows of one table from a window, up to the next table. A row that fits is data, unless it is a total. Misfits
 * are judged a run at a time, by whether they stand at the top, among the rows or at the end.
 */
final class Body {
    private final RowWindow window;
    private final RowPattern pattern;
    private final TableOptions options;
    private final Findings findings;
    private final Totals totals;

    /** Whether skipFooter(0) has said that all rows are data. */
    private final boolean allData;

    private long rows;

    /** Whether the latest row adds to the total above it, as a tax or a balance does. */
    private boolean isAddition;

    Body(RowWindow window, RowPattern pattern, TableOptions options, Findings findings) {
        this.window = window;
        this.pattern = pattern;
        this.options = options;
        this.findings = findings;
        this.totals = new Totals(pattern, findings);
        this.allData = Objects.equals(options.footerRows(), 0);
    }

    /** Takes the rows. Where {@code mayStop} and the first are plain, it leaves the rest and returns what to hold them to. */
    @Nullable
    Watch read(boolean mayStop, boolean mayEnd) {
        for (boolean ended = false; !ended && window.has(0); ) {
            boolean isPlain = mayStop && rows >= RowWindow.WITNESSES && !pattern.hasGaps && findings.isEmpty();
            if (isPlain && window.mayStop() && !totals.isOpen()) {
                return new Watch(pattern.heading.header, pattern.shape, allData);
            }
            int misfits = 0;
            for (; window.has(misfits); misfits++) {
                ended = mayEnd && !allData && findings.lastLine > 0 && pattern.startsTable(misfits);
                if (ended || fits(misfits)) {
                    break;
                }
            }
            if (misfits > 0) {
                takeMisfits(misfits, !allData && (ended || window.endsBefore(misfits)));
            } else if (!ended) {
                keep(findings.count(window.take()), false);
                rows++;
            }
        }
        return null;
    }

    private boolean fits(int index) {
        return (allData && rows > 0) ? !pattern.isHeader(window.get(index)) : pattern.fits(index, rows == 0);
    }

    /** Most misfits have a blank or a typo, and are read as any other row. A total or a rule sets off as a blank row does. */
    private void takeMisfits(int count, boolean atEnd) {
        boolean atTop = rows == 0 && options.rowsAfterHeader() == null;
        // What stands between the header and a row in doubt is in doubt too.
        long lastDoubt = -1, lastHeader = -1;
        for (int at = 0; !atEnd && at < count; at++) {
            Row row = window.get(at);
            boolean mayBeNames = atTop && options.headerRows() == null && pattern.mayBeNames(row);
            boolean isOdd = atTop && (pattern.breaks(row) || (!allData && pattern.mayBeOpening(row)));
            lastDoubt = mayBeNames || isOdd ? row.index : lastDoubt;
            lastHeader = pattern.isHeader(row) ? row.index : lastHeader;
        }
        // Some programs write a blank row as "","", which is a row of empty texts unless notes follow it.
        Row last = window.get(count - 1);
        boolean endsInText = atEnd && !options.keepsEmptyRows() && last.filled > 0 && pattern.mayBeFooter(last, false);
        boolean setOff = false;
        for (int taken = 0; taken < count; taken++) {
            Row row = findings.count(window.take());
            setOff |= findings.endsInTotal() || (findings.lastLine > 0 && (pattern.isSetOff(row) || row.isRule()));
            if (row.filled == 0 && endsInText) {
                setOff = true;
                findings.passOver(row, Findings.NOTE);
            } else if (row.filled == 0) {
                keep(row, false);
            } else if (pattern.isHeader(row) || (row.index < lastHeader && pattern.isTitle(row))) {
                findings.passOver(row, Findings.REPEAT);
            } else if (pattern.isComment(row) || (atEnd && setOff && pattern.isNote(row))) {
                findings.passOver(row, atEnd ? Findings.NOTE : Findings.COMMENT);
            } else if (atTop ? row.index <= lastDoubt : isDoubtful(row, atEnd, setOff)) {
                keep(row, true);
            } else if (keep(row, false)) {
                pattern.acceptMisfit(row);
                findings.namesake(row, atEnd);
            }
        }
    }

    private boolean isDoubtful(Row row, boolean atEnd, boolean setOff) {
        // A label with no figures is still inside the table if the total follows it.
        if (atEnd && !(row.filled == 1 && window.has(0) && window.get(0).label == Label.TOTAL)) {
            return pattern.mayBeFooter(row, setOff);
        }
        return !allData && rows > 0 && pattern.mayBeHeading(row, setOff);
    }

    /** Takes a row that is part of the table, and tells whether it is data. */
    private boolean keep(Row row, boolean inDoubt) {
        boolean opens = rows > 0 && pattern.isSetOff(row);
        boolean closes = !window.has(0) || pattern.isSetOff(window.get(0)) || !fits(0);

        boolean isFirst = findings.endsInTotal() && (!window.has(0) || pattern.hasBlanks(row));
        isAddition = !opens && row.hasFigure && (isFirst || (isAddition && !window.has(2)));
        boolean mayHead = rows > 0 || !Objects.equals(options.rowsAfterHeader(), 0);
        boolean isTotal = !allData && !pattern.oneColumn && totals.add(row, opens, closes, mayHead);
        if (!isTotal && (inDoubt || isAddition)) {
            findings.doubt(row);
        }
        pattern.hasGaps |= opens && !pattern.oneColumn;
        findings.lastLine = row.line;
        return !isTotal && !inDoubt && !isAddition;
    }
}
