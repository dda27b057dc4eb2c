package dev.millrace;

import dev.millrace.internal.text.Messages;
import dev.millrace.internal.text.TextTable;
import dev.millrace.internal.value.PlainText;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Records as an aligned table. */
final class Preview {
    private static final int WIDEST_CELL = 40;

    private Preview() {}

    static String of(RecordIterator records) {
        Schema schema = records.schema();
        TextTable table =
                new TextTable(schema.names().stream().map(Preview::cell).toList());
        table.addHeader(schema.columns().stream().map(Column::typeName).toList());
        table.alignRight(IntStream.range(0, schema.size())
                .filter(column -> schema.column(column).type().isNumeric())
                .toArray());
        records.forEachRemaining(record -> table.add(IntStream.range(0, schema.size())
                .mapToObj(record::get)
                .map(Preview::cell)
                .toList()));
        return table.toString();
    }

    static String cell(@Nullable Object value) {
        return value == null ? "(null)" : Messages.oneLine(PlainText.of(value), WIDEST_CELL);
    }
}
