package dev.millrace.internal.steps;

import dev.millrace.NameFunction;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepContext;
import dev.millrace.spi.Rows;
import java.util.Locale;
import java.util.regex.Pattern;

public record RenameAll(String name, NameFunction function) implements Step {
    private static final Pattern WORD_START =
            Pattern.compile("(?<=[\\p{Ll}\\p{N}])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})");
    private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");

    /** A name with no letter or digit stays as it is. */
    public static String snakeCase(String name) {
        String words = SEPARATORS
                .matcher(WORD_START.matcher(name).replaceAll(" "))
                .replaceAll(" ")
                .strip();
        return words.isEmpty() ? name : words.replace(' ', '_').toLowerCase(Locale.ROOT);
    }

    @Override
    public Rows bind(Rows input, StepContext context) {
        return Projection.renaming(
                input, column -> function.apply(input.schema().column(column).name()));
    }
}
