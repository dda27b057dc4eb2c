package dev.millrace.testing;

import dev.millrace.Column;
import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.Type;
import org.assertj.core.api.Assertions;

/** Assertions on what a pipeline gives. Values compare by {@code equals}, so a decimal's scale counts. */
public final class TableAssert {
    private final Pipeline pipeline;

    TableAssert(Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    public TableAssert hasColumns(String... names) {
        Assertions.assertThat(Runs.schema(pipeline).names()).containsExactly(names);
        return this;
    }

    public TableAssert hasTypes(Type... types) {
        Assertions.assertThat(Runs.schema(pipeline).columns()).map(Column::type).containsExactly(types);
        return this;
    }

    public TableAssert hasRows(Tables.Row... rows) {
        Assertions.assertThat(Runs.toList(pipeline))
                .map(record -> Tables.row(record.toMap().values().toArray()))
                .containsExactly(rows);
        return this;
    }

    public void failsWith(String... words) {
        Assertions.assertThatThrownBy(() -> Runs.toList(pipeline))
                .isInstanceOf(EtlException.class)
                .hasMessageContainingAll(words);
    }
}
