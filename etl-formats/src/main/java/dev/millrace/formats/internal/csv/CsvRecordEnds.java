package dev.millrace.formats.internal.csv;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.formats.Limits;
import dev.millrace.formats.internal.read.Bytes;
import dev.millrace.formats.internal.read.Limit;
import dev.millrace.formats.internal.read.TextChunks;

/** Finds where records end by going from quote to quote, so that text without quotes costs next to nothing. */
final class CsvRecordEnds implements TextChunks.RecordEnds {
    private final Dialect dialect;
    /** Where the quote is that the last search found open at the end, or -1. */
    private int openQuote;

    CsvRecordEnds(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public int last(byte[] bytes, int length) {
        int last = 0;
        int outside = 0;
        openQuote = -1;
        while (true) {
            int opening = Bytes.indexOf(bytes, dialect.quote(), outside, length);
            while (opening < length && !dialect.startsField(bytes, opening)) {
                opening = Bytes.indexOf(bytes, dialect.quote(), opening + 1, length);
            }
            int lineEnd = Bytes.afterLastLineEnd(bytes, outside, opening);
            last = lineEnd > outside ? lineEnd : last;
            if (opening == length) {
                return last;
            }
            int closing = Bytes.indexOf(bytes, dialect.quote(), opening + 1, length);
            while (closing + 1 < length && bytes[closing + 1] == dialect.quote()) {
                closing = Bytes.indexOf(bytes, dialect.quote(), closing + 2, length);
            }
            if (closing == length) {
                openQuote = opening;
                return last;
            }
            outside = closing + 1;
        }
    }

    @Override
    public EtlException endless(byte[] bytes, int length, Limits limits, Origin start) {
        EtlException tooLong = Limit.ROW_BYTES.exceeded(limits, start.file(), start.line());
        return openQuote < 0
                ? tooLong
                : new EtlException(tooLong.getMessage() + " A quote on line "
                        + (start.line() + Bytes.countLines(bytes, 0, openQuote))
                        + " is still open there, and may never close.");
    }
}
