package dev.millrace.formats.internal.fixed;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Which lengths the records of a file may have. Any other could hide a character too many or too few, which shifts every
 * field after it.
 *
 * @param usual the positions in a whole record, with any blanks that pad it past the last field
 * @param trimmed whether the file leaves out the blanks at the end of each record
 * @param evenInBytes whether its first records have one length in bytes, but not in characters
 */
record RecordShape(int usual, boolean trimmed, boolean evenInBytes) implements Serializable {
    /** Returns why the current record is bad, or null. */
    @Nullable
    String fault(RecordCursor record, FixedWidthFormat format, int declared, RecordText text) {
        boolean fits;
        if (record.length > declared) {
            fits = record.length == usual && record.isBlankFrom(declared);
        } else {
            fits = record.length == usual
                    || format.has(FixedWidthFormat.Option.SHORT_RECORDS)
                    || (trimmed && !record.endsInBlank() && !endsWithinNumber(record, format, text));
        }
        if (fits) {
            return null;
        }
        String advice;
        if (evenInBytes) {
            advice = "If the positions are those of bytes, say countBytes()";
        } else if (record.length > declared) {
            advice = "If all records are so long, say recordLength(" + record.length + ")";
        } else {
            advice = "If only blanks are missing at its end, say allowShortRecords()";
        }
        return "the record has " + record.length + (text.countsBytes() ? " bytes" : " characters") + " in place of "
                + (record.length == usual ? declared : usual) + ", so its fields may have shifted. " + advice
                + "; if it is a header or a trailer, say skipRows(...) or skipFooter(...)";
    }

    /** Numbers are aligned to the right, so one that stops short has moved or has lost digits. */
    private static boolean endsWithinNumber(RecordCursor record, FixedWidthFormat format, RecordText text) {
        for (FixedWidthFormat.Field field : format.fields()) {
            if (field.start() < record.length && record.length < field.end()) {
                String rest = field.textIn(record, text);
                if (rest.chars().anyMatch(Character::isDigit) && rest.chars().noneMatch(Character::isLetter)) {
                    return true;
                }
            }
        }
        return false;
    }
}
