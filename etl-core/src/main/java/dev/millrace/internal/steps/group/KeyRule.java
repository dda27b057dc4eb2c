package dev.millrace.internal.steps.group;

import dev.millrace.Column;
import dev.millrace.internal.plan.MergedKeys;
import dev.millrace.internal.table.KeyTable;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.value.PlainText;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Demand;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Vector;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;

/** Says which of a step's keys compare as text, and reports the merges of those that may yet end as text. */
final class KeyRule {
    private final List<Column> columns;
    private final IntFunction<Demand.Use> useOfKey;
    private final RunContext context;
    private final BitSet reported = new BitSet();

    /** Keys past the {@code columns} compare by value. A use may change for as long as its key has had no spelling. */
    KeyRule(List<Column> columns, IntFunction<Demand.Use> useOfKey, RunContext context) {
        this.columns = columns;
        this.useOfKey = useOfKey;
        this.context = context;
    }

    static KeyRule byValue(RunContext context) {
        return new KeyRule(List.of(), key -> Demand.Use.VALUE, context);
    }

    boolean bySpelling(int key) {
        return key < columns.size() && useOfKey.apply(key).isBoundForText();
    }

    /** Looks at a batch that has just been given its ids. */
    void watch(KeyTable table, Batch batch, int[] ids) {
        for (int key = reported.nextClearBit(0); key < columns.size(); key = reported.nextClearBit(key + 1)) {
            Vector values = batch.column(key);
            Demand.Use use = useOfKey.apply(key);
            int row = use.questions().isEmpty() ? -1 : table.column(key).firstSpeltOtherwise(ids, values);
            if (row >= 0) {
                reported.set(key);
                String first = shown(table.column(key).take(ids[row], 1, 1), 0);
                MergedKeys.of(context)
                        .report(use, new MergedKeys.Merge(columns.get(key).name(), first, shown(values, row)));
            }
        }
    }

    private static String shown(Vector values, int row) {
        Vector spelling = values.spelling();
        Object value = (spelling == null ? values : spelling).get(row);
        return value == null ? "an empty cell" : Messages.quote(PlainText.of(value));
    }
}
