package dev.millrace.jdbc.internal.catalog;

import java.util.List;

/** Some columns of a child table that point at as many columns of a parent. */
public record ForeignKey(TableId child, List<String> childColumns, TableId parent, List<String> parentColumns) {
    public boolean isSelfReference() {
        return child.equals(parent);
    }
}
