package dev.millrace.jdbc.internal.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Some columns of a child table that point at as many columns of a parent.
 *
 * @param name what the database calls it; empty if that is not known
 * @param options the SQL that follows its definition, such as {@code on delete cascade} after a space
 */
public record ForeignKey(
        String name,
        TableId child,
        List<String> childColumns,
        TableId parent,
        List<String> parentColumns,
        String options) {

    public ForeignKey(TableId child, List<String> childColumns, TableId parent, List<String> parentColumns) {
        this("", child, childColumns, parent, parentColumns, "");
    }

    /** Reads one pair of columns from a row of the key's name, and then the schema, table and column of the child and of the parent. */
    public static ForeignKey readPart(TableId sameCatalog, ResultSet row) throws SQLException {
        TableId child = new TableId(sameCatalog.catalog(), row.getString(2), row.getString(3));
        TableId parent = new TableId(sameCatalog.catalog(), row.getString(5), row.getString(6));
        return new ForeignKey(
                row.getString(1), child, List.of(row.getString(4)), parent, List.of(row.getString(7)), "");
    }

    /** Makes whole keys of their pairs of columns, which come in order. */
    public static List<ForeignKey> join(List<ForeignKey> parts) {
        Map<List<Object>, ForeignKey> keys = new LinkedHashMap<>();
        parts.forEach(part -> keys.merge(List.of(part.child, part.name, part.parent), part, ForeignKey::followedBy));
        return List.copyOf(keys.values());
    }

    public boolean isSelfReference() {
        return child.equals(parent);
    }

    private ForeignKey followedBy(ForeignKey next) {
        List<String> from = Lists.concat(childColumns, next.childColumns);
        List<String> to = Lists.concat(parentColumns, next.parentColumns);
        return new ForeignKey(name, child, from, parent, to, options);
    }
}
