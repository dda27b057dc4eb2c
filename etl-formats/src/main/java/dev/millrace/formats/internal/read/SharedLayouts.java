package dev.millrace.formats.internal.read;

import dev.millrace.Column;
import dev.millrace.internal.typing.FileColumns;
import dev.millrace.spi.Inference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A run remembers each file until it ends. Files that are alike share what is known of them, so that more of them fit. */
final class SharedLayouts {
    private static final int MOST = 1000;

    private final Map<List<?>, FileColumns> columns = new HashMap<>();
    private final Map<Map<String, String>, Map<String, String>> readings = new HashMap<>();

    /** Columns are equal whatever their inferences say, so those are compared as well. */
    FileColumns share(FileColumns found) {
        List<Inference> inferences =
                found.schema().columns().stream().map(Column::inference).toList();
        return share(columns, List.of(found, inferences), found);
    }

    Map<String, String> share(Map<String, String> reading) {
        return share(readings, reading, reading);
    }

    private static <K, V> V share(Map<K, V> known, K key, V value) {
        return known.size() < MOST ? known.computeIfAbsent(key, unused -> value) : known.getOrDefault(key, value);
    }
}
