package dev.millrace.jdbc.internal.sqlite;

import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.SqlText;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The statement that defined a table. No pragma gives its collations, checks and clauses, so they are read from this. */
record CreateTable(String sql) {

    private static final Pattern TOKEN = Pattern.compile(
            "(?s)--[^\\n]*+|/\\*.*?\\*/|\\s++|((\"[^\"]*+\")++|('[^']*+')++|(`[^`]*+`)++|\\[[^]]*+]|[\\w$\\P{ASCII}]++|.)");

    static CreateTable of(Session session, TableId table) {
        String query = "select sql from " + master(session, table) + " where name = ? and type <> 'trigger'";
        return new CreateTable(
                session.first(query, row -> row.getString(1), table.name()).orElse(""));
    }

    static String master(Session session, TableId table) {
        return session.quote(table.sibling("sqlite_master"));
    }

    /** Tells whether it has some words in lower case, outside quotes and comments. */
    boolean says(String words) {
        return SqlText.hasWord(String.join(" ", SqlText.statements(sql)), words);
    }

    boolean defersKeys() {
        return says("initially deferred");
    }

    /** Hands over the name, which may be empty, and the condition of each check. */
    void forEachCheck(BiConsumer<String, String> action) {
        List<MatchResult> tokens = sql.regionMatches(true, 0, "create table", 0, 12) ? tokens() : List.of();
        for (int at = 2; at < tokens.size(); at++) {
            if (tokens.get(at).group().equalsIgnoreCase("check")) {
                int end = at + 1;
                for (int depth = 1; depth > 0; ) {
                    depth += nesting(tokens.get(++end));
                }
                boolean named = tokens.get(at - 2).group().equalsIgnoreCase("constraint");
                String condition =
                        sql.substring(tokens.get(at + 1).end(), tokens.get(end).start());
                action.accept(named ? tokens.get(at - 1).group().replaceAll("^\\W|\\W$", "") : "", condition.strip());
            }
        }
    }

    /** Returns where the second word of a column's definition starts, or -1. The columns come before the table's constraints. */
    int startOfType(long position) {
        int depth = 0;
        long column = 0;
        int words = 0;
        for (MatchResult token : tokens()) {
            depth += nesting(token);
            if (depth == 1 && token.group().equals(",")) {
                column++;
            } else if (depth == 1 && nesting(token) == 0 && column == position && ++words == 2) {
                return token.start();
            }
        }
        return -1;
    }

    private List<MatchResult> tokens() {
        return TOKEN.matcher(sql)
                .results()
                .filter(token -> token.group(1) != null)
                .toList();
    }

    private static int nesting(MatchResult token) {
        return token.group().equals("(") ? 1 : token.group().equals(")") ? -1 : 0;
    }
}
