package dev.millrace.formats.internal.json;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Paths of keys, written as JSON Pointers; here {@code /} alone is the top level. */
final class Pointers {
    private Pointers() {}

    static List<String> parse(String pointer) {
        return Arrays.stream(pointer.split("/", -1))
                .filter(key -> !key.isEmpty())
                .map(key -> key.replace("~1", "/").replace("~0", "~"))
                .toList();
    }

    static String format(List<String> keys) {
        return keys.stream()
                .map(key -> key.replace("~", "~0").replace("/", "~1"))
                .collect(Collectors.joining("/", "/", ""));
    }
}
