package dev.millrace.formats.internal.fixed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.formats.internal.input.TableOptions;
import dev.millrace.formats.internal.read.CellsBuilder;
import dev.millrace.formats.internal.text.TextChunk;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.typing.CellKind;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.Origins;
import dev.millrace.spi.Workers;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a chunk of whole records into cells, and sets aside those of a wrong length. */
final class RecordParser implements Workers.Task<List<Cells>> {
    private final FixedWidthFile file;
    private final RecordChunks.Chunk chunk;
    private final List<FixedWidthFormat.Field> fields;
    private final int declared;
    private final CellsBuilder cells;
    private final @Nullable CharsetDecoder decoder;

    RecordParser(FixedWidthFile file, RecordChunks.Chunk chunk) {
        this.file = file;
        this.chunk = chunk;
        this.fields = file.layout().fields();
        this.declared = file.layout().length();
        this.cells = new CellsBuilder(chunk.text().file(), file.options().limits());
        this.decoder = file.text().decodesEachField() ? file.text().charset().newDecoder() : null;
        fields.forEach(field -> cells.column(field.name()));
    }

    @Override
    public long bytes() {
        // Each cell takes nine bytes beside its text.
        return chunk.text().length() * (3 + 9L * fields.size() / declared);
    }

    @Override
    public List<Cells> run() {
        checkEncoding();
        int blankRows = 0;
        for (RecordCursor record = cursor(); record.next(); ) {
            boolean isData = record.line >= file.dataLine() && record.line < file.footerLine();
            if (record.isBlankFrom(0)) {
                // What follows the last of records with no line ends is a line end at most.
                blankRows += isData && (file.text().hasLineEnds() || record.length == declared) ? 1 : 0;
                continue;
            } else if (!file.text().hasLineEnds()) {
                requireWhole(record);
            }
            if (isData) {
                add(record);
            }
        }
        List<Cells> pieces = new ArrayList<>(cells.build());
        if (blankRows > 0) {
            pieces.add(new Cells(
                    0, List.of(), List.of(), Origins.consecutive(chunk.text().file(), 1), List.of(), blankRows));
        }
        return pieces;
    }

    private RecordCursor cursor() {
        return new RecordCursor(chunk.text(), chunk.firstLine(), file.text(), declared);
    }

    /** With no line ends, the chunk cannot tell which record is at fault. */
    private void checkEncoding() {
        try {
            chunk.text().checkEncoding();
        } catch (EtlException refusal) {
            for (RecordCursor record = cursor(); record.next(); ) {
                byte[] own = Arrays.copyOfRange(record.bytes, record.start, record.end + TextChunk.SLACK);
                new TextChunk(chunk.text().file(), file.text().charset(), own, record.end - record.start, record.line)
                        .checkEncoding();
            }
            throw refusal;
        }
    }

    /** With no line ends, a wrong length shifts every later record, and so ends the run. */
    private void requireWhole(RecordCursor record) {
        Origin place = new Origin(chunk.text().file(), record.line);
        if (record.holdsLineEnd() && !file.layout().has(FixedWidthFormat.Option.NO_LINE_ENDS)) {
            throw unevenFile(
                    place + ": the file has no line ends between its first records, but one within this record.",
                    " If the line end is part of the data, say noLineEnds().");
        } else if (record.length < declared) {
            throw unevenFile(
                    place + ": the file has no line ends, and its last record has only " + record.length
                            + " positions.",
                    "");
        }
    }

    private EtlException unevenFile(String finding, String moreAdvice) {
        return Errors.badInput(finding + " Either the file is cut off or damaged, or its records do not have "
                + declared + " positions: then say recordLength(...), or countBytes() if positions are those of bytes."
                + moreAdvice);
    }

    private void add(RecordCursor record) {
        cells.startRow(record.line);
        String fault = file.shape().fault(record, file.layout(), declared, file.text());
        fault = fault == null ? controlFault(record) : fault;
        int position = 0;
        int offset = record.start;
        for (int column = 0; column < fields.size() && fault == null; column++) {
            FixedWidthFormat.Field field = fields.get(column);
            int start = field.start() < position
                    ? record.offset(field.start())
                    : record.advance(offset, field.start() - position, record.end);
            position = field.end();
            offset = record.advance(start, field.end() - field.start(), record.end);
            if (!addCell(column, record, start, offset)) {
                fault = "the bytes of " + Messages.quote(field.name()) + " are not whole characters of "
                        + file.text().charsetName()
                        + ", so the fields may have shifted. If positions are those of characters, leave countBytes() out";
            }
        }
        if (fault == null) {
            cells.endRow();
        } else {
            cells.rejectRow(null, fault, file.text().shown(record.bytes, record.start, record.end));
        }
    }

    /** Returns why the file's first or last record may be no data, unless the user has said what is there; or null. */
    private @Nullable String controlFault(RecordCursor record) {
        TableOptions table = file.options().table();
        boolean first =
                record.line == file.pattern().firstLine() && table.headerRows() == null && table.linesAbove() == null;
        boolean last = chunk.isLast() && table.footerRows() == null && record.isLast();
        if (!(first || last) || !file.pattern().isBrokenBy(record, first ? "H" : "T", file.layout(), file.text())) {
            return null;
        }
        return first
                ? "the first record is unlike the others. Say headerRows(" + record.line
                        + ") if it is a header, or headerRows(0) if it is data"
                : "the last record is unlike the others. Say skipFooter(1) if it is a trailer, or skipFooter(0) if it is data";
    }

    /** Returns false if the field starts or ends within a character. */
    private boolean addCell(int column, RecordCursor record, int start, int end) {
        byte[] bytes = record.bytes;
        if (decoder != null) {
            try {
                ByteBuffer own = ByteBuffer.wrap(new String(bytes, start, end - start, UTF_8).getBytes(ISO_8859_1));
                byte[] decoded = decoder.decode(own).toString().getBytes(UTF_8);
                addTrimmed(column, decoded, 0, decoded.length);
                return true;
            } catch (CharacterCodingException e) {
                return false;
            }
        }
        addTrimmed(column, bytes, start, end);
        return (start == end || RecordCursor.startsCharacter(bytes[start]))
                && (end == chunk.text().length() || RecordCursor.startsCharacter(bytes[end]));
    }

    private void addTrimmed(int column, byte[] bytes, int from, int to) {
        int start = from;
        int end = to;
        while (start < end && isPadding(bytes[start])) {
            start++;
        }
        while (start < end && isPadding(bytes[end - 1])) {
            end--;
        }
        if (start < end && (bytes[start] < 0 || bytes[end - 1] < 0)) {
            addTrimmed(column, new String(bytes, start, end - start, UTF_8));
        } else if (start < end) {
            cells.add(column, CellKind.TEXT, bytes, start, end);
        } else {
            cells.addNull(column);
        }
    }

    /** Takes off no-break spaces too, and the wide ones that pad East Asian text. */
    private void addTrimmed(int column, String text) {
        int start = 0;
        int end = text.length();
        while (start < end && Character.isSpaceChar(text.charAt(start))) {
            start++;
        }
        while (start < end && Character.isSpaceChar(text.charAt(end - 1))) {
            end--;
        }
        if (start < end) {
            cells.add(column, CellKind.TEXT, text.substring(start, end));
        } else {
            cells.addNull(column);
        }
    }

    /** COBOL fills a field that has no value with zero bytes. */
    private static boolean isPadding(byte unit) {
        return unit == ' ' || unit == '\t' || unit == 0;
    }
}
