package dev.millrace.jdbc.internal.catalog;

import dev.millrace.Type;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a column of a table takes.
 *
 * @param sql the type as it is declared
 * @param name the dialect's own word for it, by which its writer picks an encoding
 * @param type what values are converted to; TEXT where the database parses them; null to take each type as it is
 * @param limits what the database would refuse or, worse, change
 * @param loose whether the database may take different texts as equal, as under a collation that ignores case
 */
public record ColumnType(String sql, String name, @Nullable Type type, List<Limit> limits, boolean loose)
        implements Serializable {
    public ColumnType and(Limit limit) {
        return new ColumnType(
                sql,
                name,
                type,
                Stream.concat(limits.stream(), Stream.of(limit)).toList(),
                loose);
    }

    public ColumnType looseIf(boolean condition) {
        return new ColumnType(sql, name, type, limits, loose || (condition && type == Type.TEXT));
    }

    public ColumnType withSql(String declared) {
        return new ColumnType(declared, name, type, limits, loose);
    }

    /** Tells whether a value such as 10 could mean its digits or its number: a column of bits takes only one of the two. */
    public boolean findsAmbiguous(Type given) {
        return name.matches("bit( varying)?")
                && ((type == Type.TEXT && given == Type.INTEGER) || (type == Type.INTEGER && given == Type.TEXT));
    }

    /** Returns the type to which values of {@code given} are converted. */
    public Type typeFor(Type given) {
        return type == null ? given : type;
    }
}
