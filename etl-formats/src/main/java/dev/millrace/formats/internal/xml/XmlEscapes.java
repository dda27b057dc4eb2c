package dev.millrace.formats.internal.xml;

import com.ctc.wstx.util.XmlChars;
import java.util.HexFormat;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code _x0020_} notation, in which SQL/XML, .NET and Office spell characters that XML does not allow. */
public final class XmlEscapes {
    private static final String EMPTY_NAME = "_x_";
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    private static final Pattern ESCAPE_START = Pattern.compile("_x(?:\\p{XDigit}{4}|_\\z)");

    private XmlEscapes() {}

    /** Returns a legal element name, without a colon, from which {@link #decodeName} gives back any name. */
    public static String encodeName(String name) {
        return name.isEmpty() ? EMPTY_NAME : encode(name, at -> isNameCharacter(name.charAt(at), at == 0));
    }

    static String decodeName(String name) {
        return name.equals(EMPTY_NAME) ? "" : decode(name);
    }

    /** Escapes the characters at the positions that are not allowed, and whatever looks like an escape. */
    public static String encode(String text, IntPredicate allowedAt) {
        StringBuilder encoded = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at++) {
            char character = text.charAt(at);
            if (!allowedAt.test(at)
                    || (character == '_'
                            && ESCAPE_START
                                    .matcher(text)
                                    .region(at, text.length())
                                    .lookingAt())) {
                encoded.append("_x")
                        .append(HexFormat.of().withUpperCase().toHexDigits(character))
                        .append('_');
            } else {
                encoded.append(character);
            }
        }
        return encoded.toString();
    }

    public static String decode(String text) {
        return text.contains("_x")
                ? ESCAPE.matcher(text)
                        .replaceAll(match -> Matcher.quoteReplacement(
                                String.valueOf((char) HexFormat.fromHexDigits(match.group(1)))))
                : text;
    }

    private static boolean isNameCharacter(char character, boolean first) {
        if (character < 0x80) {
            return Character.isLetter(character)
                    || character == '_'
                    || (!first && (Character.isDigit(character) || character == '-' || character == '.'));
        }
        return character >= 0xC0
                && !Character.isSurrogate(character)
                && (first ? XmlChars.is10NameStartChar(character) : XmlChars.is10NameChar(character));
    }
}
