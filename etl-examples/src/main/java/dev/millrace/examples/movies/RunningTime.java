package dev.millrace.examples.movies;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads running times such as {@code 95 minutes} and {@code 1 hr 35}. */
public final class RunningTime {
    private static final Pattern TIME = Pattern.compile(
            "(?<hours>\\d+)\\s*ho?u?r?s?\\s*(?<rest>\\d*)|(?<minutes>\\d+)\\s*m",
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS);

    private RunningTime() {}

    /** Returns the first time in the pieces of an infobox value, in minutes, or null. */
    public static @Nullable Long minutes(List<Object> pieces) {
        Matcher time = TIME.matcher(Wikipedia.text(pieces));
        if (!time.find()) {
            return null;
        } else if (time.group("minutes") != null) {
            return Long.valueOf(time.group("minutes"));
        }
        return 60 * Long.parseLong(time.group("hours")) + Long.parseLong("0" + time.group("rest"));
    }
}
