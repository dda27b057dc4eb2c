package dev.millrace.formats.internal.files;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The order in which tracked files count, which is that of their paths. Where the last row of a key wins, a date in the path
 * counts first, or else tonight's file of one shop would come before all those of the next; and 9 comes before 10.
 */
final class FileOrder implements Comparator<String> {
    /** It may run on into a time, but not into a number as long as an epoch time. */
    private static final Pattern DATE = Pattern.compile(
            "(?<!\\d)((?:19|20)\\d\\d)([-_./]?)(0[1-9]|1[0-2])\\2(0[1-9]|[12]\\d|3[01])(\\d{4}|\\d{6}|\\d{9})?(?!\\d)");

    private static final Pattern YEAR_LAST =
            Pattern.compile("(?<!\\d)([0-3]?\\d([-_.])[0-3]?\\d\\2|([0-3]\\d){2})(19|20)\\d\\d(?!\\d)");

    /** In a series such as 20240131, 20240132, only some numbers look like dates, and the others must stay between them. */
    private static final Pattern SERIAL = Pattern.compile("(?<!\\d)(19|20)\\d{6}(?!\\d)");

    /** A UUID or a hash holds a date only by chance. */
    private static final Pattern RANDOM = Pattern.compile("\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12,}");

    private static final Pattern NUMBER = Pattern.compile("\\d+");

    /** A longer number may be a date in any order. */
    private static final Pattern SMALL_NUMBER = Pattern.compile("(?<!\\d)0*(\\d{1,4})(?!\\d)");

    /** A file's path as its small numbers, and the text around them. */
    record Numbered(String name, List<String> texts, List<Integer> numbers) {
        static Numbered of(String name, String path) {
            Stream<Integer> numbers =
                    SMALL_NUMBER.matcher(path).results().map(found -> Integer.valueOf(found.group(1)));
            return new Numbered(name, List.of(SMALL_NUMBER.split(path, -1)), numbers.toList());
        }

        /** Takes paths with the same texts. Where no number is greater, it does not matter which is the day and which the month. */
        List<String> earlierAmong(List<Numbered> alike) {
            return alike.stream()
                    .filter(other ->
                            IntStream.range(0, numbers.size()).allMatch(at -> other.numbers.get(at) <= numbers.get(at)))
                    .map(Numbered::name)
                    .toList();
        }
    }

    private final boolean lastRowWins;

    /** The least path with a date. Those with none come before the dated ones if they sort before it, and else after them. */
    private @Nullable String firstDated;

    /** The last loaded path with a date, and the last with none. */
    private final Map<Boolean, String> lastLoaded = new HashMap<>();

    FileOrder(boolean lastRowWins) {
        this.lastRowWins = lastRowWins;
    }

    /** Takes each path of the folder, before any with a date is compared with one that has none. */
    void add(String path, boolean loaded) {
        boolean dated = !date(path).isEmpty();
        if (dated && (firstDated == null || path.compareTo(firstDated) < 0)) {
            firstDated = path;
        }
        if (loaded) {
            lastLoaded.merge(dated, path, BinaryOperator.maxBy(this));
        }
    }

    boolean isBeforeLoaded(String path) {
        return lastLoaded.values().stream().anyMatch(last -> compare(path, last) < 0);
    }

    @Override
    public int compare(String left, String right) {
        int byPeriod = period(left).compareTo(period(right));
        int order = byPeriod != 0 || !lastRowWins ? byPeriod : padded(left).compareTo(padded(right));
        return order != 0 ? order : left.compareTo(right);
    }

    private static String padded(String path) {
        return NUMBER.matcher(path)
                .replaceAll(number -> "0".repeat(Math.max(0, 20 - number.group().length())) + number.group());
    }

    private String period(String path) {
        String date = date(path);
        if (!date.isEmpty() || firstDated == null) {
            return date;
        }
        Matcher serial = SERIAL.matcher(path);
        return serial.find() ? serial.group() : path.compareTo(firstDated) > 0 ? "after all digits" : "";
    }

    /** Returns the date in a path, as eight digits; empty if it has none that starts with the year, or dates do not count. */
    String date(String path) {
        Matcher date = DATE.matcher(lastRowWins ? RANDOM.matcher(path).replaceAll(" ") : "");
        return date.find() ? date.group(1) + date.group(3) + date.group(4) : "";
    }

    /** Tells whether a path has a date such as 01-04-2024, which does not sort by age. */
    boolean hasYearLast(String path) {
        return date(path).isEmpty()
                && YEAR_LAST.matcher(RANDOM.matcher(path).replaceAll(" ")).find();
    }
}
