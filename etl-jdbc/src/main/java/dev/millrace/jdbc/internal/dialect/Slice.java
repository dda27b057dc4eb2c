package dev.millrace.jdbc.internal.dialect;

import dev.millrace.jdbc.internal.catalog.Lists;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a replace covers: the user's condition with its arguments, or all. */
public record Slice(String condition, List<@Nullable Object> arguments) implements Serializable {
    public static final Slice WHOLE = new Slice("1 = 1", List.of());

    /** Returns the rows in which a column, whose name is in quotes, has one of some values. */
    public static Slice among(String column, Collection<String> values) {
        return new Slice(column + " in (" + SqlText.repeat("?", values.size()) + ")", new ArrayList<>(values));
    }

    /** Returns the rows that are in both slices. */
    public Slice and(Slice other) {
        return new Slice(inside() + " and " + other.inside(), Lists.concat(arguments, other.arguments));
    }

    public boolean isWhole() {
        return equals(WHOLE);
    }

    /** The line break ends a comment that the condition may end with. */
    public String inside() {
        return "(" + condition + "\n)";
    }

    /** A row for which the condition is null lies outside too. */
    public String outside() {
        return "case when " + inside() + " then 1 else 0 end = 0";
    }

    public @Nullable Object[] values() {
        return arguments.toArray();
    }
}
