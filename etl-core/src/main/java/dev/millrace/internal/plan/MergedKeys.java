package dev.millrace.internal.plan;

import dev.millrace.Column;
import dev.millrace.EtlException;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.text.Messages;
import dev.millrace.spi.Demand;
import dev.millrace.spi.RunContext;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The keys of a run that were merged by value although they are spelt differently, as {@code 1.1} and {@code 1.10} are.
 *
 * <p>A key that is bound for text is never merged so. But a cache, and a step that reads its input while it is bound,
 * get their rows before anybody can say what is bound for text. They take the merges along, and are judged later.
 */
public final class MergedKeys {
    /**
     * Two spellings that were one key.
     *
     * @param key the column's name in the step that merged them
     * @param column the column as it was last seen
     */
    public record Merge(String key, Column column, String first, String second) implements Serializable {}

    private final Map<String, Merge> byColumn = new LinkedHashMap<>();

    public static MergedKeys of(RunContext context) {
        return context.shared(MergedKeys.class, MergedKeys::new);
    }

    public void add(Merge merge) {
        byColumn.putIfAbsent(merge.column().name(), merge);
    }

    /** Returns a merge for each column that has had any, and forgets them. */
    public List<Merge> take() {
        List<Merge> taken = List.copyOf(byColumn.values());
        byColumn.clear();
        return taken;
    }

    /**
     * Refuses to make text of a column that has had a merge, and passes the merge on where that is still open. A key that
     * did not reach the {@code input} of the early reader under its own name may be any column of its type.
     */
    public void judge(List<Merge> merges, Schema input, Schema schema, Demand demand) {
        for (Merge merge : merges) {
            boolean renamed = !input.names().contains(merge.column().name());
            for (int index = 0; index < schema.size(); index++) {
                Column column = schema.column(index);
                boolean mayBeKey = renamed
                        ? column.type() == merge.column().type()
                        : column.name().equals(merge.column().name());
                if (mayBeKey && demand.isBoundForText(index) && column.type() != Type.TEXT) {
                    throw refusal(merge, column);
                } else if (mayBeKey && demand.needsSpelling(index)) {
                    add(new Merge(merge.key(), column, merge.first(), merge.second()));
                }
            }
        }
    }

    private static EtlException refusal(Merge merge, Column text) {
        String key = Messages.quote(merge.key());
        return new EtlException(Messages.quote(merge.first()) + " and " + Messages.quote(merge.second())
                + " were taken for one key of " + key + " before it was known that " + Messages.quote(text.name())
                + " ends as text. Ahead of the step that has this key, say cast(" + key
                + ", Type.TEXT) to keep them apart, or compute it with round or derive to merge them.");
    }
}
