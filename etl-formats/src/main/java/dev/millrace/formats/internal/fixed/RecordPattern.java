package dev.millrace.formats.internal.fixed;

import dev.millrace.internal.typing.TextValues;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What the inner records of a file have in common, by which a header or a trailer of their length stands out.
 *
 * @param kinds what each field holds in all of them
 * @param firstLine the line of the first record that is not blank
 * @param records how many there are
 * @param tagged whether they start with a figure, or with D for detail, so that H and T mark a header and a trailer
 */
record RecordPattern(List<Kind> kinds, long firstLine, int records, boolean tagged) implements Serializable {
    static final RecordPattern NONE = new RecordPattern(List.of(), 0, 0, false);

    private static final int SAMPLE_RECORDS = 100;

    enum Kind {
        BLANK,
        VALUE,
        WORDS,
        MIXED
    }

    /** Reads the first records of a file, from the first line that may be data. */
    static RecordPattern of(RecordCursor record, long dataLine, FixedWidthFormat format, RecordText text) {
        long firstLine = 0;
        StringBuilder leads = new StringBuilder();
        List<List<Kind>> sample = new ArrayList<>();
        while (sample.size() < SAMPLE_RECORDS && record.next()) {
            if (record.line >= dataLine && !record.isBlankFrom(0)) {
                firstLine = sample.isEmpty() ? record.line : firstLine;
                leads.append(lead(record, text));
                sample.add(kindsOf(record, format, text));
            }
        }
        if (sample.size() < 2) {
            return NONE;
        }
        int from = dataLine > 1 ? 0 : 1;
        List<List<Kind>> inner = sample.subList(from, Math.max(from + 1, sample.size() - 1));
        List<Kind> kinds = IntStream.range(0, format.fields().size())
                .mapToObj(field -> inner.stream()
                        .map(row -> row.get(field))
                        .reduce((one, other) -> one == other ? one : Kind.MIXED)
                        .orElseThrow())
                .toList();
        return new RecordPattern(
                kinds, firstLine, inner.size(), leads.toString().matches("H?([\\d ]+|DD+)T?"));
    }

    /**
     * Tells whether a record starts with a tag, has words in half of the fields of values, or differs in half of all the fields
     * that the others agree on.
     */
    boolean isBrokenBy(RecordCursor record, String tag, FixedWidthFormat format, RecordText text) {
        List<Kind> own = kindsOf(record, format, text);
        int agreed = 0;
        int differing = 0;
        int wordsForValues = 0;
        for (int field = 0; field < kinds.size(); field++) {
            Kind usual = kinds.get(field);
            if (usual == Kind.VALUE || usual == Kind.WORDS) {
                agreed++;
                differing += own.get(field) == usual ? 0 : 1;
                wordsForValues += usual == Kind.VALUE && own.get(field) == Kind.WORDS ? 1 : 0;
            }
        }
        return (tagged && lead(record, text).equals(tag))
                || (wordsForValues > 0 && 2 * wordsForValues >= Collections.frequency(kinds, Kind.VALUE))
                || (records > 1 && differing > 1 && 2 * differing >= agreed);
    }

    private static String lead(RecordCursor record, RecordText text) {
        return text.shown(record.bytes, record.start, record.offset(1));
    }

    private static List<Kind> kindsOf(RecordCursor record, FixedWidthFormat format, RecordText text) {
        return format.fields().stream()
                .map(field -> kindOf(field.textIn(record, text)))
                .toList();
    }

    private static Kind kindOf(String cell) {
        if (TextValues.resembles(cell) == null) {
            return Kind.BLANK;
        }
        return TextValues.looksLikeValue(cell)
                ? Kind.VALUE
                : cell.chars().anyMatch(Character::isDigit) ? Kind.MIXED : Kind.WORDS;
    }
}
