package dev.millrace.examples.movies;

import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads amounts such as {@code $8.2 million} and {@code $1,250,000}, exactly. */
public final class Dollars {
    private static final Pattern RANGE_START = Pattern.compile("\\$.*[-–—](?![a-z])");
    private static final Pattern FOOTNOTE = Pattern.compile("\\[\\d+]\\s*", Pattern.UNICODE_CHARACTER_CLASS);
    private static final Pattern AMOUNT = Pattern.compile(
            "\\$\\s*(?<figure>\\d+\\.?\\d*)\\s*(?<unit>[mb])illi?on|\\$\\s*(?<grouped>\\d{1,3}(?:[,.]\\d{3})+)(?!\\s[mb]illion)",
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS);

    private Dollars() {}

    /** Returns the first amount in the pieces of an infobox value, the upper end of a range, or null. */
    public static @Nullable BigDecimal parse(List<Object> pieces) {
        String text = RANGE_START.matcher(Wikipedia.text(pieces)).replaceAll("\\$");
        Matcher amount = AMOUNT.matcher(FOOTNOTE.matcher(text).replaceAll(""));
        if (!amount.find()) {
            return null;
        } else if (amount.group("grouped") != null) {
            return new BigDecimal(amount.group("grouped").replaceAll("[,.]", ""));
        }
        return new BigDecimal(amount.group("figure"))
                .movePointRight(amount.group("unit").equalsIgnoreCase("b") ? 9 : 6);
    }
}
