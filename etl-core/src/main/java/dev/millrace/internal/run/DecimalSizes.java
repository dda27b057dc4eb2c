package dev.millrace.internal.run;

import dev.millrace.Column;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.typing.CommonType;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.Spool;
import dev.millrace.spi.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows that were spooled to learn the precision and scale of their decimal columns. */
record DecimalSizes(Schema schema, BatchStream batches) {
    static boolean anyUnknown(Schema schema) {
        return schema.columns().stream().anyMatch(DecimalSizes::isUnknown);
    }

    static DecimalSizes measure(Schema schema, BatchStream batches, Spool spool) {
        int[] unknown = IntStream.range(0, schema.size())
                .filter(column -> isUnknown(schema.column(column)))
                .toArray();
        int[] wholeDigits = new int[schema.size()];
        int[] scales = schema.columns().stream()
                .mapToInt(column -> column.scale().orElse(0))
                .toArray();
        batches.forEach(batch -> {
            spool.write(batch);
            for (int column : unknown) {
                Vector values = batch.column(column);
                for (int row = 0; row < batch.size(); row++) {
                    if (!values.isNull(row)) {
                        BigDecimal value = values.getDecimal(row);
                        wholeDigits[column] = Math.max(wholeDigits[column], value.precision() - value.scale());
                        scales[column] = Math.max(scales[column], value.scale());
                    }
                }
            }
        });
        List<Column> sized = new ArrayList<>(schema.columns());
        for (int column : unknown) {
            int precision = Math.max(1, wholeDigits[column] + scales[column]);
            sized.set(column, Column.decimal(schema.column(column).name(), precision, scales[column]));
        }
        return new DecimalSizes(Schema.of(sized), spool.read().map(batch -> {
            @Nullable Vector[] vectors = batch.columns(batch.width());
            for (int column : unknown) {
                vectors[column] = CommonType.widen(
                        batch.column(column), schema.column(column), sized.get(column), false, new RowFaults());
            }
            return batch.withColumns(vectors);
        }));
    }

    private static boolean isUnknown(Column column) {
        return column.type() == Type.DECIMAL && column.precision().isEmpty();
    }
}
