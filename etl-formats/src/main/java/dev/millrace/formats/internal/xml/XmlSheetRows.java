package dev.millrace.formats.internal.xml;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.formats.Limits;
import dev.millrace.formats.internal.input.HeapShare;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.Limit;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.sheet.NumberFormat;
import dev.millrace.formats.internal.sheet.SerialDates;
import dev.millrace.formats.internal.sheet.SheetCell;
import dev.millrace.formats.internal.sheet.SheetRows;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.typing.CellKind;
import dev.millrace.internal.value.PlainText;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet of {@link SpreadsheetMl} that are not blank, in order. */
final class XmlSheetRows extends SheetRows {

    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,100}\\.?\\d{0,100}|\\.\\d{1,100})([eE][-+]?\\d{1,3})?");

    /** A time with no date is written as a time of this day. */
    private static final LocalDateTime DAY_ZERO = LocalDateTime.of(1899, 12, 31, 0, 0);

    private final XmlCursor cursor;
    private final XmlSheet sheet;
    private final String file;
    private final Limits limits;
    private final Map<Integer, String> columnStyles = new HashMap<>();
    private int sheetsPassed;
    private boolean inTable;
    private boolean ended;
    private int columnsStyled;
    private long repeats;

    XmlSheetRows(Input input, XmlSheet sheet, ReadOptions options) throws IOException {
        limits = options.limits();
        this.sheet = sheet;
        file = input.name();
        cursor = XmlCursor.of(input, options);
    }

    @Override
    public boolean next() throws IOException {
        ended = ended || (!inTable && !enterTable());
        while (!ended && cursor.nextChild()) {
            if (cursor.name().equals("Row")) {
                readRow();
                if (SheetCell.anyFilled(cells)) {
                    return true;
                }
            } else {
                readColumnStyle();
            }
        }
        ended = true;
        return false;
    }

    @Override
    public void close() throws IOException {
        cursor.close();
    }

    private boolean enterTable() throws IOException {
        cursor.nextChild();
        while (cursor.nextChild() && !(cursor.name().equals("Worksheet") && sheetsPassed++ == sheet.position())) {
            cursor.skipElement();
        }
        while (!inTable && cursor.nextChild()) {
            inTable = cursor.name().equals("Table");
            if (!inTable) {
                cursor.skipElement();
            }
        }
        return inTable;
    }

    private void readColumnStyle() throws IOException {
        String style = cursor.attribute("StyleID");
        long first = count("Index", columnsStyled + 1L);
        columnsStyled = (int) Math.min(first + count("Span", 0), limits.columns());
        for (long column = first; style != null && column <= columnsStyled; column++) {
            columnStyles.put((int) column, style);
        }
        cursor.skipElement();
    }

    private void readRow() throws IOException {
        line = position(line + repeats);
        repeats = count("Span", 0);
        String rowStyle = cursor.attribute("StyleID");
        cells.clear();
        long characters = 0;
        for (long taken = 0; cursor.nextChild(); ) {
            long column = position(taken);
            taken = column + count("MergeAcross", 0);
            String style = Stream.of(cursor.attribute("StyleID"), rowStyle, columnStyles.get((int) column))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse("");
            SheetCell cell = readCell((int) column - 1, sheet.formats().getOrDefault(style, ""));
            if (cell != null && !cell.text().isEmpty()) {
                Limit.COLUMNS.check(column, limits, file, line);
                cells.add(cell);
                characters += cell.text().length();
                HeapShare.check(characters, limits, file, line);
            }
        }
    }

    private @Nullable SheetCell readCell(int column, String format) throws IOException {
        boolean computed = cursor.attribute("Formula") != null;
        SheetCell cell = computed ? SheetCell.uncomputed(column) : null;
        while (cursor.nextChild()) {
            if (!cursor.name().equals("Data")) {
                cursor.skipElement();
                continue;
            }
            String type = Objects.requireNonNullElse(cursor.attribute("Type"), "String");
            String text = cursor.text();
            String bare = text.strip();
            cell = switch (bare.isEmpty() ? "String" : type) {
                case "Number" -> number(column, bare, format, computed);
                case "DateTime" -> new SheetCell(column, CellKind.STRING, moment(bare, format), null);
                case "Boolean" ->
                    new SheetCell(column, CellKind.BOOLEAN, String.valueOf(bare.matches("(?i)1|true")), null);
                case "Error" -> SheetCell.error(column, bare);
                default -> new SheetCell(column, CellKind.TEXT, text, null);
            };
        }
        return cell;
    }

    /** Scripts that write this format call any text a number. */
    private static SheetCell number(int column, String written, String format, boolean computed) {
        if (!NUMBER.matcher(written).matches() || Double.isInfinite(Double.parseDouble(written))) {
            return new SheetCell(column, CellKind.TEXT, written, null);
        }
        NumberFormat shown = format.startsWith("0")
                ? new NumberFormat(NumberFormat.Kind.CODE, format.length())
                : NumberFormat.GENERAL;
        return shown.read(column, written, computed, new SerialDates(false, SerialDates.Writer.OTHER));
    }

    private static String moment(String written, String format) {
        LocalDateTime moment;
        try {
            moment = LocalDateTime.parse(written);
        } catch (DateTimeParseException otherForm) {
            return written;
        }
        if (format.startsWith("[")) {
            long hours = Duration.between(DAY_ZERO, moment).toHours();
            return (hours < 10 ? "0" : "")
                    + hours
                    + PlainText.of(moment.toLocalTime()).substring(2);
        } else if (moment.toLocalDate().equals(DAY_ZERO.toLocalDate())) {
            return PlainText.of(moment.toLocalTime());
        }
        return PlainText.of(moment.toLocalTime().equals(LocalTime.MIDNIGHT) ? moment.toLocalDate() : moment);
    }

    /** Returns the position, from 1, of a row or cell that follows so many. */
    private long position(long taken) {
        long position = count("Index", taken + 1);
        if (position <= taken) {
            throw damaged("Index");
        }
        return position;
    }

    private long count(String attribute, long otherwise) {
        String written = cursor.attribute(attribute);
        if (written != null && !written.matches("\\d{1,9}")) {
            throw damaged(attribute);
        }
        return written == null ? otherwise : Long.parseLong(written);
    }

    private EtlException damaged(String attribute) {
        return Errors.badInput(new Origin(file, cursor.line()) + ": ss:" + attribute
                + " is out of order or no count, so the sheet " + Messages.quote(sheet.name()) + " is damaged.");
    }
}
