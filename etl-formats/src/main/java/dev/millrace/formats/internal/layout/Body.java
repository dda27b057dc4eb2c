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
            if (mayStop && rows >= RowWindow.WITNESSES && isPlain()) {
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

    private boolean isPlain() {
        return window.mayStop() && !pattern.hasGaps && findings.isEmpty() && !totals.isOpen();
    }

    private boolean fits(int index) {
        return (allData && rows > 0) ? !pattern.isHeader(window.get(index)) : pattern.fits(index, rows == 0);
    }

    /** Most misfits have a blank or a typo, and are read as any other row. A total or a rule sets off as a blank row does. */
    private void takeMisfits(int count, boolean atEnd) {
        boolean atTop = rows == 0 && options.rowsAfterHeader() == null;
        // What stands between the header and a row in doubt is in doubt too.
        long lastDoubt = -1;
        for (int at = 0; atTop && !atEnd && at < count; at++) {
            Row row = window.get(at);
            boolean inDoubt = pattern.breaks(row) || (options.headerRows() == null && pattern.mayBeNames(row));
            lastDoubt = inDoubt ? row.index : lastDoubt;
        }
        // Some programs write a blank row as "","", which is a row of empty texts unless notes follow it.
        boolean endsInText = atEnd && window.get(count - 1).filled > 0;
        boolean setOff = false;
        for (int taken = 0; taken < count; taken++) {
            Row row = findings.count(window.take());
            setOff |= findings.endsInTotal() || (findings.lastLine > 0 && (pattern.isSetOff(row) || row.isRule()));
            if (row.filled == 0 && endsInText) {
                setOff = true;
                findings.passOver(row, Findings.NOTE);
            } else if (row.filled == 0) {
                keep(row, false);
            } else if (pattern.isHeader(row) || (!atEnd && pattern.isTitle(row))) {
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
        if (atEnd) {
            return pattern.mayBeFooter(row, setOff);
        }
        return !allData && rows > 0 && pattern.mayBeHeading(row, setOff);
    }

    /** Takes a row that is part of the table, and tells whether it is data. */
    private boolean keep(Row row, boolean inDoubt) {
        boolean opens = rows > 0 && pattern.isSetOff(row);
        boolean closes = !window.has(0) || pattern.isSetOff(window.get(0)) || !fits(0);
        // A tax or a balance directly below a total.
        boolean isAddition =
                findings.endsInTotal() && !opens && row.hasFigure && (!window.has(0) || pattern.hasBlanks(row));
        boolean mayHead = rows > 0 || options.rowsAfterHeader() == null;
        boolean isTotal = !allData && !pattern.oneColumn && totals.add(row, opens, closes, mayHead);
        if (!isTotal && (inDoubt || isAddition)) {
            findings.doubt(row);
        }
        pattern.hasGaps |= opens && !pattern.oneColumn;
        findings.lastLine = row.line;
        return !isTotal && !inDoubt && !isAddition;
    }
}
