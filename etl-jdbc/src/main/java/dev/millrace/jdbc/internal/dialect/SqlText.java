package dev.millrace.jdbc.internal.dialect;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** As much of the user's SQL as can be told without a parser. */
public final class SqlText {
    private static final Pattern QUOTED_OR_COMMENT =
            Pattern.compile("(?s)('[^']*+'|\"[^\"]*+\"|`[^`]*+`|(\\$\\w*+\\$).*?\\2)|--[^\\n]*+|/\\*.*?\\*/");

    /** A text in quotes, or a name that is no function's and no type's. */
    private static final Pattern NAME = Pattern.compile(
            "'[^']*+'|::\\w++|(?:\"((?:[^\"]|\"\")*+)\"|`((?:[^`]|``)*+)`|([\\p{L}_][\\p{L}\\p{N}_$]*+))(?!\\()|\\w++");

    private static final String BEFORE_QUERY = "select * from (";
    private static final String AFTER_QUERY = "\n) millrace_query";

    private SqlText() {}

    /** Returns the statements in lower case, on one line each, without comments and without what is in quotes. */
    public static List<String> statements(String sql) {
        String bare = QUOTED_OR_COMMENT.matcher(sql).replaceAll(match -> match.group(1) != null ? " x " : " ");
        return Pattern.compile(";")
                .splitAsStream(bare.toLowerCase(Locale.ROOT).replaceAll("\\s+", " "))
                .map(String::strip)
                .filter(statement -> !statement.isEmpty())
                .toList();
    }

    /** Tells whether a statement starts with words that match a regular expression. */
    public static boolean startsWith(String statement, String words) {
        return Pattern.compile("(?:" + words + ")\\b").matcher(statement).lookingAt();
    }

    /** Returns a query of all the rows of another, to which a WHERE can be added. The line break ends a comment. */
    public static String around(String query) {
        return BEFORE_QUERY + query.replaceFirst(";\\s*$", "") + AFTER_QUERY;
    }

    /** Returns the query that {@link #around} was given, or any other as it is. */
    public static String inner(String query) {
        int end = query.lastIndexOf(AFTER_QUERY);
        return query.startsWith(BEFORE_QUERY) && end > 0 ? query.substring(BEFORE_QUERY.length(), end) : query;
    }

    /** Returns the names in an expression, without their quotes. */
    static List<String> names(String expression) {
        List<String> names = new ArrayList<>();
        for (Matcher name = NAME.matcher(expression); name.find(); ) {
            Stream.ofNullable(name.group(1)).forEach(quoted -> names.add(quoted.replace("\"\"", "\"")));
            Stream.ofNullable(name.group(2)).forEach(quoted -> names.add(quoted.replace("``", "`")));
            Stream.ofNullable(name.group(3)).forEach(names::add);
        }
        return names;
    }

    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Returns a list such as {@code ?, ?, ?}. */
    public static String repeat(String item, int times) {
        return String.join(", ", Collections.nCopies(times, item));
    }

    /** Tells whether a text has a word, in any case. */
    public static boolean hasWord(String text, String word) {
        return Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(word) + "(?!\\w)")
                .matcher(text)
                .find();
    }
}
