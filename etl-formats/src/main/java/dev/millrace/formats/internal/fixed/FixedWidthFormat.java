package dev.millrace.formats.internal.fixed;

import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.Limit;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.input.TableOptions;
import dev.millrace.formats.internal.read.CellFile;
import dev.millrace.formats.internal.read.CellFormat;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.text.Names;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Fields by position, with the user's options.
 *
 * @param recordLength the positions in a record; 0 if the user did not say
 */
public record FixedWidthFormat(List<Field> fields, int recordLength, Set<Option> options) implements CellFormat {
    public static final FixedWidthFormat DEFAULT = new FixedWidthFormat(List.of(), 0, Set.of());

    /** A column, from the position {@code start}, counted from 0, to just before {@code end}. */
    public record Field(String name, int start, int end) implements Serializable {
        /** Returns its text in the current record, without padding. */
        String textIn(RecordCursor record, RecordText text) {
            return text.shown(record.bytes, record.offset(start), record.offset(end))
                    .trim()
                    .strip();
        }
    }

    /** What the user may say of the records. */
    public enum Option {
        COUNT_BYTES,
        NO_LINE_ENDS,
        SHORT_RECORDS
    }

    public FixedWidthFormat withField(String name, int first, int last) {
        String call = "field(" + Messages.quote(name) + ", " + first + ", " + last + ")";
        if (name.isBlank() || first < 1 || last < first) {
            throw Errors.mistake(call + " needs a name, and then its first and its last position, counted from 1.");
        } else if (names().contains(name)) {
            throw Errors.mistake(call + " repeats a name. Give each field its own.");
        }
        return new FixedWidthFormat(
                Stream.concat(fields.stream(), Stream.of(new Field(name, first - 1, last)))
                        .toList(),
                recordLength,
                options);
    }

    public FixedWidthFormat withRecordLength(int positions) {
        if (positions < 1) {
            throw Errors.mistake("recordLength(" + positions + ") makes no sense: a record has at least one position.");
        }
        return new FixedWidthFormat(fields, positions, options);
    }

    public FixedWidthFormat with(Option option) {
        return new FixedWidthFormat(
                fields,
                recordLength,
                Set.copyOf(Stream.concat(options.stream(), Stream.of(option)).toList()));
    }

    @Override
    public String name() {
        return "fixed width";
    }

    @Override
    public List<String> extensions() {
        return List.of("txt", "dat", "fwf", "prn", "asc");
    }

    @Override
    public Optional<String> inapplicable(TableOptions table) {
        return Optional.empty();
    }

    @Override
    public CellFile inspect(Input input, ReadOptions read) throws IOException {
        if (fields.isEmpty()) {
            throw Errors.mistake(
                    "Sources.fixedWidth(...) needs the positions of its columns. Add field(name, first, last) for each.");
        } else if (length() < lastPosition()) {
            throw Errors.mistake("recordLength(" + recordLength + ") is too short: a field ends at position "
                    + lastPosition() + ".");
        } else if (has(Option.NO_LINE_ENDS) && has(Option.SHORT_RECORDS)) {
            throw Errors.mistake(
                    "allowShortRecords() cannot apply with noLineEnds(): only a line end shows where a short record stops.");
        }
        Limit.COLUMNS.check(fields.size(), read.limits(), input.name(), 0);
        Limit.ROW_BYTES.check(length(), read.limits(), input.name(), 0);
        Names names = new Names(read.typing().aliases().in(input.name()).rename(names()));
        read.typing().types().forEach(column -> names.require(column.name()));
        Optional.ofNullable(read.typing().schema())
                .ifPresent(schema -> schema.names().forEach(names::require));
        return new FixedWidthInspector(input, this, read).inspect();
    }

    boolean has(Option option) {
        return options.contains(option);
    }

    List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    /** Returns the positions in a record, as far as the user has said. */
    int length() {
        return recordLength > 0 ? recordLength : lastPosition();
    }

    private int lastPosition() {
        return fields.stream().mapToInt(Field::end).max().orElse(0);
    }
}
