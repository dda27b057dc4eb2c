package dev.millrace.internal.value;

import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a tree of maps, lists and scalars as compact JSON. The core takes no JSON library on users' behalf. */
public final class JsonWriter {
    private JsonWriter() {}

    public static String write(@Nullable Object tree) {
        StringBuilder json = new StringBuilder();
        write(tree, json);
        return json.toString();
    }

    private static void write(@Nullable Object value, StringBuilder json) {
        if (value == null || value instanceof Boolean || value instanceof Long) {
            json.append(value);
        } else if (value instanceof BigDecimal number) {
            json.append(number.scale() >= 0 && number.scale() <= 100 ? number.toPlainString() : number.toString());
        } else if (value instanceof Double number && Double.isFinite(number)) {
            json.append(PlainText.of(number));
        } else if (value instanceof Map<?, ?> map) {
            String separator = "";
            json.append('{');
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                writeString(String.valueOf(entry.getKey()), json.append(separator));
                write(entry.getValue(), json.append(':'));
                separator = ",";
            }
            json.append('}');
        } else if (value instanceof List<?> list) {
            String separator = "";
            json.append('[');
            for (Object item : list) {
                write(item, json.append(separator));
                separator = ",";
            }
            json.append(']');
        } else {
            writeString(PlainText.of(value), json);
        }
    }

    private static void writeString(String text, StringBuilder json) {
        json.append('"');
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            int escape = JsonReader.ESCAPED.indexOf(character);
            if (escape >= 0 && character != '/') {
                json.append('\\').append(JsonReader.ESCAPES.charAt(escape));
            } else if (character < ' ' || isLoneSurrogate(text, index)) {
                json.append("\\u").append(HexFormat.of().withUpperCase().toHexDigits(character));
            } else {
                json.append(character);
            }
        }
        json.append('"');
    }

    /** Tells whether a char is half of a pair without its other half, which UTF-8 cannot hold. */
    public static boolean isLoneSurrogate(String text, int index) {
        char character = text.charAt(index);
        if (Character.isHighSurrogate(character)) {
            return index + 1 == text.length() || !Character.isLowSurrogate(text.charAt(index + 1));
        }
        return Character.isLowSurrogate(character)
                && (index == 0 || !Character.isHighSurrogate(text.charAt(index - 1)));
    }
}
