package dev.millrace.jdbc.internal.catalog;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * A table as it is, or as it will be created.
 *
 * @param primaryKey its columns, or none
 * @param uniqueKeys the other sets of columns that are unique among all rows
 */
public record TableInfo(TableId id, List<TableColumn> columns, List<String> primaryKey, List<List<String>> uniqueKeys)
        implements Serializable {
    /** Returns the column that is stored under exactly this name. */
    public TableColumn column(String name) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Returns the primary key, if there is one, and then the unique keys. */
    public List<List<String>> keys() {
        return Stream.concat(Stream.of(primaryKey), uniqueKeys.stream())
                .filter(key -> !key.isEmpty())
                .toList();
    }

    public TableInfo withColumns(List<TableColumn> added) {
        return new TableInfo(id, Stream.concat(columns.stream(), added.stream()).toList(), primaryKey, uniqueKeys);
    }
}
