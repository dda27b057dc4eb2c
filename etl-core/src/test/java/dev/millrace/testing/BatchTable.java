package dev.millrace.testing;

import dev.millrace.Pipeline;
import dev.millrace.Schema;
import dev.millrace.Transform;
import dev.millrace.Type;
import dev.millrace.internal.value.PlainText;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchSource;
import dev.millrace.spi.Demand;
import dev.millrace.spi.Origins;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Vector;
import dev.millrace.spi.VectorBuilder;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A source that makes its rows by a function of their number, in batches of a chosen size. */
public final class BatchTable implements BatchSource {
    /** A value with the text that a file had for it. */
    public record Spelt(Object value, String text) {}

    private final Schema schema;
    private final int rows;
    private final int batchRows;
    private final IntFunction<List<Object>> rowOfNumber;
    private final List<Demand> demands = new CopyOnWriteArrayList<>();

    public BatchTable(Schema schema, int rows, int batchRows, IntFunction<List<Object>> rowOfNumber) {
        this.schema = schema;
        this.rows = rows;
        this.batchRows = batchRows;
        this.rowOfNumber = rowOfNumber;
    }

    /** Returns a table with each row in a batch of its own. */
    public static BatchTable of(Schema schema, Tables.Row... rows) {
        return new BatchTable(schema, rows.length, 1, number -> rows[number].values());
    }

    public Pipeline transform(Transform... transforms) {
        return Pipeline.from(this).transform(transforms);
    }

    /** Returns for each time that it was read the names of the columns that were asked for. */
    public List<List<String>> reads() {
        return demands.stream()
                .map(demand -> IntStream.range(0, schema.size())
                        .filter(demand::needs)
                        .mapToObj(schema.names()::get)
                        .toList())
                .toList();
    }

    @Override
    public Rows open(RunContext context) {
        return Rows.of(schema, demand -> {
            demands.add(demand);
            Iterator<Integer> starts = IntStream.iterate(0, start -> start < rows, start -> start + batchRows)
                    .iterator();
            return () -> starts.hasNext() ? batch(starts.next(), demand) : null;
        });
    }

    private Batch batch(int start, Demand demand) {
        List<List<Object>> values = IntStream.range(start, Math.min(rows, start + batchRows))
                .mapToObj(rowOfNumber)
                .toList();
        Vector[] columns = new Vector[schema.size()];
        Arrays.setAll(columns, column -> vector(values, column));
        // Every hundred rows are a file, whatever the size of the batches.
        String[] files = new String[values.size()];
        Arrays.setAll(files, row -> ("part" + (start + row) / 100 % 3).intern());
        long[] lines = LongStream.range(start + 2, start + 2 + values.size()).toArray();
        return new Batch(values.size(), columns, Origins.of(files, lines)).keep(demand);
    }

    private Vector vector(List<List<Object>> values, int column) {
        VectorBuilder plain = new VectorBuilder(schema.column(column).type(), values.size());
        VectorBuilder written = new VectorBuilder(Type.TEXT, values.size());
        boolean anySpelt = values.stream().anyMatch(row -> row.get(column) instanceof Spelt);
        for (List<Object> row : values) {
            Object cell = row.get(column);
            plain.append(cell instanceof Spelt spelt ? spelt.value() : cell);
            if (anySpelt) {
                written.append(cell instanceof Spelt spelt ? spelt.text() : cell == null ? null : PlainText.of(cell));
            }
        }
        return plain.build().withSpelling(anySpelt ? written.build() : null);
    }

    @Override
    public String toString() {
        return "table";
    }
}
