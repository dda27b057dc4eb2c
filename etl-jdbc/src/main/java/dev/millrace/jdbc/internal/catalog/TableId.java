package dev.millrace.jdbc.internal.catalog;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's name exactly as the database stores it. */
public record TableId(@Nullable String catalog, @Nullable String schema, String name) implements Serializable {
    /** Returns a name that needs no schema, such as that of a temporary table. */
    public static TableId of(String name) {
        return new TableId(null, null, name);
    }

    public List<String> parts() {
        return Stream.of(catalog, schema, name).filter(Objects::nonNull).toList();
    }

    /** Returns another table of the same schema. */
    public TableId sibling(String otherName) {
        return new TableId(catalog, schema, otherName);
    }

    @Override
    public String toString() {
        return String.join(".", parts());
    }
}
