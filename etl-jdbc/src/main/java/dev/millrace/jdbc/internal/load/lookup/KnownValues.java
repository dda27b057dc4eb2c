package dev.millrace.jdbc.internal.load.lookup;

import dev.millrace.jdbc.internal.load.lookup.Ids.Entry;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Rows of a dimension in memory, by value. Of a value that has several ids, the first two are kept. */
final class KnownValues {
    private static final int BYTES_AN_ENTRY = 140;

    private final Map<Object, List<Entry>> exact = new HashMap<>();
    private final Map<Object, List<Entry>> caseless = new HashMap<>();
    private long bytes;

    /** Returns the rows of a value, with those that differ only in case where {@code ignoreCase}. */
    List<Entry> find(Object value, boolean ignoreCase) {
        if (ignoreCase && hasCase(value)) {
            return caseless.getOrDefault(fold(value), List.of());
        }
        List<Entry> found = exact.isEmpty() ? List.of() : exact.get(value);
        return found != null ? found : exact.getOrDefault(key(value), List.of());
    }

    /** Lets {@code value}, in its own case, find a row that may be spelt otherwise. */
    void alias(Object value, Entry entry) {
        put(exact, key(value), entry);
    }

    void put(Entry entry) {
        alias(entry.value(), entry);
        if (hasCase(entry.value())) {
            put(caseless, fold(entry.value()), entry);
        }
    }

    private void put(Map<Object, List<Entry>> map, Object key, Entry entry) {
        List<Entry> earlier = map.putIfAbsent(key, List.of(entry));
        if (earlier == null) {
            for (Object part : Ids.parts(key)) {
                bytes += BYTES_AN_ENTRY + (part instanceof String text ? 2L * text.length() : 0);
            }
        } else if (earlier.size() == 1 && !Objects.equals(earlier.get(0).id(), entry.id())) {
            map.put(key, List.of(earlier.get(0), entry));
        }
    }

    long bytes() {
        return bytes;
    }

    /** Returns the spellings under which a table may hold a value. */
    static Set<Object> forms(Object value) {
        return value instanceof String text
                ? new LinkedHashSet<>(List.of(text, key(text), Normalizer.normalize(text, Normalizer.Form.NFD)))
                : Set.of(value);
    }

    static Object key(Object value) {
        if (value instanceof String text) {
            return Normalizer.normalize(text, Normalizer.Form.NFC);
        } else if (value instanceof List<?> parts) {
            return parts.stream().map(KnownValues::key).toList();
        }
        return value instanceof BigDecimal number ? number.stripTrailingZeros() : value;
    }

    /** By way of upper case, so that ß and SS, or σ and ς, agree. */
    private static Object fold(Object value) {
        if (value instanceof List<?> parts) {
            return parts.stream().map(KnownValues::fold).toList();
        }
        return key(value instanceof String text ? text.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT) : value);
    }

    private static boolean hasCase(Object value) {
        return value instanceof String || value instanceof List;
    }
}
