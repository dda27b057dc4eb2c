package dev.millrace.formats.internal.read;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.text.Names;
import dev.millrace.internal.typing.Padding;
import dev.millrace.internal.typing.TextValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells titles, the header and data apart among the first rows of a table. */
final class HeaderSearch {
    /** The rows below a row that show what its columns hold. */
    private static final int WITNESSES = 20;

    private static final Pattern UNIT = Pattern.compile(
            "(?i)[(\\[]\\D.*[)\\]]|[%‰$€£¥]|°.?|\\p{L}{1,4}/\\p{L}{1,4}[23²³]?|[mckµ]?m[23²³]?"
                    + "|[mk]?g|[mc]?l|m?s|sec|min|hrs?|hours|days|years|[km]?wh?|[kh]?pa|bar|k?hz|ppm|pcs|units?|lbs?|oz|ft|mph|eur|usd|gbp|chf|percent");
    /** No cell among numbers or dates says this, but their header does. */
    private static final Pattern COLUMN_NAME = Pattern.compile(
            "(?i)(.*[ _])?(id|no\\.?|number|amount|price|cost|value|total|count|quantity|qty|sales|revenue|age|score|rating|weight|date|time|timestamp|year|int(eger)?|decimal|float|numeric)([ _].*)?");

    /** What people type where they have no value. */
    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?i).*\\b(no|not|none|nil|bad|invalid|wrong|missing|unknown|pending|tb[acd]|on request)\\b(?!\\.).*|#.*|[?.*-]+");

    private static final Pattern YEAR = Pattern.compile("(1[89]|2[01])\\d\\d");

    private final String file;
    private final List<HeadRow> rows;
    private final TableOptions table;
    private final @Nullable Schema declared;
    private final List<String> notes = new ArrayList<>();

    HeaderSearch(String file, List<HeadRow> rows, ReadOptions options) {
        this.file = file;
        this.rows = rows;
        this.table = options.table();
        this.declared = options.typing().schema();
    }

    Header find() {
        if (table.firstLine() > 1) {
            notes.add(file + ": passed over " + lines(1, table.firstLine() - 1) + ", as skipRows(...) says.");
        }
        if (rows.isEmpty()) {
            return new Header(List.of(), List.of(), 0, Long.MAX_VALUE, notes, List.of());
        } else if (!table.hasHeader()) {
            List<String> blanks =
                    Collections.nCopies(declared == null ? rows.get(0).cells().size() : declared.size(), "");
            List<String> names = declared == null ? HeaderNames.of(blanks) : declared.names();
            return new Header(names, names, 0, table.firstLine(), notes, upToTotals(0));
        }
        int index = table.linesAbove() != null ? 0 : headerIndex();
        HeadRow header = rows.get(index);
        if (index > 0) {
            notes.add(file + ": passed over " + lines(rows.get(0).line(), header.line() - 1)
                    + " above the header, starting " + rows.get(0).shown() + ".");
        }
        if (!namesDeclaredColumns(header)) {
            refuseOtherLayouts(index);
        }
        int lastSkipped = Math.min(rows.size() - 1, index + Objects.requireNonNullElse(table.rowsAfterHeader(), 0));
        if (lastSkipped > index) {
            notes.add(file + ": passed over "
                    + lines(rows.get(index + 1).line(), rows.get(lastSkipped).line())
                    + ", as skipRowsAfterHeader(...) says.");
        }
        List<String> written = header.cells().stream().map(Padding::strip).toList();
        return new Header(
                HeaderNames.of(written),
                written,
                header.line(),
                rows.get(lastSkipped).line() + 1,
                notes,
                upToTotals(lastSkipped + 1));
    }

    private List<HeadRow> upToTotals(int first) {
        int end = rows.size();
        while (end > first && TotalLabel.columnIn(rows.get(end - 1)) < 0) {
            end--;
        }
        return List.copyOf(rows.subList(first, end));
    }

    private int headerIndex() {
        for (int index = 0; declared != null && index < rows.size(); index++) {
            if (namesDeclaredColumns(rows.get(index))) {
                return index;
            }
        }
        int size = HeadRow.commonestSize(rows);
        int width = rows.stream()
                .filter(row -> row.cells().size() == size)
                .mapToInt(HeadRow::filled)
                .max()
                .orElse(size);
        int index = 0;
        while (index < rows.size() && misfits(rows.get(index), size, width)) {
            index++;
        }
        return index > 0 && index < rows.size() && isHeaderUnderTitles(index, width) ? index : 0;
    }

    /** Tells whether a row has not the shape of a header of the table's usual rows. */
    private static boolean misfits(HeadRow row, int size, int width) {
        int filled = row.filled();
        return row.reach() > size
                || (filled <= 2 && row.cell(0).endsWith(":"))
                || (row.reach() < width
                        && (filled * 2 <= width || filled <= 2 || row.cells().size() < size));
    }

    /** A short header above data looks like a title above a header, so it takes a second sign to pass over anything. */
    private boolean isHeaderUnderTitles(int index, int width) {
        HeadRow header = rows.get(index);
        List<HeadRow> titles = rows.subList(0, index);
        boolean loneCells = titles.stream().allMatch(title -> title.filled() == 1);
        if (header.cells().stream().anyMatch(HeaderSearch::isValue)) {
            return loneCells && !isValue(header.cell(0)) && !looksLikeData(index);
        } else if (followsGap(index)) {
            return true;
        }
        HeadRow above = rows.get(index - 1);
        boolean groupNames =
                above.filled() > 1 && above.cells().size() == header.cells().size() && above.reach() > 2;
        boolean wordy = above.cell(0).contains(" ") || index > 1;
        return (!groupNames && !wordsAboveValues(index).isEmpty())
                || (loneCells && (width > 2 || wordy) && !mayNameOneColumn(index));
    }

    /** A title is not one word in lower case, and a header is no phrase such as {@code High St, Leeds}. */
    private boolean mayNameOneColumn(int index) {
        HeadRow first = rows.get(0);
        return index == 1
                && first.cells().size() == 1
                && (first.cell(0).matches("[\\p{Ll}\\d_]+")
                        || rows.get(1).cells().stream().anyMatch(cell -> cell.startsWith(" ")));
    }

    private void refuseOtherLayouts(int index) {
        HeadRow header = rows.get(index);
        if (table.linesAbove() == null && looksLikeData(index)) {
            throw refusal(
                    header,
                    "data, not like a header",
                    "Say noHeader() on the CSV or Excel source if the file has none, or skipRows(" + (header.line() - 1)
                            + ") to take this row as the header");
        } else if (table.rowsAfterHeader() != null || index + 1 == rows.size()) {
            return;
        }
        HeadRow next = rows.get(index + 1);
        List<String> allWords = wordsAboveValues(index + 1);
        List<String> words = allWords.stream()
                .filter(PLACEHOLDER.asMatchPredicate().negate())
                .toList();
        if (next.cells().equals(header.cells())) {
            return;
        }
        long blankNames = IntStream.range(0, next.reach())
                .filter(column ->
                        header.cell(column).isEmpty() && !next.cell(column).isEmpty())
                .count();
        int below = rows.size() - index - 2;
        boolean onlyWords = words.size() == next.filled();
        // Beside other text, a lone "L" is a size, and "EUR" above a number or two is a setting.
        boolean units = words.stream()
                .anyMatch(word -> UNIT.matcher(word).matches()
                        && (onlyWords
                                || words.size() > 1
                                || !Character.isLetter(word.charAt(0))
                                || (below >= 3 && word.length() > 1)));
        if (units
                || ((onlyWords || below >= 2) && words.stream().anyMatch(COLUMN_NAME.asMatchPredicate()))
                || (below >= 2 && (Set.copyOf(words).size() >= 2 || (!words.isEmpty() && blankNames > 0)))
                || (below >= 3 && blankNames >= 2 && next.cells().stream().noneMatch(HeaderSearch::isValue))) {
            throw refusal(
                    next,
                    "a row of units or a second header",
                    "Say skipRowsAfterHeader(1) to leave it out, skipRows(" + (next.line() - 1)
                            + ") if it is the real header, or skipRowsAfterHeader(0) to load it as data");
        }
        refuseHeaderAfterGap(index);
        if (allWords.stream().anyMatch(word -> below >= 3 || UNIT.matcher(word).matches())) {
            notes.add(new Origin(file, next.line()) + ", " + next.shown()
                    + ", was read as data, though it has words where the next rows have"
                    + " values. If it is a second header, say skipRowsAfterHeader(1).");
        }
    }

    /** Details of an export may be just as wide as the table below them. */
    private void refuseHeaderAfterGap(int header) {
        int index = header + 1;
        while (index < rows.size() && !followsGap(index)) {
            index++;
        }
        if (table.linesAbove() != null
                || index + 2 >= rows.size()
                || wordsAboveValues(index).isEmpty()) {
            return;
        }
        HeadRow candidate = rows.get(index);
        for (int column = 0; column < candidate.reach(); column++) {
            Type type = typeBelow(index, column);
            for (HeadRow above : rows.subList(header + 1, index)) {
                if (type != Type.TEXT && TextValues.resembles(above.cell(column)) == type) {
                    return;
                }
            }
        }
        if (!candidate.cells().equals(rows.get(header).cells())) {
            throw refusal(
                    candidate,
                    "the real header",
                    "Say skipRows(" + (candidate.line() - 1)
                            + ") if it is, or skipRowsAfterHeader(0) to load it as data");
        }
    }

    /** Tells whether a row has the same kinds of values as the rows below, and they are no years or column numbers. */
    private boolean looksLikeData(int index) {
        HeadRow row = rows.get(index);
        if (row.cells().stream().noneMatch(HeaderSearch::isValue)) {
            return false;
        }
        List<String> values = new ArrayList<>();
        boolean years = true;
        boolean yearsBelow = true;
        for (int column = 0; column < row.reach(); column++) {
            Type below = typeBelow(index, column);
            Type own = TextValues.resembles(row.cell(column));
            if (below != Type.TEXT && own != null) {
                if (own != below) {
                    return false;
                }
                values.add(row.cell(column));
                years &= YEAR.matcher(row.cell(column)).matches();
                yearsBelow &= YEAR.matcher(rows.get(index + 1).cell(column)).matches();
            }
        }
        int first = isValue(row.cell(0)) || values.contains("0") ? 0 : 1;
        boolean numbered = values.size() > 1
                && IntStream.range(0, values.size()).allMatch(n -> values.get(n).equals(String.valueOf(first + n)));
        return !values.isEmpty() && (!years || yearsBelow) && !numbered;
    }

    /** Returns a row's words in columns that hold values below it; none if the row has anything like a value itself. */
    private List<String> wordsAboveValues(int index) {
        HeadRow row = rows.get(index);
        List<String> words = new ArrayList<>();
        if (row.cells().stream().anyMatch(HeaderSearch::isValue)) {
            return words;
        }
        for (int column = 0; column < row.reach(); column++) {
            String cell = row.cell(column);
            if (cell.length() <= HeadRow.LONGEST_CELL
                    && TextValues.resembles(cell) != null
                    && typeBelow(index, column) != Type.TEXT) {
                if (cell.chars().limit(2).anyMatch(Character::isDigit) && !Character.isLetter(cell.charAt(0))) {
                    return List.of();
                }
                words.add(cell);
            }
        }
        return words;
    }

    /** Returns the one kind of value that a column holds in the rows below a row, or TEXT. */
    private Type typeBelow(int index, int column) {
        Type found = null;
        for (HeadRow row : rows.subList(index + 1, Math.min(rows.size(), index + 1 + WITNESSES))) {
            Type type = TextValues.resembles(row.cell(column));
            if (type == Type.TEXT || (type != null && found != null && type != found)) {
                return Type.TEXT;
            }
            found = type == null ? found : type;
        }
        return found == null ? Type.TEXT : found;
    }

    private boolean followsGap(int index) {
        HeadRow above = rows.get(index - 1);
        if (rows.get(index).line() == above.line() + 1) {
            return false;
        }
        long breaks = above.cells().stream()
                .mapToLong(cell -> Math.max(0, (cell + " ").lines().count() - 1))
                .sum();
        return rows.get(index).line() > above.line() + breaks + 1;
    }

    private boolean namesDeclaredColumns(HeadRow row) {
        return declared != null
                && row.cells().stream()
                        .map(Names::fold)
                        .collect(Collectors.toSet())
                        .containsAll(declared.names().stream().map(Names::fold).toList());
    }

    private static boolean isValue(String cell) {
        Type type = TextValues.resembles(cell);
        return type != null && type != Type.TEXT;
    }

    private EtlException refusal(HeadRow row, String looksLike, String advice) {
        return new EtlException(
                new Origin(file, row.line()) + ": " + row.shown() + " looks like " + looksLike + ". " + advice + ".");
    }

    private static String lines(long first, long last) {
        return first == last ? "line " + first : "lines " + first + " to " + last;
    }
}
