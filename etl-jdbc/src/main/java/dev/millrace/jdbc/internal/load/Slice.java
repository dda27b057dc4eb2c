package dev.millrace.jdbc.internal.load;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a replace covers: the user's condition with its arguments, or all. */
public record Slice(String condition, List<@Nullable Object> arguments) implements Serializable {
    public static final Slice WHOLE = new Slice("1 = 1", List.of());

    boolean isWhole() {
        return equals(WHOLE);
    }

    /** The line break ends a comment that the condition may end with. */
    String inside() {
        return "(" + condition + "\n)";
    }

    /** A row for which the condition is null lies outside too. */
    String outside() {
        return "case when " + inside() + " then 1 else 0 end = 0";
    }

    @Nullable
    Object[] values() {
        return arguments.toArray();
    }
}
