package dev.millrace.internal.value;

import dev.millrace.internal.text.Messages;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one JSON value into unmodifiable maps and lists, strings, longs, exact decimals and booleans. */
public final class JsonReader {
    public static final int MAX_DEPTH = 1000;
    static final String ESCAPES = "\"\\/bfnrt";
    static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private static final int MAX_NUMBER_LENGTH = 10_000;
    private static final Pattern NUMBER = Pattern.compile("-?(?:0|[1-9][0-9]*+)(\\.[0-9]++)?([eE][-+]?[0-9]{1,9})?");

    private final String text;
    private int at;

    private JsonReader(String text) {
        this.text = text;
    }

    public static @Nullable Object parse(String text) {
        JsonReader reader = new JsonReader(text);
        Object value = reader.value(0);
        reader.skipSpace();
        if (reader.at < text.length()) {
            throw reader.expected("the end");
        }
        return value;
    }

    private @Nullable Object value(int depth) {
        if (depth > MAX_DEPTH) {
            throw expected("at most " + MAX_DEPTH + " levels of nesting");
        }
        if (accept("{")) {
            return object(depth);
        } else if (accept("[")) {
            return array(depth);
        } else if (accept("\"")) {
            return string();
        } else if (accept("true")) {
            return true;
        } else if (accept("false")) {
            return false;
        }
        return accept("null") ? null : number();
    }

    private Object object(int depth) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        if (!accept("}")) {
            do {
                require("\"");
                String key = string();
                require(":");
                if (members.containsKey(key)) {
                    throw expected("the key " + Messages.quote(key) + " only once");
                }
                members.put(key, value(depth + 1));
            } while (accept(","));
            require("}");
        }
        return Collections.unmodifiableMap(members);
    }

    private Object array(int depth) {
        List<@Nullable Object> items = new ArrayList<>();
        if (!accept("]")) {
            do {
                items.add(value(depth + 1));
            } while (accept(","));
            require("]");
        }
        return Collections.unmodifiableList(items);
    }

    private String string() {
        StringBuilder value = new StringBuilder();
        while (at < text.length() && text.charAt(at) >= ' ') {
            char character = text.charAt(at++);
            if (character == '"') {
                return value.toString();
            }
            value.append(character == '\\' ? escape() : character);
        }
        throw expected("a closing quote");
    }

    private char escape() {
        int simple = at < text.length() ? ESCAPES.indexOf(text.charAt(at)) : -1;
        if (simple >= 0) {
            at++;
            return ESCAPED.charAt(simple);
        }
        if (!text.startsWith("u", at)
                || at + 5 > text.length()
                || !text.substring(at + 1, at + 5).chars().allMatch(HexFormat::isHexDigit)) {
            throw expected("an escape");
        }
        at += 5;
        return (char) HexFormat.fromHexDigits(text, at - 4, at);
    }

    private Object number() {
        Matcher match = NUMBER.matcher(text).region(at, text.length());
        if (!match.lookingAt() || match.end() - at > MAX_NUMBER_LENGTH) {
            throw expected("a value");
        }
        at = match.end();
        BigDecimal number = new BigDecimal(match.group());
        boolean whole = match.start(1) < 0 && match.start(2) < 0;
        return whole && number.toBigInteger().bitLength() < Long.SIZE ? Long.valueOf(number.longValue()) : number;
    }

    private boolean accept(String token) {
        skipSpace();
        boolean found = text.startsWith(token, at);
        at += found ? token.length() : 0;
        return found;
    }

    private void require(String token) {
        if (!accept(token)) {
            throw expected(token);
        }
    }

    private void skipSpace() {
        while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
    }

    private BadValueException expected(String what) {
        return new BadValueException(
                Messages.quote(text) + " is not JSON: expected " + what + " at character " + (at + 1));
    }
}
